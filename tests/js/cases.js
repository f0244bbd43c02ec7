// Runs the shared cases. It imports nothing, so that it also runs in workerd and in a browser.

const triple = (_, index) => String.fromCharCode(97 + 3 * index, 66 + 3 * index, 48 + ((3 * index + 3) % 10));
export const token = (length) => Array.from({ length: 9 }, triple).join("").repeat(length).slice(0, length);

/** Cuts by UTF-16 units, and so also through surrogate pairs. */
function* streams(guard, text) {
  for (const most of [1, 3, 8, 60]) {
    const stream = guard.stream();
    let [shown, seed] = ["", most];
    for (let start = 0; start < text.length; ) {
      seed = (seed * 48271) % 2147483647;
      const end = start + 1 + (seed % most);
      shown += stream.push(text.slice(start, end));
      start = end;
    }
    yield [shown + stream.finish(), stream.verdict];
  }
}

const runners = {
  async check(guard, { text, found, fallback = guard.fallback }, expect) {
    const verdict = guard.check(text);
    expect(
      verdict.violations.map(({ rule, start, end }) => [rule, text.slice(start, end)]),
      found,
    );
    const forbidden = verdict.violations.filter(({ notice }) => !notice).map(({ start }) => start);
    for (const [shown, streamed] of streams(guard, text)) {
      expect(streamed, verdict);
      if (forbidden.length === 0) expect(shown, (await guard.reply(() => text)).text);
      else {
        const before = shown.slice(0, -fallback.length).trimEnd();
        expect(
          [shown.endsWith(fallback), guard.redact(text.slice(0, Math.min(...forbidden))).startsWith(before)],
          [true, true],
        );
      }
    }
  },
  redact(guard, { text, expect: redacted }, expect) {
    const rebuilt = guard
      .scan(text)
      .reduceRight((rest, { kind, start, end }) => `${rest.slice(0, start)}[${kind}]${rest.slice(end)}`, text);
    const streamed = [...streams(guard, text)].map(([shown]) => shown);
    for (const result of [guard.redact(text), guard.redact(redacted), rebuilt, ...streamed]) expect(result, redacted);
  },
  authorize(guard, { tool, args, facts, outcome, rule }, expect) {
    const decision = guard.authorize(tool, args, { facts });
    expect([decision.outcome, decision.rule], [outcome, rule]);
  },
  errors(guard, { policy, line, column, says }, expect) {
    let caught;
    try {
      new guard.constructor(policy);
    } catch (error) {
      caught = error;
    }
    expect(
      [caught?.name, caught?.line, caught?.column, caught?.message.includes(says)],
      ["PolicyError", line, column, true],
    );
  },
};

/** `files` has the text of each case file by its kind. */
export async function runCases(Guard, files) {
  const report = { cases: 0, failures: [], fingerprints: [] };
  for (const [kind, source] of Object.entries(files)) {
    for (const suite of JSON.parse(source.replace(/\{\{(\d+)\}\}/g, (_, length) => token(Number(length))))) {
      const guard = new Guard(suite.policy);
      report.fingerprints.push(guard.fingerprint);
      for (const one of suite[kind]) {
        report.cases++;
        await runners[kind](guard, one, (actual, expected) => {
          if (JSON.stringify(actual) !== JSON.stringify(expected)) report.failures.push({ one, actual });
        });
      }
    }
  }
  return report;
}

import type { Verdict, Wording } from "./types.js";

/** @internal Takes what an engine's `check` gives: 1 if approved; a wording's number, a start and an end for each find; then the instruction. */
export function toVerdict(bare: string | null | undefined, wording: (number: number) => Wording): Verdict {
  if (!bare) return { approved: true, violations: [], warnings: [], instruction: null };
  const length = bare.indexOf("]") + 1;
  const numbers = JSON.parse(bare.slice(0, length));
  const instruction = bare.slice(length) || null;
  const verdict: Verdict = { approved: numbers[0] === 1, violations: [], warnings: [], instruction };
  for (let index = 1; index < numbers.length; index += 3) {
    const {
      blocks,
      violation: { rule, message, hint, source, notice, claim },
    } = wording(numbers[index]);
    const [start, end] = [numbers[index + 1], numbers[index + 2]];
    const violation = { rule, message, hint, source, start, end, notice, claim };
    (blocks ? verdict.violations : verdict.warnings).push(violation);
  }
  return verdict;
}

import type { Verdict, Violation } from "./types.js";

/** @internal Whether a rule blocks, and a violation of it with no place. */
export type RuleWording = [blocks: boolean, violation: Violation];

/** @internal Takes what an engine's `check` gives: a wording's number, a start and an end for each find; then the instruction. */
export function toVerdict(bare: string | null | undefined, wording: (number: number) => RuleWording): Verdict {
  const verdict: Verdict = { approved: true, violations: [], warnings: [], instruction: null };
  if (!bare) return verdict;
  const length = bare.indexOf("]") + 1;
  const numbers = JSON.parse(bare.slice(0, length));
  for (let index = 0; index < numbers.length; index += 3) {
    const [blocks, { rule, message, hint, source, notice }] = wording(numbers[index]);
    const violation = { rule, message, hint, source, start: numbers[index + 1], end: numbers[index + 2], notice };
    (blocks ? verdict.violations : verdict.warnings).push(violation);
  }
  verdict.instruction = bare.slice(length) || null;
  verdict.approved = verdict.instruction === null;
  return verdict;
}

import type { Verdict, Violation } from "./types.js";

type Text = string | null;
type ViolationFields = [rule: string, message: string, hint: Text, source: Text, start: number, end: number, notice: Text];
type VerdictFields = [approved: boolean, violations: ViolationFields[], warnings: ViolationFields[], instruction: Text];

function toViolation([rule, message, hint, source, start, end, notice]: ViolationFields): Violation {
  return { rule, message, hint, source, start, end, notice };
}

/** @internal Takes what an engine's `check` gives. */
export function toVerdict(fields: string | null | undefined): Verdict {
  if (!fields) return { approved: true, violations: [], warnings: [], instruction: null };
  const [approved, violations, warnings, instruction] = JSON.parse(fields) as VerdictFields;
  return { approved, violations: violations.map(toViolation), warnings: warnings.map(toViolation), instruction };
}

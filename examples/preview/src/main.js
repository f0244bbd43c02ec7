import { yaml } from "@codemirror/lang-yaml";
import { setDiagnostics } from "@codemirror/lint";
import { lineNumbers } from "@codemirror/view";
import { Guard, HardrailError } from "hardrail";

import { showDecision } from "./call.js";
import { showRedacted, showVerdict } from "./draft.js";
import { badge, editor } from "./editor.js";
import startingPolicy from "./policy.yaml?raw";

const STARTING_DRAFT = `Hi Ann, our growth fund is a **safe bet**, and the premium account is free for life.

Write to me at sam@acme.example or call +1 415 555 0132.`;

const form = document.getElementById("call");
const draft = editor(document.getElementById("draft"), "Draft", STARTING_DRAFT, showDraft);
const policy = editor(document.getElementById("policy"), "Policy", startingPolicy, loadPolicy, [yaml(), lineNumbers()]);
/** None while the policy is broken: an old verdict must not pass for the new rules'. */
let guard;

function showDraft() {
  showVerdict(draft, guard);
  showRedacted(draft.state.doc.toString(), guard);
}

function diagnostic(error) {
  const line = policy.state.doc.line(Math.min(error.line ?? 1, policy.state.doc.lines));
  const from = line.from + [...line.text].slice(0, (error.column ?? 1) - 1).join("").length;
  return {
    from,
    to: line.to,
    severity: "error",
    message: error.message.replace(`${error.excerpt}\n`, "").replace(error.excerpt, ""),
  };
}

function loadPolicy() {
  let problem;
  try {
    guard = new Guard(policy.state.doc.toString());
  } catch (error) {
    guard = undefined;
    if (!(error instanceof HardrailError)) throw error;
    problem = diagnostic(error);
  }
  policy.dispatch(setDiagnostics(policy.state, problem ? [problem] : []));
  document.getElementById("policy-error").textContent = problem?.message ?? "";
  badge("policy-state", guard ? "" : "deny", guard ? `Fingerprint ${guard.fingerprint.slice(0, 8)}` : "Does not load");
  showDraft();
  showDecision(form, guard);
}

form.addEventListener("input", () => showDecision(form, guard));
form.addEventListener("submit", (event) => event.preventDefault());
loadPolicy();

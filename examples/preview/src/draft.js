import { setDiagnostics } from "@codemirror/lint";

import { badge, element } from "./editor.js";

/** More would only slow the page. */
const MAX_LISTED = 100;

const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function explanation({ message, hint, source }) {
  return element(
    "div",
    { className: "explanation" },
    element("strong", {}, message),
    hint && element("span", {}, hint),
    source && element("small", {}, source),
  );
}

function item(view, found, severity) {
  const addNotice = () => {
    view.dispatch({ changes: { from: view.state.doc.length, insert: `\n\n${found.notice}` } });
    view.focus();
  };
  const select = () => {
    view.dispatch({ selection: { anchor: found.start, head: found.end }, scrollIntoView: true });
    view.focus();
  };
  const button = found.notice
    ? element("button", { type: "button", className: "primary", onclick: addNotice }, "Add the notice")
    : element("button", { type: "button", onclick: select }, "Show");
  const phrase = found.notice ? "" : element("q", {}, view.state.sliceDoc(found.start, found.end));
  const head = element("div", { className: "rule" }, element("code", {}, found.rule), phrase);
  return element("li", { className: severity }, element("div", {}, head, explanation(found)), button);
}

export function showVerdict(view, guard) {
  const { approved, violations = [], warnings = [] } = guard?.check(view.state.doc.toString()) ?? {};
  const all = [
    ...violations.map((found) => [found, found.notice ? "warning" : "error"]),
    ...warnings.map((found) => [found, "info"]),
  ];
  const diagnostics = all.map(([found, severity]) => ({
    from: found.start,
    to: found.end,
    severity,
    message: found.message,
    renderMessage: () => explanation(found),
  }));
  view.dispatch(setDiagnostics(view.state, diagnostics));
  document
    .getElementById("violations")
    .replaceChildren(...all.slice(0, MAX_LISTED).map((entry) => item(view, ...entry)));
  if (!guard) badge("verdict", "", "Not checked");
  else
    badge(
      "verdict",
      approved ? "allow" : "deny",
      approved ? "Approved" : `Rejected: ${plural(violations.length, "violation")}`,
    );
}

export function showRedacted(text, guard) {
  const pane = document.getElementById("seen");
  try {
    const findings = guard.scan(text);
    const parts = findings.flatMap(({ kind, start }, index) => [
      text.slice(findings[index - 1]?.end ?? 0, start),
      element("mark", {}, `[${kind}]`),
    ]);
    pane.replaceChildren(...parts, text.slice(findings.at(-1)?.end));
    badge("hidden-count", "", `${plural(findings.length, "value")} hidden`);
  } catch (error) {
    pane.replaceChildren(guard ? error.message : "Mend the policy first.");
    badge("hidden-count", "", "Not redacted");
  }
}

import { badge, element } from "./editor.js";

const LABELS = { allow: "Allowed", ask: "Waits for a person", deny: "Denied" };

function parse(form, name, label) {
  try {
    return JSON.parse(form.elements[name].value.trim() || "{}");
  } catch (error) {
    throw new Error(`The ${label} are not valid JSON. ${error.message}`);
  }
}

export function showDecision(form, guard) {
  const pane = document.getElementById("reason");
  try {
    const session = guard.session();
    if (form.elements.untrusted.checked) session.markUntrusted();
    const facts = parse(form, "facts", "facts");
    const decision = session.authorize(form.elements.tool.value.trim(), parse(form, "args", "arguments"), { facts });
    badge("outcome", decision.outcome, LABELS[decision.outcome]);
    pane.replaceChildren(element("code", {}, decision.rule), ` ${decision.explanation}`);
  } catch (error) {
    badge("outcome", "", "Not decided");
    pane.replaceChildren(guard ? error.message : "Mend the policy first.");
  }
}

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { minimalSetup } from "codemirror";

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--accent)" },
  { tag: [tags.comment, tags.punctuation], color: "var(--muted)" },
]);

/** Tab is left unbound, so that it moves the focus on. */
export function editor(parent, label, doc, onChange, extensions = []) {
  return new EditorView({
    parent,
    doc,
    extensions: [
      minimalSetup,
      syntaxHighlighting(colours),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label }),
      // An editor may not be changed from inside its own update.
      EditorView.updateListener.of((update) => update.docChanged && queueMicrotask(onChange)),
      extensions,
    ],
  });
}

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export function badge(id, tone, text) {
  Object.assign(document.getElementById(id), { className: `badge ${tone}`, textContent: text });
}

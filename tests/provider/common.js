export class Refusal extends Error {}

export function demand(condition, message) {
  if (!condition) throw new Refusal(message);
}

export const SOURCE = { url: "https://docs.acme.example/terms", title: "Terms" };

/** Three characters each. */
export const pieces = (text) => text.match(/.{1,3}/gsu) ?? [];

/** The offsets of the words that a part cites. */
export function cited({ text, cite }) {
  const start = [...text.slice(0, text.indexOf(cite))].length;
  return { start_index: start, end_index: start + [...cite].length, ...SOURCE };
}

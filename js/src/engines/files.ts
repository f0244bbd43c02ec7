// The engines' files lie beside the package. A bundle has none, and a bundler must not try to follow these.

const { createRequire } = process.getBuiltinModule("node:module");
const { readFileSync } = process.getBuiltinModule("node:fs");
const { fileURLToPath } = process.getBuiltinModule("node:url");
const { join } = process.getBuiltinModule("node:path");

const pathOf = (name: string) => join(fileURLToPath(import.meta.url), "../../../engine", name);

export const loadFile = (name: string): unknown => createRequire(pathOf(name))(pathOf(name));
export const readFile = (name: string) => readFileSync(pathOf(name));

// Node takes most of a millisecond to load each file, so an entry point needs only itself and `core.js`.
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";

import { build } from "esbuild";

const source = join(import.meta.dirname, "src");
const coreFiles = readdirSync(source).filter((name) => name.endsWith(".ts") && name !== "api.ts");
const options = {
  absWorkingDir: import.meta.dirname,
  bundle: true,
  format: "esm",
  platform: "neutral",
  target: "es2022",
};

// Its classes must be the same ones for every entry point.
await build({
  ...options,
  stdin: { contents: coreFiles.map((name) => `export * from "./${name}";`).join("\n"), resolveDir: source },
  outfile: "dist/core.js",
});

const leaveCoreOut = ({ path, resolveDir }) =>
  dirname(join(resolveDir, path)) === source && !path.endsWith("/api.js")
    ? { path: "../core.js", external: true }
    : undefined;

// Each lies two folders below `engine`, as its source does.
await build({
  ...options,
  entryPoints: ["src/entries/*.ts", "src/ai-sdk/index.ts", "src/sdks/index.ts", "src/engines/addon.ts"],
  outdir: "dist",
  external: ["node:*", "*.wasm", "*.wasm?module", "../../engine/inlined.js", "../../engine/on-demand.cjs"],
  plugins: [{ name: "core", setup: (bundler) => bundler.onResolve({ filter: /^\./ }, leaveCoreOut) }],
});

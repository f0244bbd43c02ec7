// Node takes most of a millisecond to load each file, so the package has few.
import { buildSync } from "esbuild";

buildSync({
  absWorkingDir: import.meta.dirname,
  entryPoints: ["src/entries/*.ts", "src/ai-sdk/index.ts", "src/engines/addon.ts"],
  // Every file lies two folders below `engine`, as its source does.
  outdir: "dist",
  chunkNames: "shared/[hash]",
  external: ["node:*", "*.wasm", "*.wasm?module", "../../engine/inlined.js"],
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "neutral",
  target: "es2022",
});

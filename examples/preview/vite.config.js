// The wasm module is part of the bundle, which is why that is large.
export default { base: "./", build: { chunkSizeWarningLimit: 4000 } };

#!/usr/bin/env node
import { fileURLToPath } from "node:url";

import { loadAddon } from "../dist/engines/addon.js";

try {
  process.exitCode = loadAddon().runCommand([process.execPath, fileURLToPath(import.meta.url)], process.argv.slice(2));
} catch (error) {
  console.error(`error: the command needs the native addon. ${error.message}`);
  process.exitCode = 2;
}

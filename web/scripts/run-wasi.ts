// Runs a program built for `wasm32-wasip1`, as Cargo's runner for tests.

import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args });
const program = await WebAssembly.compile(readFileSync(args[0] ?? ""));
const imports = { wasi_snapshot_preview1: wasi.wasiImport };
process.exitCode = wasi.start(await WebAssembly.instantiate(program, imports));

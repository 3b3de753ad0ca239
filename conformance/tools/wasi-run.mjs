// wasi-run PROGRAM.wasm FOLDER ARG...   Runs a wasip1 program, which sees FOLDER as its root.
import { readFileSync } from 'node:fs';
import { WASI } from 'node:wasi';

const [program, root, ...args] = process.argv.slice(2);
const wasi = new WASI({ version: 'preview1', args: [program, ...args], preopens: { '/': root }, returnOnExit: true });
const { instance } = await WebAssembly.instantiate(readFileSync(program), wasi.getImportObject());
process.exitCode = wasi.start(instance);

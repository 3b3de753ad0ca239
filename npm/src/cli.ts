#!/usr/bin/env node
// The command, on Node's WASI, which gives it the file system.
import { readFile } from 'node:fs/promises';
import { parse, sep } from 'node:path';
import { setFlagsFromString } from 'node:v8';

setFlagsFromString('--no-turbo-fast-api-calls'); // Node's WASI crashes in one if the collector runs meanwhile
process.removeAllListeners('warning'); // that WASI is experimental
const { WASI } = await import('node:wasi');
const { root } = parse(process.cwd());
const wasi = new WASI({
  version: 'preview1',
  args: ['spvkit', ...process.argv.slice(2)],
  env: { ...process.env, PWD: `/${process.cwd().slice(root.length).replaceAll(sep, '/')}` },
  preopens: { '/': root },
});
const module = await WebAssembly.compile(await readFile(new URL('./spvkit.wasm', import.meta.url)));
const instance = await WebAssembly.instantiate(module, wasi.getImportObject() as WebAssembly.Imports);
wasi.initialize(instance);
process.exitCode = (instance.exports.command as () => number)();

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

// Go would make the standard streams non-blocking, for the shell too, and Node's WASI cannot poll them. So wait for a pipe here.
const AGAIN = 6;
const NOT_SUPPORTED = 58;
type Call = (...args: number[]) => number;
const calls = wasi.wasiImport as Record<'fd_read' | 'fd_write', Call>;
const waiting = (call: Call): Call => (...args) => {
  let error;
  while ((error = call(...args)) === AGAIN) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  return error;
};
const imports = { ...calls, fd_fdstat_set_flags: (): number => NOT_SUPPORTED, fd_read: waiting(calls.fd_read), fd_write: waiting(calls.fd_write) };

const module = await WebAssembly.compile(await readFile(new URL('./spvkit.wasm', import.meta.url)));
const instance = await WebAssembly.instantiate(module, { wasi_snapshot_preview1: imports });
wasi.initialize(instance);
process.exitCode = (instance.exports.command as () => number)();

// As much of WASI as Go's runtime needs to compute: a clock and random bytes. There are no files.

const [SUCCESS, BAD_DESCRIPTOR] = [0, 8];

/** Returns the imports for a module. What it prints, which is only why it has crashed, goes to `print`. */
export function bareSystem(module: WebAssembly.Module, memory: () => ArrayBuffer, print: (text: string) => void): WebAssembly.Imports {
  const view = (): DataView => new DataView(memory());
  const zeros = (...places: number[]): void => places.forEach((at) => view().setUint32(at >>> 0, 0, true));
  const calls: Record<string, (...args: never[]) => void> = {
    args_sizes_get: zeros,
    environ_sizes_get: zeros,
    sched_yield: () => undefined,
    poll_oneoff: (_subscriptions: number, _events: number, _count: number, ready: number) => zeros(ready),
    clock_time_get: (_clock: number, _precision: bigint, at: number) =>
      view().setBigUint64(at >>> 0, BigInt(Math.round((performance.timeOrigin + performance.now()) * 1e6)), true),
    random_get: (at: number, size: number) => crypto.getRandomValues(new Uint8Array(memory(), at >>> 0, size)),
    fd_write: (_file: number, part: number, _count: number, written: number) => {
      const size = view().getUint32((part >>> 0) + 4, true);
      print(new TextDecoder().decode(new Uint8Array(memory(), view().getUint32(part >>> 0, true), size)));
      view().setUint32(written >>> 0, size, true);
    },
    proc_exit: (status: number) => {
      throw new Error(`exit status ${status}`);
    },
  };
  const succeeding = (call: (...args: never[]) => void) => (...args: never[]): number => (call(...args), SUCCESS);
  const imports = WebAssembly.Module.imports(module).map(({ name }) => [name, calls[name] ? succeeding(calls[name]) : () => BAD_DESCRIPTOR]);
  return { wasi_snapshot_preview1: Object.fromEntries(imports) as WebAssembly.ModuleImports };
}

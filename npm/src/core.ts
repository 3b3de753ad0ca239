// Loads a WebAssembly module of spvkit, and calls it. internal/wasm/main.go is the other side, and has the format of a message.
import { type Diagnostic, SpvkitError } from './errors.js';
import type { Layout } from './layout.js';
import { settingsOf } from './options.js';
import { bareSystem } from './wasi.js';

/** The content of a file. A string is assembly or MLIR. */
export type Input = ArrayBuffer | ArrayBufferView | string;
/** The WebAssembly module, or where it is. */
export type Source = URL | string | BufferSource | WebAssembly.Module;

export interface Argument {
  input: Input;
  name?: string;
}

export interface Answer {
  output: Uint8Array<ArrayBuffer>;
  layout?: Layout;
  warnings: Diagnostic[];
}

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  reserve(size: number): number;
  call(): number;
}

interface Header {
  status: number;
  message: string;
  diagnostics: Diagnostic[];
  results: Omit<Answer, 'output'>[];
}

const STATUSES = ['ok', 'invalid', 'unsupported', 'limit', 'internal', 'usage'] as const;
/** WebAssembly's memory never shrinks, so an instance that has grown beyond this is replaced. */
const MOST_KEPT = 256 << 20;

function bytesOf(input: Input): Uint8Array {
  if (typeof input === 'string') return new TextEncoder().encode(input);
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (Object.prototype.toString.call(input) === '[object ArrayBuffer]') return new Uint8Array(input);
  throw new TypeError('an input is the content of a file: an ArrayBuffer, a typed array or a string');
}

function join(fields: Uint8Array[]): Uint8Array {
  const message = new Uint8Array(fields.reduce((size, field) => size + 4 + field.length, 0));
  let at = 0;
  for (const field of fields) {
    new DataView(message.buffer).setUint32(at, field.length, true);
    message.set(field, at + 4);
    at += 4 + field.length;
  }
  return message;
}

function split(memory: ArrayBuffer, start: number): Uint8Array<ArrayBuffer>[] {
  const view = new DataView(memory);
  let at = start + 4;
  return Array.from({ length: view.getUint32(start, true) }, () => {
    const first = at + 4;
    at = first + view.getUint32(at, true);
    return new Uint8Array(memory.slice(first, at));
  });
}

async function compile(source: Source): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (typeof source !== 'string' && !('href' in source)) return WebAssembly.compile(source as BufferSource);
  const url = source as URL | string;
  // An import of node:fs would trouble bundlers.
  if (String(url).startsWith('file:') && globalThis.process) return WebAssembly.compile(await process.getBuiltinModule('fs').promises.readFile(new URL(url)));
  const response = await fetch(url);
  const type = response.headers.get('content-type') ?? '';
  if (!response.ok || type.startsWith('text/html')) throw new Error(`spvkit's WebAssembly is not at ${response.url}; serve it there, or give its place to initialize()`);
  return type === 'application/wasm' ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}

export class Core {
  readonly #usualSource: () => URL;
  #module?: Promise<WebAssembly.Module>;
  #starting?: Promise<void>;
  #exports?: Exports;
  #printed = '';

  constructor(usualSource: () => URL) {
    this.#usualSource = usualSource;
  }

  /** Makes sure that there is an instance. A source counts only if none has been loaded. */
  start(source?: Source): Promise<void> {
    if (this.#exports) return Promise.resolve();
    this.#starting ??= this.#instantiate(source).finally(() => (this.#starting = undefined));
    return this.#starting;
  }

  async #instantiate(source?: Source): Promise<void> {
    const module = await (this.#module ?? compile(source ?? this.#usualSource()));
    this.#module = Promise.resolve(module);
    const system = bareSystem(module, () => exports.memory.buffer, (text) => (this.#printed += text));
    const exports = (await WebAssembly.instantiate(module, system)).exports as unknown as Exports;
    exports._initialize();
    this.#exports = exports;
  }

  /** Each argument may have options of its own. */
  async call(job: string, args: Argument[], options: object): Promise<Answer[]> {
    const text = (settings: object): Uint8Array => bytesOf(settingsOf(settings).join('\0'));
    const request = join([bytesOf(job), text(options), ...args.flatMap(({ input, name = 'input', ...own }) => [bytesOf(name), text(own), bytesOf(input)])]);
    while (!this.#exports) await this.start();
    const [json, ...outputs] = this.#exchange(this.#exports, request);
    const { status, message, diagnostics, results } = JSON.parse(new TextDecoder().decode(json)) as Header;
    const kind = STATUSES[status] ?? 'internal';
    if (kind === 'usage') throw new TypeError(message);
    if (kind !== 'ok') throw new SpvkitError(kind, message, diagnostics);
    return outputs.map((output, i) => ({ output, warnings: [], ...results[i] }));
  }

  #exchange(exports: Exports, request: Uint8Array): Uint8Array<ArrayBuffer>[] {
    this.#exports = undefined; // unless the call ends well
    this.#printed = '';
    try {
      const room = exports.reserve(request.length) >>> 0;
      new Uint8Array(exports.memory.buffer, room).set(request);
      const response = exports.call() >>> 0;
      if (exports.memory.buffer.byteLength <= MOST_KEPT) this.#exports = exports;
      return split(exports.memory.buffer, response);
    } catch (cause) {
      const isTooLarge = cause instanceof RangeError || (cause as Error).name === 'InternalError' || this.#printed.includes('out of memory');
      const message = isTooLarge ? 'the input needs more memory or stack than WebAssembly has here; use the native command' : `spvkit has crashed: ${this.#printed || String(cause)}`;
      throw new SpvkitError(isTooLarge ? 'limit' : 'internal', message, [{ severity: 'error', message, text: message, file: '' }], { cause });
    }
  }

  async callWithOne(job: string, input: Input, { name, ...options }: { name?: string }): Promise<Answer> {
    return (await this.call(job, [{ input, name }], options))[0] as Answer;
  }
}

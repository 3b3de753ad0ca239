// spvkit: every format, verification and reflection.
import { Core, type Input, type Source } from './core.js';
import type { Diagnostic } from './errors.js';
import type { ReadOptions, WGSLOptions } from './options.js';
import type { Reflection } from './reflection.js';
import { type Stage, type Translation, textOf, translatePipeline, translationOf } from './translate.js';

export { SpvkitError } from './errors.js';
export type * from './types.js';
export type * from './reflection.js';

const core = new Core(() => new URL('./spvkit.wasm', import.meta.url));

/** Loads the WebAssembly now, which the first call would do otherwise. Give its place if your bundler has not kept it beside the script. */
export const initialize = (source?: Source): Promise<void> => core.start(source);

/** Translates stages that share bind groups, so that they agree. */
export const convertPipeline = (stages: readonly Stage[], options: Omit<WGSLOptions, 'name'> = {}): Promise<Translation[]> =>
  translatePipeline(core, stages, options);

export interface Options extends WGSLOptions {
  to?: 'wgsl' | 'spv' | 'spvasm' | 'mlir';
  /** As in MLIR's --pass-pipeline: 'inline,canonicalize,cse'. */
  passes?: string;
}

export interface Converted<Code> {
  code: Code;
  warnings: Diagnostic[];
}

/** Verifies a module in any format, and writes it as WGSL or in the format `to`. */
export function convert(input: Input, options?: Options & { to?: 'wgsl' }): Promise<Translation>;
export function convert(input: Input, options: Options & { to: 'spv' }): Promise<Converted<Uint8Array<ArrayBuffer>>>;
export function convert(input: Input, options: Options & { to: 'spvasm' | 'mlir' }): Promise<Converted<string>>;
export async function convert(input: Input, options: Options = {}): Promise<Converted<string | Uint8Array>> {
  const answer = await core.callWithOne('convert', input, options);
  return answer.layout ? translationOf(answer) : { code: options.to === 'spv' ? answer.output : textOf(answer), warnings: answer.warnings };
}

/** Checks a module against the specification, and against `targetEnv` if that is given. It rejects if there is a fault. */
export async function verify(input: Input, options: Omit<Options, 'to'> = {}): Promise<{ warnings: Diagnostic[] }> {
  return { warnings: (await core.callWithOne('verify', input, options)).warnings };
}

/** Describes what a module needs from a Vulkan application. */
export async function reflect(input: Input, options: ReadOptions = {}): Promise<Reflection> {
  return JSON.parse(textOf(await core.callWithOne('reflect', input, options))) as Reflection;
}

/** Prints a binary as assembly without verifying it, as `spvkit dis` does. */
export async function disassemble(input: Exclude<Input, string>, options: Pick<ReadOptions, 'name'> = {}): Promise<string> {
  return textOf(await core.callWithOne('disassemble', input, options));
}

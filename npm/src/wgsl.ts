// spvkit/wgsl: binaries to WGSL, as a small download.
import { Core, type Input, type Source } from './core.js';
import type { WGSLOptions } from './options.js';
import { type Stage, type Translation, translatePipeline, translationOf } from './translate.js';

export { SpvkitError } from './errors.js';
export type * from './types.js';

const core = new Core(() => new URL('./wgsl.wasm', import.meta.url));

/** Loads the WebAssembly now, which the first call would do otherwise. Give its place if your bundler has not kept it beside the script. */
export const initialize = (source?: Source): Promise<void> => core.start(source);

/** Translates stages that share bind groups, so that they agree. */
export const convertPipeline = (stages: readonly Stage[], options: Omit<WGSLOptions, 'name'> = {}): Promise<Translation[]> =>
  translatePipeline(core, stages, options);

/** Translates a binary to WGSL, exactly or not at all. */
export async function convert(input: Exclude<Input, string>, options: WGSLOptions = {}): Promise<Translation> {
  return translationOf(await core.callWithOne('convert', input, options));
}

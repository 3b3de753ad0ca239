// What both entries of the package do with their own module.
import type { Answer, Core, Input } from './core.js';
import type { Diagnostic } from './errors.js';
import type { Layout, Shader } from './layout.js';
import type { WGSLOptions } from './options.js';

export interface Translation extends Shader {
  warnings: Diagnostic[];
}

/** A stage of a pipeline. Its `entry` and `spec` take the place of those in the options. */
export type Stage = Input | ({ input: Input } & Pick<WGSLOptions, 'name' | 'entry' | 'spec'>);

export const textOf = ({ output }: Answer): string => new TextDecoder().decode(output);
export const translationOf = (answer: Answer): Translation => ({ code: textOf(answer), layout: answer.layout as Layout, warnings: answer.warnings });

export async function translatePipeline(core: Core, stages: readonly Stage[], options: Omit<WGSLOptions, 'name'>): Promise<Translation[]> {
  if (!Array.isArray(stages)) throw new TypeError('the stages of a pipeline are an array');
  const args = stages.map((stage: Stage, i) => ({ name: `stage ${i}`, ...(typeof stage === 'object' && stage && 'input' in stage ? stage : { input: stage }) }));
  return (await core.call('pipeline', args, options)).map(translationOf);
}

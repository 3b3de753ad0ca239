// Reads the layout files of a pipeline's stages: their entry points, constants and bindings.
import type { Binding, EntryPoint, Shader } from '../layout.js';

export interface Stage {
  shader: Shader;
  /** Its name in the SPIR-V. It may be left out if the shader has just one for the stage. */
  entryPoint?: string;
  /** Specialization constants by id. As in Vulkan, one that the shader lacks is ignored. */
  constants?: Constants;
}

export type Constants = Record<number, number | boolean>;

/** What the host says of the whole pipeline. */
export interface Setting {
  constants?: Constants;
  sampleCount?: number;
  viewIndex?: number;
}

const HIGHEST_ID = 0xffff;

export function entryPointOf({ shader, entryPoint }: Stage, stage: EntryPoint['stage']): EntryPoint {
  const all = shader.layout.entryPoints.filter((e) => e.stage === stage);
  const [found, other] = all.filter((e) => entryPoint === undefined || e.source === entryPoint);
  if (found && !other) return found;
  throw new Error(all.length ? `give entryPoint one of the ${stage} shaders: ${all.map((e) => e.source).join(', ')}` : `the shader has no ${stage} entry point`);
}

/** Returns the `constants` of a WebGPU stage. */
export function overridesOf(stage: Stage, { constants, sampleCount = 1, viewIndex = 0 }: Setting): Record<string, number> {
  const given = { ...constants, ...stage.constants };
  return Object.fromEntries(stage.shader.layout.overrides.flatMap(({ id, name, source, fixed, value }) => {
    if (id === undefined) return source ? [[name, source === 'SampleCount' ? sampleCount : viewIndex]] : [];
    if (given[id] === undefined) return [];
    const wanted = Number(given[id]);
    if (fixed && wanted !== value && Math.fround(wanted) !== value) {
      throw new Error(`the constant ${id} is fixed at ${value}; translate the shader with spec: { ${id}: ${given[id]} }`);
    }
    return fixed ? [] : [[id > HIGHEST_ID ? name : String(id), wanted]];
  }));
}

/** Names a binding's resource for a message. */
export function describe({ name, source }: Binding): string {
  if (source.set === undefined) return source.pushConstants ? 'the push constants' : 'the draw parameters';
  return `${source.set}.${source.binding}${source.element === undefined ? '' : `[${source.element}]`} (${name})`;
}

const MAY_DIFFER = ['name', 'visibility', 'minBindingSize'];
const meaning = (entry: Binding): string => JSON.stringify(entry, (key, value: unknown) => (MAY_DIFFER.includes(key) ? undefined : value));

/** Returns the bindings that some entry points use, by group and in order. The helper gives each draw its own slice of what has no descriptor. */
export function joinBindings(stages: [Shader, EntryPoint][]): Binding[][] {
  const groups: Binding[][] = [];
  for (const [{ layout }, { bindings: used }] of stages) {
    for (let entry of layout.bindings) {
      if (used && !used.some(({ group, binding }) => group === entry.group && binding === entry.binding)) continue;
      if (entry.buffer && entry.source.set === undefined) entry = { ...entry, buffer: { ...entry.buffer, hasDynamicOffset: true } };
      const group = (groups[entry.group] ??= []);
      const known = (group[entry.binding] ??= entry);
      if (meaning(known) !== meaning(entry)) {
        throw new Error(`the stages disagree on group ${entry.group}, binding ${entry.binding}; translate them together, as a pipeline. `
          + `One has ${describe(known)} as ${meaning(known)}, and the other ${describe(entry)} as ${meaning(entry)}`);
      }
      const larger = (known.buffer?.minBindingSize ?? 0) > (entry.buffer?.minBindingSize ?? 0) ? known : entry;
      group[entry.binding] = { ...larger, visibility: known.visibility | entry.visibility };
    }
  }
  return Array.from(groups, (group: Binding[] = []) => group.filter(Boolean));
}

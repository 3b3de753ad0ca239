// Lists the pipelines in which some stages are tried: { name, settings, samples, fills }, with a setting for each stage.
// Each costs a compilation on both sides, so there is one only for what the shaders can notice.
import { describe, settingsFor } from './constants.mjs';
import { fillsFor } from './inputs.mjs';
import { reflect } from './reflect.mjs';

const SAMPLES = 4;

export function trialsFor(stages, options) {
  const shaders = stages.map(({ module, entry }) => reflect(module, entry));
  const fills = fillsFor(shaders[0].stage).map((fill) => (options.oneWorkgroup ? { ...fill, groups: [1, 1, 1] } : fill));
  const some = (turn) => fills.filter((_, i) => i % 2 === turn % 2).slice(0, 3);
  const choices = stages.map(({ module, translation }, i) => settingsFor(module, shaders[i], translation.layout, options.constants));
  const rounds = Math.max(...choices.map((list) => list.length));
  const [settings, ...others] = Array.from({ length: rounds }, (_, round) => choices.map((list) => list[round] ?? list[0]));
  const seesSamples = shaders.some((shader, i) => shader.stage === 'fragment' && (shader.seesSamples || stages[i].declarations.seesSamples));
  return [
    { settings, samples: 1, fills },
    ...others.map((other, i) => ({ name: `constants ${describe(other.flat())}`, settings: other, samples: 1, fills: some(i) })),
    ...(seesSamples ? [{ name: `${SAMPLES} samples`, settings, samples: SAMPLES, fills: some(0) }] : []),
  ];
}

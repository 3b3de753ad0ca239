// Lists the pipelines in which an entry point is tried: { name, setting, samples, fills }.
// Each costs a compilation on both sides, so there is one only for what the shader can notice.
import { describe, settingsFor } from './constants.mjs';
import { fillsFor } from './inputs.mjs';

const SAMPLES = 4;

export function trialsFor(module, shader, declarations, layout, options) {
  const fills = fillsFor(shader.stage);
  const some = (turn) => fills.filter((_, i) => i % 2 === turn % 2).slice(0, 3);
  const [setting, ...others] = settingsFor(module, shader, layout, options.constants);
  const seesSamples = shader.stage === 'fragment' && (shader.seesSamples || declarations.seesSamples);
  return [
    { setting, samples: 1, fills },
    ...others.map((other, i) => ({ name: `constants ${describe(other)}`, setting: other, samples: 1, fills: some(i) })),
    ...(seesSamples ? [{ name: `${SAMPLES} samples`, setting, samples: SAMPLES, fills: some(0) }] : []),
  ];
}

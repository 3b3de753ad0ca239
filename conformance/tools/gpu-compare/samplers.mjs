// The state of a Vulkan sampler: { filter, mipmap, addressModes, minLod, maxLod, lodBias }, in WebGPU's words,
// and if it has them `border`, `reduction`, `unnormalized` and the `format` of its texture, in those of `--sampler`.

const NO_LIMIT = 32;
const addresses = { repeat: 'repeat', mirror: 'mirror-repeat', edge: 'clamp-to-edge', border: 'clamp-to-border', 'mirror-edge': 'mirror-clamp-to-edge' };
// The values of the other keys, in the order of Vulkan's enums.
export const choices = {
  filter: ['nearest', 'linear'], mipmap: ['nearest', 'linear'], border: ['transparent', 'black', 'white'],
  reduction: ['average', 'min', 'max'], unnormalized: ['false', 'true'], format: ['rgba', 'rgb', 'rg', 'r', 'depth-unorm'],
};
export const comparisons = ['never', 'less', 'equal', 'less-equal', 'greater', 'not-equal', 'greater-equal', 'always'];
// In the order of VkSamplerAddressMode.
export const addressModes = ['repeat', 'mirror-repeat', 'clamp-to-edge', 'clamp-to-border', 'mirror-clamp-to-edge'];

export const stateOfDescriptor = ({
  minFilter = 'nearest', mipmapFilter = 'nearest', lodMinClamp = 0, lodMaxClamp = NO_LIMIT,
  addressModeU = 'clamp-to-edge', addressModeV = 'clamp-to-edge', addressModeW = 'clamp-to-edge',
}) => ({
  filter: minFilter, mipmap: mipmapFilter, addressModes: [addressModeU, addressModeV, addressModeW],
  minLod: lodMinClamp, maxLod: lodMaxClamp, lodBias: 0,
});

// What a host that is given no descriptor would make of a state.
export function descriptorOfState({ filter, mipmap, addressModes: modes, minLod, maxLod }) {
  const [addressModeU, addressModeV, addressModeW] = modes.map((mode) => mode.replace(/.*clamp.*/, 'clamp-to-edge'));
  return {
    magFilter: filter, minFilter: filter, mipmapFilter: mipmap, addressModeU, addressModeV, addressModeW,
    lodMinClamp: Math.max(minLod, 0), lodMaxClamp: Math.max(maxLod, 0),
  };
}

// The state of a sampler of which nothing is said. Its axes differ, so that a mixed-up one shows.
export function variedState(linear, seed) {
  const filter = linear ? 'linear' : 'nearest';
  return { ...stateOfDescriptor({}), filter, mipmap: filter, addressModes: [0, 1, 2].map((axis) => addressModes[(seed + axis) % 3]) };
}

// Reads KEY:VALUE,... as `spvkit convert --sampler` takes it.
export function parseState(text) {
  const state = { ...stateOfDescriptor({}), addressModes: Array(3).fill('repeat') };
  for (const item of text.split(',').filter(Boolean)) {
    const [key, value] = item.split(':');
    const axis = ['address-u', 'address-v', 'address-w'].indexOf(key);
    const number = { 'min-lod': 'minLod', 'max-lod': 'maxLod', 'lod-bias': 'lodBias' }[key];
    if (choices[key]?.includes(value)) state[key] = value;
    else if (key === 'address' && addresses[value]) state.addressModes.fill(addresses[value]);
    else if (axis >= 0 && addresses[value]) state.addressModes[axis] = addresses[value];
    else if (number && value && Number.isFinite(Number(value))) state[number] = Number(value);
    else throw new Error(`--sampler does not take ${item}`);
  }
  return state.unnormalized === 'true' ? { ...state, maxLod: 0 } : state;
}

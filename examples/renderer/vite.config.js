import spvkit from 'spvkit/vite';

// Every Vulkan viewport here has a positive height. WebGPU's samplers have no border, so the shadow map's is stated.
const shadowSampler = { filter: 'linear', address: 'border', border: 'white', maxLod: 0 };

export default {
  base: './',
  build: { outDir: '../../dist/renderer', emptyOutDir: true },
  plugins: [spvkit((path) => ({ flipY: true, ...(path.endsWith('scene.vert.spv') && { sampler: { '0.2': shadowSampler } }) }))],
};

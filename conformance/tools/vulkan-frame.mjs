// vulkan-frame < PASSES.json   Draws render passes on Vulkan, and writes the RGBA bytes of the last one's target.
//
// A pass is { vertex, fragment, width, height, viewport, frontFace, depthClamp, constants, uniform, pushes, vertices }:
// two modules' paths; the target's size; Vulkan's x, y, width and height; 'ccw' or 'cw'; floats by SpecId; the
// floats of the buffer at set 0, binding 0; and those of the push constants of each draw. Back faces are culled.
// From the second pass on, set 1, binding 0 samples the target of the one before.
import { readFileSync } from 'node:fs';
import { scalars } from './gpu-compare/formats.mjs';
import { stateOfDescriptor } from './gpu-compare/samplers.mjs';
import { Vulkan } from './gpu-compare/vulkan.mjs';

const NONE = new Uint8Array(0);
const bytesOf = (floats) => new Uint8Array(Float32Array.from(floats).buffer);
const imageOf = ({ width, height }) => ({ view: '2d', format: 'rgba8unorm', width, height, depth: 1, layers: 1, mips: 1, samples: 1, clear: 0 });

function drawingOf(pass) {
  const [x, y, width, height] = pass.viewport;
  const area = { x, y: Math.min(y, y + height), width, height: Math.abs(height), positiveHeight: height > 0 };
  return {
    colors: [imageOf(pass)], unclippedDepth: pass.depthClamp, cullsBack: true, clockwise: pass.frontFace === 'cw',
    attributes: [], vertexCount: 0, indices: Uint32Array.from({ length: pass.vertices }, (_, i) => i),
    draws: pass.pushes.map(() => ({ ...area, indexCount: pass.vertices, instances: 1 })),
  };
}

const vulkan = new Vulkan();
let before;
for (const pass of JSON.parse(readFileSync(0, 'utf8'))) {
  const resources = [{ set: 0, binding: 0, block: { size: 4 * pass.uniform.length }, contents: bytesOf(pass.uniform) }];
  if (before) resources.push({ set: 1, binding: 0, sampler: { state: stateOfDescriptor({}) }, ...before });
  const drawing = drawingOf(pass);
  const setting = Object.entries(pass.constants).map(([id, value]) => ({ id: Number(id), scalar: scalars.float32, bytes: bytesOf([value]) }));
  const [pixels] = await vulkan.run({
    scene: { resources, drawing, targets: drawing.colors, push: { size: 4 * pass.pushes[0].length } },
    stages: [pass.vertex, pass.fragment].map((path) => ({ entryPoint: 'main', code: readFileSync(path), setting })),
  }, { resources: resources.map(({ contents }) => contents), push: bytesOf(pass.pushes.flat()), vertices: NONE, groups: [0, 0, 0] });
  before = { image: { ...imageOf(pass), usage: 'sampled' }, contents: pixels };
}
vulkan.stop();
process.stdout.write(before.contents);

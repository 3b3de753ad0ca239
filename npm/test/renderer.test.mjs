// Holds the example renderer, built by Vite and run in Chromium, against the same frame on Vulkan. Both run on SwiftShader.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { transform } from 'esbuild';
import { build } from 'vite';
import { glsl, newPage, project, read, root, serve, shaders, tools } from './support.mjs';

const fromTools = (name) => import(join(tools, 'dawn/gpu-compare', name));
const { code } = await transform(read('examples/renderer/src/scene.ts'), { loader: 'ts' });
const scene = await import(`data:text/javascript,${encodeURIComponent(code)}`);
const bytesOf = (...arrays) => Buffer.concat(arrays.map((array) => new Uint8Array(array.buffer)));

/** Draws the frame with the shaders' binaries, Vulkan's own sampler with a border, and viewports of a positive height. */
async function drawOnVulkan(time) {
  const [{ Vulkan }, { parseState }, { scalars }] = await Promise.all(['vulkan.mjs', 'samplers.mjs', 'formats.mjs'].map(fromTools));
  const vulkan = new Vulkan({ VK_ICD_FILENAMES: '/usr/lib/chromium/vk_swiftshader_icd.json' });
  const image = (format, width, height, more) => ({ view: '2d', format, width, height, depth: 1, layers: 1, mips: 1, samples: 1, clear: Number(format.includes('depth')), ...more });
  const sampled = (binding, picture, contents, state, more) => ({ binding, image: { ...picture, usage: 'sampled' }, contents, sampler: { state: parseState(state), ...more } });
  const pass = (names, resources, pushes, drawing, inputs, setting = []) => vulkan.run({
    scene: { resources, drawing, targets: drawing ? [...drawing.colors, drawing.depth].filter(Boolean) : [], push: { size: pushes[0]?.byteLength } },
    stages: names.map((name) => ({ entryPoint: 'main', code: readFileSync(join(shaders, `${name}.spv`)), setting })),
  }, { resources: resources.map(({ contents }) => contents), push: bytesOf(...pushes), vertices: bytesOf(), groups: [0, 0, 0], ...inputs }).then(([first]) => Buffer.from(first));
  const whole = ({ width, height }, draw) => ({ x: 0, y: 0, width, height, positiveHeight: true, instances: 1, ...draw });
  const objects = scene.objectsAt(time);
  const drawObjects = (name, resources, colors, depth) => pass([`${name}.vert`, `${name}.frag`], resources, objects.map(({ pushConstants }) => pushConstants), {
    colors, depth, testsDepth: true, cullsBack: true, attributes: [0, 1, 2].map((location) => ({ location, base: 'float' })),
    vertexCount: scene.vertices.length / 12, indices: scene.indices, draws: objects.map((object) => whole(depth, object)),
  }, { vertices: scene.vertices });

  const { MARBLE_SIZE, SHADOW_SIZE, SIZE: { width, height } } = scene;
  const [marble, shadows, color] = [image('rgba8unorm', MARBLE_SIZE, MARBLE_SIZE), image('depth32float', SHADOW_SIZE, SHADOW_SIZE), image('rgba8unorm', 2 * width, 2 * height)];
  const frame = { binding: 0, block: { size: scene.frameAt(time).byteLength }, contents: scene.frameAt(time) };
  try {
    const storage = { binding: 0, image: { ...marble, usage: 'storage' }, writable: true, contents: new Uint8Array(4 * MARBLE_SIZE ** 2) };
    const painted = await pass(['marble.comp'], [storage], [Float32Array.of(time)], undefined, { groups: [MARBLE_SIZE / 8, MARBLE_SIZE / 8, 1] });
    const depths = await drawObjects('shadow', [frame], [], shadows);
    const lit = await drawObjects('scene', [
      frame, sampled(1, marble, painted, 'filter:linear,address:edge'),
      sampled(2, shadows, depths, 'filter:linear,address:border,border:white,max-lod:0', { compare: true, comparison: 'less-equal' }),
    ], [color], { ...color, format: 'depth32float', clear: 1 });
    const screen = image('rgba8unorm', width, height);
    return await pass(['post.vert', 'post.frag'], [sampled(0, color, lit, 'filter:linear,address:edge')], [], {
      colors: [screen], attributes: [], vertexCount: 0, indices: Uint32Array.of(0, 1, 2), draws: [whole(screen, { indexCount: 3 })],
    }, {}, [{ id: 0, scalar: scalars.float32, bytes: bytesOf(Float32Array.of(scene.VIGNETTE)) }]);
  } finally {
    vulkan.stop();
  }
}

/** How many pixels have a channel that differs by more than 2 of 255. */
const differing = (a, b) => new Set([...a.keys()].filter((i) => i % 4 < 3 && Math.abs(a[i] - b[i]) > 2).map((i) => i >> 2)).size;

test("the renderer's binaries are those of its GLSL", () => {
  const sources = readdirSync(shaders).filter((name) => !name.endsWith('.spv'));
  assert.equal(sources.length, 7);
  for (const name of sources) assert.ok(glsl(name.split('.')[1], readFileSync(join(shaders, name))).equals(readFileSync(join(shaders, `${name}.spv`))), name);
});

test('the renderer draws what Vulkan does', async (t) => {
  const outDir = join(project, 'renderer');
  await build({ root: join(root, 'examples/renderer'), logLevel: 'silent', build: { outDir } });
  const [page, address] = [await newPage(t), await serve(t, outDir)];
  const frames = [];
  for (const time of [1, 9]) {
    await page.goto(`${address}?time=${time}`);
    await page.locator('canvas[data-drawn], p:not(:empty)').waitFor();
    assert.equal(await page.getByRole('alert', { includeHidden: true }).textContent(), '');
    const drawn = Buffer.from(await page.locator('canvas').evaluate(async (canvas) => {
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
      copy.drawImage(await createImageBitmap(await new Promise((resolve) => canvas.toBlob(resolve))), 0, 0);
      return new Uint8Array(copy.getImageData(0, 0, canvas.width, canvas.height).data).toBase64();
    }), 'base64');
    const count = differing(await drawOnVulkan(time), drawn);
    t.diagnostic(`at ${time} s, ${count} of ${drawn.length / 4} pixels differ`);
    assert.ok(count <= 20, `${count} pixels differ`);
    frames.push(drawn);
  }
  assert.ok(differing(...frames) > 50_000, 'the comparison can tell two frames apart');
});

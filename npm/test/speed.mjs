// Measures spvkit/wgsl in Chromium beside the native library: node npm/test/speed.mjs
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { emptyPage, native, project, root, run, shaders, write } from './support.mjs';

const COPIES = 300;
const modules = readdirSync(shaders).filter((name) => name.endsWith('.spv')).map((name) => readFileSync(join(shaders, name)));
const bytes = COPIES * modules.reduce((sum, module) => sum + module.length, 0);

async function inPage([modules, entry, copies]) {
  const inputs = modules.map((module) => Uint8Array.from(module));
  const start = performance.now();
  const { convert } = await import(`/node_modules/spvkit/dist/${entry}.js`);
  await convert(inputs[0]);
  const first = performance.now() - start;
  const turns = [];
  for (let turn = 0; turn < 3 && copies; turn++) {
    const start = performance.now();
    for (let i = 0; i < copies; i++) for (const input of inputs) await convert(input);
    turns.push(performance.now() - start);
  }
  return { first, all: Math.min(...turns) };
}

for (const entry of ['wgsl', 'index']) {
  test(entry, async (t) => {
    const runs = []; // each in a new browser, with nothing in its caches
    for (let i = 0; i < 5; i++) await t.test(async (t) => void runs.push(await (await emptyPage(t)).evaluate(inPage, [modules.map((module) => [...module]), entry, i ? 0 : COPIES])));
    console.log(`${entry}: first result after ${runs.map(({ first }) => Math.round(first)).sort((a, b) => a - b)} ms; then ${(bytes / runs[0].all / 1000).toFixed(1)} MB/s`);
  });
}

test('native', () => {
  write(Object.fromEntries(Array.from({ length: COPIES * modules.length }, (_, i) => [`many/${i}.spv`, modules[i % modules.length]])));
  const turns = [0, 1, 2].map(() => {
    const start = performance.now();
    run(native, ['verify', '--target-env', 'webgpu', join(project, 'many')], { cwd: root, env: { GOMAXPROCS: '1' } });
    return performance.now() - start;
  });
  console.log(`native, on one core and from files: ${(bytes / Math.min(...turns) / 1000).toFixed(1)} MB/s`);
});

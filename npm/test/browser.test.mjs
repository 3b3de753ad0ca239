// The installed package in Chromium.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import test from 'node:test';
import * as esbuild from 'esbuild';
import { build } from 'vite';
import { emptyPage, native, newPage, project, read, run, serve, write } from './support.mjs';

const shade = read('examples/shade.frag.spv');
const expected = run(native, ['convert', '-'], { input: shade });
const translation = (from) => `(await (await import('${from}')).convert(Uint8Array.of(${shade.join()}))).code`;

test('it works without a bundler, in a page and in a worker', async (t) => {
  const page = await emptyPage(t);
  write({ 'worker.js': `postMessage(${translation('/node_modules/spvkit/dist/index.js')});` });
  assert.equal(await page.evaluate(`(async () => ${translation('/node_modules/spvkit/dist/wgsl.js')})()`), expected);
  assert.equal(await page.evaluate(() => new Promise((resolve) => (new Worker('worker.js', { type: 'module' }).onmessage = ({ data }) => resolve(data)))), expected);
});

test('it works in an application that Vite has built', async (t) => {
  const index = write({
    'built/index.html': '<!doctype html><link rel="icon" href="data:,"><script type="module" src="main.js"></script><pre></pre>',
    'built/main.js': `document.querySelector('pre').textContent = ${translation('spvkit/wgsl')};`,
  });
  const { output } = await build({ root: join(index, '..'), logLevel: 'silent' });
  assert.deepEqual(output.filter(({ fileName }) => fileName.endsWith('.wasm')).map(({ names }) => names), [['wgsl.wasm']]);
  const page = await newPage(t);
  await page.goto(await serve(t, join(index, '../dist')));
  assert.equal(await page.locator('pre:not(:empty)').textContent(), expected);
});

test('where a bundler leaves the WebAssembly behind, the error says so and initialize() finds it', async (t) => {
  const entry = write({ 'moved.js': "export * from 'spvkit/wgsl'; export { default as wasm } from 'spvkit/wgsl.wasm';" });
  await esbuild.build({ entryPoints: [entry], bundle: true, format: 'esm', loader: { '.wasm': 'file' }, publicPath: '/moved', outdir: join(project, 'moved') });
  const page = await emptyPage(t);
  const attempt = () => page.evaluate(`(async () => ${translation('/moved/moved.js')})()`);
  await assert.rejects(attempt(), /give its place to initialize/);
  await page.evaluate(() => import('/moved/moved.js').then(({ initialize, wasm }) => initialize(wasm)));
  assert.equal(await attempt(), expected);
});

// Drives the built playground in Chromium.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { build } from 'vite';
import { native, newPage, project, read, root, run, serve, shaders } from './support.mjs';

test('the playground', async (t) => {
  const outDir = join(project, 'playground');
  await build({ root: join(root, 'playground'), logLevel: 'silent', build: { outDir } });
  const [page, address] = [await newPage(t, { permissions: ['clipboard-read', 'clipboard-write'] }), await serve(t, outDir)];
  const requests = [];
  page.context().on('request', (request) => requests.push(request));
  const button = (name) => page.getByRole('button', { name, exact: true });
  const settled = () => page.locator('body[aria-busy=false]').waitFor();
  const verdict = async () => (await settled(), page.locator('#verdict').getAttribute('data-state'));
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  const tab = (name) => page.getByRole('tab', { name, exact: true });
  async function shown(...tabs) {
    for (const name of tabs) await tab(name).click();
    await settled();
    await button('Copy').click();
    return clipboard();
  }
  async function choose(sample, file) {
    await page.getByLabel('Sample').selectOption(sample);
    await tab(file).waitFor();
  }
  /** Sends files as a drop or as a paste would. */
  const give = (kind, files) => page.evaluate(([kind, files]) => {
    const data = new DataTransfer();
    for (const [name, bytes] of files) data.items.add(new File([Uint8Array.from(bytes)], name));
    const init = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
    document.querySelector('#input .cm-content').dispatchEvent(kind === 'drop' ? new DragEvent(kind, init) : new ClipboardEvent(kind, init));
  }, [kind, Object.entries(files).map(([name, bytes]) => [name, [...bytes]])]);
  await page.goto(address);

  await t.test('shows each view of the first sample', async () => {
    const command = (...args) => run(native, [...args, join(root, 'examples/shade.frag.spv')]);
    assert.equal(await verdict(), 'created');
    assert.equal(await shown('WGSL'), command('convert'));
    assert.equal(await shown('MLIR'), command('convert', '--to', 'mlir'));
    assert.match(await shown('Assembly'), /OpImageSampleImplicitLod/);
    assert.deepEqual(JSON.parse(await shown('Reflection')).sets, JSON.parse(command('reflect', '--json')).sets);
    assert.equal(JSON.parse(await shown('Layout')).bindings.length, 3);
    const [download] = await Promise.all([page.waitForEvent('download'), button('Download').click()]);
    assert.equal(download.suggestedFilename(), 'shade.frag.spv.wgsl.json');
    assert.equal(readFileSync(await download.path(), 'utf8'), await clipboard());
  });

  await t.test('creates the pipeline of each sample', async () => {
    for (const sample of [['Two stages with a shadow map', 'scene.vert.spv'], ['A kernel that writes an image', 'marble.comp.spv'], ['A kernel in MLIR', 'kernel.mlir']]) {
      await choose(...sample);
      assert.equal(await verdict(), 'created', await page.locator('#verdict').textContent());
    }
  });

  await t.test('goes from a diagnostic to its place, by keyboard', async () => {
    await choose('A shader that is refused', 'point-size.spvasm');
    await settled();
    await page.getByRole('button', { name: /point-size.spvasm:12:\d+: error: .*point size/ }).press('Enter');
    assert.match(await page.locator('#input .cm-focused .cm-activeLine').textContent(), /^%size = OpVariable/);
    for (const key of ['Tab', 'Tab', 'Space']) await page.keyboard.press(key); // out of the editor, and to Lossy
    assert.equal(await verdict(), 'created');
    await tab('Layout').press('ArrowLeft');
    assert.match(await shown(), /@vertex/);
  });

  await t.test('takes a dropped pair, and shares it by link', async () => {
    await give('drop', Object.fromEntries(['post.vert.spv', 'post.frag.spv'].map((name) => [name, readFileSync(join(shaders, name))])));
    await tab('post.frag.spv').waitFor();
    await page.getByLabel('Flags').fill('--spec 0=0.5 --flip-x');
    await page.getByText('there is no option "flip-x"').waitFor();
    await page.getByLabel('Flags').fill('--spec 0=0.5');
    const code = await shown('post.frag.spv');
    assert.doesNotMatch(code, /override/);
    await button('Copy link').click();
    await page.getByText('The link is copied').waitFor();
    const link = await clipboard();
    await page.goto('about:blank');
    await page.goto(link);
    assert.equal(await shown('post.frag.spv'), code);
    await page.goto(link.slice(0, -40));
    await page.getByText('This link is damaged').waitFor();
  });

  await t.test("keeps a shader's names text, and says when WebGPU rejects a pipeline", async () => {
    const markup = '<img src=x onerror=alert(1)>';
    await give('paste', { [`${markup}.spvasm`]: Buffer.from(read('playground/point-size.spvasm').toString().replace('"size"', `"${markup}"`)) });
    await page.locator('#diagnostics', { hasText: `${markup}.spvasm:12` }).waitFor();
    assert.equal(await page.locator('img[src=x]').count(), 0);
    await page.getByLabel('Module', { exact: true }).fill(`OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 65536 1 1 %void = OpTypeVoid %fn = OpTypeFunction %void %main = OpFunction %void None %fn %1 = OpLabel OpReturn OpFunctionEnd`);
    assert.equal(await verdict(), 'rejected');
  });

  await t.test('fits a narrow window, and has asked only for its own files', async () => {
    await page.setViewportSize({ width: 320, height: 640 });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
    assert.ok(requests.some((request) => /worker/.test(request.url())));
    assert.deepEqual(requests.filter((request) => request.method() !== 'GET' || !request.url().startsWith(address) || /\?/.test(request.url().split('#')[0])), []);
  });
});

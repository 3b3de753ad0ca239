// The plug-ins, each in its bundler.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';
import { rollup } from 'rollup';
import * as vite from 'vite';
import webpack from 'webpack';
import { installed, newPage, project, read, shaders, write } from './support.mjs';

const { convert, convertPipeline } = await installed('spvkit');
const shade = read('examples/shade.frag.spv');
const [vertex, fragment] = ['vert', 'frag'].map((stage) => readFileSync(join(shaders, `scene.${stage}.spv`)));
const points = (await convert(read('playground/point-size.spvasm'), { to: 'spv' })).code;
const plain = ({ code, layout }) => ({ code, layout });

/** Each returns the bundle and its warnings, or throws the bundler's own errors. */
const bundlers = {
  async vite(entry, plugin) {
    const warnings = [];
    const build = { write: false, lib: { entry, formats: ['es'] }, rolldownOptions: { onwarn: ({ message }) => warnings.push(message) } };
    const [{ output }] = await vite.build({ root: project, logLevel: 'silent', plugins: [plugin], build });
    return { code: output[0].code, warnings };
  },
  async rollup(input, plugin) {
    const warnings = [];
    const { output } = await (await rollup({ input, plugins: [plugin], onwarn: ({ message }) => warnings.push(message) })).generate({ format: 'es' });
    return { code: output[0].code, warnings };
  },
  async esbuild(entry, plugin) {
    const { outputFiles, warnings } = await esbuild.build({ entryPoints: [entry], bundle: true, format: 'esm', write: false, logLevel: 'silent', plugins: [plugin] });
    return { code: outputFiles[0].text, warnings: warnings.map(({ text }) => text) };
  },
  async webpack(entry, plugin) {
    const output = { path: join(project, 'webpack'), filename: 'out.js', library: { type: 'module' } };
    const { compilation } = await promisify(webpack)({ mode: 'none', entry, output, experiments: { outputModule: true }, plugins: [plugin] });
    if (compilation.errors.length) throw compilation.errors[0];
    return { code: readFileSync(join(output.path, output.filename), 'utf8'), warnings: compilation.warnings.map(({ message }) => message) };
  },
};

for (const [name, bundle] of Object.entries(bundlers)) {
  test(`${name} translates what is imported, and reports what it cannot`, async () => {
    const { default: spvkit } = await installed(`spvkit/${name}`);
    const entry = write({
      'app/main.js': `export { default as one, code } from './shade.spv';
        export { stages } from './a.vert.spv?flip-y&bind=push=1.0&with=./a.frag.spv';
        export { layout } from './points.spv?lossy';`,
      'app/refused.js': "export { code } from './points.spv';",
      'app/shade.spv': shade, 'app/a.vert.spv': vertex, 'app/a.frag.spv': fragment, 'app/points.spv': points,
    });
    const { code, warnings } = await bundle(entry, spvkit({ samplerBase: 20 }));
    const made = await import(`data:text/javascript,${encodeURIComponent(code)}`);
    assert.deepEqual(made.one, plain(await convert(shade, { samplerBase: 20 })));
    assert.equal(made.code, made.one.code);
    assert.deepEqual(made.stages, (await convertPipeline([vertex, fragment], { samplerBase: 20, flipY: true, bind: { push: '1.0' } })).map(plain));
    assert.match(warnings.join(), /points.spv:0x\w+: warning: .*point size/);
    await assert.rejects(bundle(join(entry, '../refused.js'), spvkit()), { message: /points.spv:0x\w+: error: .*with --lossy/ });
  });
}

test("Vite's server reloads a stage that changes, and shows a refusal", async (t) => {
  const { default: spvkit } = await installed('spvkit/vite');
  const index = write({
    'hot/index.html': '<!doctype html><link rel="icon" href="data:,"><script type="module" src="main.js"></script><pre></pre><code></code>',
    'hot/main.js': `import { convert } from 'spvkit/wgsl';
      import { stages } from './a.vert.spv?with=./a.frag.spv';
      import url from './a.vert.spv?url';
      document.querySelector('pre').textContent = stages[1].code;
      import.meta.hot.accept();
      document.querySelector('code').textContent = (await convert(await (await fetch(url)).arrayBuffer())).code;`,
    'hot/a.vert.spv': readFileSync(join(shaders, 'post.vert.spv')), 'hot/a.frag.spv': readFileSync(join(shaders, 'post.frag.spv')),
  });
  const server = await vite.createServer({ root: join(index, '..'), logLevel: 'silent', plugins: [spvkit()], server: { host: '127.0.0.1', fs: { allow: [project] } } });
  t.after(() => server.close());
  const page = await newPage(t);
  await page.goto((await server.listen()).resolvedUrls.local[0]);
  await page.locator('pre', { hasText: 'VIGNETTE' }).waitFor();
  await page.locator('code', { hasText: '@vertex' }).waitFor();
  await page.evaluate(() => (window.isSamePage = true));
  write({ 'hot/a.frag.spv': shade });
  await page.locator('pre', { hasText: 'albedo' }).waitFor();
  assert.ok(await page.evaluate(() => window.isSamePage));
  await setTimeout(100); // Vite's watcher drops a change within 50 ms of the last one
  write({ 'hot/a.frag.spv': shade.subarray(0, 400) });
  await page.locator('vite-error-overlay .message', { hasText: 'a.frag.spv' }).waitFor();
});

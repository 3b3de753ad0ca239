// The installed package under Node.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { brotliCompressSync, constants } from 'node:zlib';
import { glsl, installed, native, project, read, root, run, shaders, write } from './support.mjs';

const [small, full] = [await installed('spvkit/wgsl'), await installed('spvkit')];
const dist = join(project, 'node_modules/spvkit/dist');
const shade = read('examples/shade.frag.spv');
const pointSize = read('playground/point-size.spvasm').toString();
const [vertex, fragment] = ['vert', 'frag'].map((stage) => readFileSync(join(shaders, `scene.${stage}.spv`)));

/** Writes the modules of the corpus into the project, with the public ones if they are at hand. */
function corpus() {
  const program = `import corpus, pathlib, sys
for row in corpus.manifest():
    if row["path"].endswith(".spv"): pathlib.Path(sys.argv[1], row["path"].replace("/", "-")).write_bytes(corpus.binary(row))`;
  const folder = join(write({ 'corpus/.keep': '' }), '..');
  run('python3', ['-c', program, folder], { cwd: join(root, 'conformance') });
  return readdirSync(folder).filter((name) => name.endsWith('.spv'));
}

test("it gives the command's bytes for the corpus", async (t) => {
  const names = corpus();
  const convertAll = (program, ...args) => spawnSync(program, [...args, 'corpus'], { cwd: project, encoding: 'utf8', maxBuffer: 1 << 28 });
  const expected = (name) => (existsSync(join(project, 'want', name)) ? readFileSync(join(project, 'want', name)) : undefined);
  const [byCommand, byNpx] = [convertAll(native, 'convert', '--layout', '-o', 'want'), convertAll('npx', 'spvkit', 'convert', '--layout', '-o', 'got')];
  assert.equal(byNpx.status, byCommand.status);
  assert.equal(byNpx.stderr, byCommand.stderr);
  run('diff', ['-r', 'want', 'got'], { cwd: project });

  const formats = ['spv', 'spvasm', 'mlir'];
  formats.forEach((to) => convertAll(native, 'convert', '--to', to, '-o', 'want'));
  let translated = 0;
  for (const name of names) {
    const [input, options] = [readFileSync(join(project, 'corpus', name)), { name: `corpus/${name}` }];
    const result = await small.convert(input, options).catch((error) => error);
    assert.equal(result.code, expected(`${name}.wgsl`)?.toString(), name);
    assert.deepEqual(result.layout, result.code && JSON.parse(expected(`${name}.wgsl.json`)), name);
    for (const { text } of result.warnings ?? result.diagnostics) assert.ok(byCommand.stderr.includes(text), text);
    for (const to of formats) {
      const { code } = await full.convert(input, { ...options, to }).catch((error) => error);
      assert.ok(code === undefined ? !expected(`${name}.${to}`) : expected(`${name}.${to}`).equals(Buffer.from(code)), `${name} to ${to}`);
    }
    translated += Boolean(result.code);
  }
  assert.ok(translated > 200);
  t.diagnostic(`${names.length} modules, of which ${translated} are translated`);
});

test('the command works in a pipe, and keeps its inputs', () => {
  const large = readFileSync(write({ 'large.spv': glsl('comp', `#version 450\nlayout(binding = 0) buffer B { float x; };\nvoid main() { ${'x += sin(x);'.repeat(5000)} }`) }));
  assert.equal(run('sh', ['-c', '(sleep 1; cat large.spv) | npx spvkit dis | (sleep 3; cat)'], { cwd: project }), run(native, ['dis'], { input: large }));
  assert.equal(spawnSync('npx', ['spvkit', 'dis', '-o', join(project, 'large.spv'), 'large.spv'], { cwd: project }).status, 2);
  assert.deepEqual(readFileSync(join(project, 'large.spv')), large);
  assert.equal(spawnSync('npx', ['spvkit', 'dis', '--colour'], { cwd: project }).status, 2);
});

test('each option is the flag of that name', async () => {
  const options = {
    flipY: true, minify: true, lossy: false, entry: 'main', pushConstants: 'uniform', samplerBase: 40, dynamicOffset: ['0.0', 'push'], unfilterable: '0.1',
    bind: { push: '2.0' }, group: { 0: 1 }, spec: { 3: -0 }, sampler: { '0.2': { filter: 'linear', addressU: 'border', maxLod: 0 } }, werror: undefined,
  };
  const flags = '--flip-y --minify --sampler-base 40 --dynamic-offset 0.0 --dynamic-offset push --unfilterable 0.1 --bind push=2.0 --group 0=1 --sampler 0.2=filter:linear,address-u:border,max-lod:0';
  run(native, ['convert', '--pipeline', '--layout', ...flags.split(' '), '-o', join(project, 'pair/'), 'scene.vert.spv', 'scene.frag.spv'], { cwd: shaders });
  for (const { convertPipeline } of [small, full]) {
    const results = await convertPipeline([vertex, { input: fragment, name: 'sky', entry: 'main' }], options);
    assert.deepEqual(results, ['vert', 'frag'].map((stage) => join(project, `pair/scene.${stage}.spv.wgsl`))
      .map((path) => ({ code: readFileSync(path, 'utf8'), layout: JSON.parse(readFileSync(`${path}.json`)), warnings: [] })));
  }

  const declared = readFileSync(join(dist, 'options.d.ts'), 'utf8');
  const help = run(native, ['convert', '--help']).split('WGSL\n').at(-1);
  const ofFiles = ['layout', 'pipeline', 'bindings'];
  for (const [, flag] of help.matchAll(/^ +--([\w-]+)/gm)) {
    assert.ok(ofFiles.includes(flag) || declared.includes(` ${flag.replace(/-(.)/g, (_, letter) => letter.toUpperCase())}?:`), `no type has --${flag}`);
  }
});

test('an error tells its kind and its places, and the next call works', async () => {
  const binary = (await full.convert(pointSize, { to: 'spv' })).code;
  await assert.rejects(small.convert(binary), (error) => error instanceof full.SpvkitError && error.kind === 'unsupported' && error.diagnostics[0].offset > 0);
  await assert.rejects(full.convert(pointSize, { name: 'a' }), ({ diagnostics: [{ file, line, sourceLine }] }) => file === 'a' && line === 12 && /OpVariable/.test(sourceLine));
  assert.equal((await small.convert(binary, { lossy: true })).warnings[0].severity, 'warning');
  await assert.rejects(small.convert(binary, { lossy: true, werror: true }), { kind: 'unsupported' });
  await assert.rejects(small.convert(pointSize), { kind: 'unsupported', message: /import spvkit for the rest/ });
  await assert.rejects(small.convert(new Uint8Array(2 << 20), { maxInput: 1 }), { kind: 'limit' });
  await assert.rejects(small.convertPipeline([fragment, fragment]), { message: /one fragment stage/ });
  await assert.rejects(small.convert(shade, { flipX: true }), { name: 'TypeError', message: /no option "flip-x"/ });
  await assert.rejects(small.convert(shade, { sampler: { '0.0': { border: 'red' } } }), { name: 'TypeError', message: /not "red"/ });
  await assert.rejects(small.convert(undefined), TypeError);
  assert.match((await small.convert(shade, { readWrite: '3.3' })).warnings[0].message, /no input has the resource 3.3/);

  const { code } = await small.convert(shade);
  for (let at = 20; at < shade.length; at += 7) {
    const outcomes = await Promise.allSettled([shade.subarray(0, at), shade.with(at, shade[at] ^ 0x55), shade].map((input) => small.convert(input)));
    assert.deepEqual([outcomes[0].reason?.kind, outcomes[2].value.code], ['invalid', code]);
    assert.ok([undefined, 'invalid', 'unsupported'].includes(outcomes[1].reason?.kind));
  }
});

test('it verifies, reflects and disassembles', async () => {
  assert.deepEqual(await full.verify(shade), { warnings: [] });
  await assert.rejects(full.verify(pointSize, { targetEnv: 'webgpu' }), { kind: 'unsupported' });
  assert.deepEqual(await full.reflect(shade), JSON.parse(run(native, ['reflect', '--json'], { input: shade })));
  assert.equal(await full.disassemble(shade), run(native, ['dis'], { input: shade }));
  await assert.rejects(full.disassemble(shade.subarray(0, 30)), { kind: 'invalid' });
});

test('a deep chain of calls is translated or refused, and leaves the module sound', async () => {
  const chain = Array.from({ length: 12_000 }, (_, i) => `%f${i} = OpFunction %void None %fn %b${i} = OpLabel %c${i} = OpFunctionCall %void %f${i + 1} OpReturn OpFunctionEnd`);
  const text = `OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %f0 "main" OpExecutionMode %f0 LocalSize 1 1 1
    %void = OpTypeVoid %fn = OpTypeFunction %void ${chain.join('\n')} %f12000 = OpFunction %void None %fn %last = OpLabel OpReturn OpFunctionEnd`;
  const binary = run(native, ['as', '-o', '-'], { input: Buffer.from(text), encoding: 'buffer' });
  await small.convert(binary).then(({ code }) => assert.match(code, /@compute/), ({ kind }) => assert.equal(kind, 'limit'));
  assert.match((await small.convert(shade)).code, /@fragment/);
});

test('it lets Node exit, also from a worker and from CommonJS, and its memory does not grow', () => {
  const kernel = write({ 'kernel.spv': glsl('comp', '#version 450\nlayout(binding = 0) buffer B { float x; };\nvoid main() { x *= 2.0; }') });
  const program = write({ 'calls.cjs': `
    const { Worker, isMainThread } = require('node:worker_threads');
    const instantiate = WebAssembly.instantiate, memories = [];
    WebAssembly.instantiate = (...args) => instantiate(...args).then((instance) => (memories.push(instance.exports.memory), instance));
    if (isMainThread) new Worker(__filename);
    else (async () => {
      const { convert } = require('spvkit/wgsl'), input = require('node:fs').readFileSync(${JSON.stringify(kernel)}), sizes = [];
      for (let i = 1; i <= 14000; i++) {
        await convert(i % 10 ? input : input.subarray(0, 99)).catch(() => {});
        if (i % 10000 === 4000) sizes.push(memories[0].buffer.byteLength);
      }
      console.log(JSON.stringify([memories.length, ...sizes]));
    })();` });
  const [instances, before, after] = JSON.parse(run(process.execPath, [program], { timeout: 600_000 }));
  assert.equal(instances, 1);
  assert.ok(after <= before + (1 << 20), `it has grown from ${before} to ${after} bytes`);
});

test('it installs without a script, and has types', () => {
  const lock = JSON.parse(readFileSync(join(project, 'package-lock.json')));
  assert.deepEqual(Object.entries(lock.packages).filter(([, { hasInstallScript }]) => hasInstallScript), []);
  const source = write({ 'typed.ts': `/// <reference types="spvkit/client" />
    import { convert, reflect } from 'spvkit';
    import { SpvkitError, convertPipeline } from 'spvkit/wgsl';
    import { deviceDescriptor } from 'spvkit/webgpu';
    import shader from './a.spv';
    const bytes: Uint8Array = (await convert('', { to: 'spv' })).code;
    const descriptor: GPUDeviceDescriptor = deviceDescriptor([shader, ...(await convertPipeline([bytes], { sampler: { '0.1': { filter: 'linear' } } }))]);
    console.log(descriptor, (await reflect(bytes)).entryPoints[0].samplerPairs, SpvkitError);
    // @ts-expect-error: there is no such filter
    await convert(bytes, { sampler: { '0.1': { filter: 'cubic' } } });` });
  run(process.execPath, [join(root, 'node_modules/typescript/bin/tsc'), '--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022', source], { cwd: project });
});

test('spvkit/wgsl is at most 1.5 MB after brotli', (t) => {
  const files = ['wgsl.wasm', 'wgsl.js', 'core.js', 'errors.js', 'options.js', 'translate.js', 'wasi.js'];
  const size = files.reduce((sum, name) => sum + brotliCompressSync(readFileSync(join(dist, name)), { params: { [constants.BROTLI_PARAM_LGWIN]: 22 } }).length, 0);
  t.diagnostic(`${size} bytes`);
  assert.ok(size <= 1_500_000, `it has ${size} bytes`);
});

// What the tests share: the packed package, installed in an empty folder; the native command; and Chromium.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { delimiter, dirname, extname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

export const root = join(import.meta.dirname, '../..');
export const run = (program, args, options) => execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 28, ...options });
export const read = (path) => readFileSync(join(root, path));
export const shaders = join(root, 'examples/renderer/shaders');

export const project = mkdtempSync(join(tmpdir(), 'spvkit-npm-'));
process.on('exit', () => rmSync(project, { recursive: true, force: true }));

/** Writes files into the project, and returns the path of the first. */
export function write(files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(project, name)), { recursive: true });
    writeFileSync(join(project, name), content);
  }
  return join(project, Object.keys(files)[0]);
}

const archive = run('npm', ['pack', './npm', '--pack-destination', project], { cwd: root }).trim().split('\n').at(-1);
write({ 'package.json': '{"type": "module"}' });
run('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', `./${archive}`], { cwd: project });
export const installed = (name) => import(pathToFileURL(createRequire(join(project, 'package.json')).resolve(name)));

export const native = join(project, 'native');
run('go', ['build', '-o', native, './cmd/spvkit'], { cwd: root });
export const tools = dirname(run(join(root, 'conformance/tools/setup')).trim());

/** Compiles GLSL for a stage. */
export function glsl(stage, source) {
  const path = write({ [`glsl/shader.${stage}`]: source });
  run(join(tools, 'bin/glslang'), ['-V', '--target-env', 'vulkan1.1', path, '-o', `${path}.spv`]);
  return readFileSync(`${path}.spv`);
}

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.wasm': 'application/wasm' };

/** Serves a folder for the length of a test, and returns its address. */
export async function serve(t, folder) {
  const server = createServer((request, response) => {
    const path = join(folder, new URL(request.url, 'http://host').pathname.replace(/\/$/, '/index.html'));
    if (!existsSync(path) || !statSync(path).isFile()) return response.writeHead(404).end();
    response.writeHead(200, { 'content-type': TYPES[extname(path)] ?? 'application/octet-stream' }).end(readFileSync(path));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Opens a page, with WebGPU on SwiftShader. An error in it that nothing catches fails the test. */
export async function newPage(t, options = {}) {
  const browser = await chromium.launch({
    executablePath: process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium')).find(existsSync),
    args: ['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader', '--enable-features=Vulkan', '--use-vulkan=swiftshader', '--use-angle=swiftshader',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  const page = await (await browser.newContext(options)).newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error)).setDefaultTimeout(120_000);
  t.after(async () => {
    await browser.close();
    if (errors.length) throw errors[0];
  });
  return page;
}

/** Opens an empty page of the project, from which the package is at /node_modules/spvkit/dist. */
export async function emptyPage(t) {
  const page = await newPage(t);
  write({ 'index.html': '<!doctype html><link rel="icon" href="data:,">' });
  await page.goto(await serve(t, project));
  return page;
}

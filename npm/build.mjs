// Builds the package into dist/: the two WebAssembly modules with Go, and the rest with TypeScript.
import { execFileSync, execSync } from 'node:child_process';
import { chmodSync, copyFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const here = import.meta.dirname;
const root = join(here, '..');
const compiler = join(root, 'node_modules/typescript/bin/tsc');
const { version } = JSON.parse(readFileSync(join(here, 'package.json'), 'utf8'));
// Standard output is that of `npm pack`, which prints the archive's name there.
const quietly = { cwd: root, stdio: ['ignore', 2, 2] };

function buildModule(name, ...flags) {
  const linker = `-ldflags=-s -w -X github.com/spvkit/spvkit/internal/cli.release=v${version}`;
  const args = ['build', '-buildmode=c-shared', '-trimpath', linker, ...flags, '-o', join(here, 'dist', name), './internal/wasm'];
  execFileSync('go', args, { ...quietly, env: { ...process.env, GOOS: 'wasip1', GOARCH: 'wasm' } });
}

if (!existsSync(compiler)) execSync('npm ci --ignore-scripts --include=dev --dry-run=false --no-audit --no-fund', quietly);
rmSync(join(here, 'dist'), { recursive: true, force: true });
execFileSync(process.execPath, [compiler, '-p', here], quietly);
chmodSync(join(here, 'dist/cli.js'), 0o755);
buildModule('spvkit.wasm');
buildModule('wgsl.wasm', '-tags=wgslonly', '-gcflags=all=-l'); // inlining would add a quarter to the download
copyFileSync(join(root, 'LICENSE'), join(here, 'LICENSE'));

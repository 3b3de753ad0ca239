// A headless Chromium that answers one request at a time, like a Child, from a page served on 127.0.0.1.
import { spawn } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { ChildFailure } from './child.mjs';

const PAGE = '<!doctype html><script type="module" src="page.mjs"></script>';
const FLAGS = [
  '--headless', '--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader', '--enable-features=Vulkan',
  '--use-vulkan=swiftshader', '--use-angle=swiftshader',
  // It has no business on the network.
  '--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic',
  '--disable-extensions', '--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  // It ends when this pipe closes, so it cannot outlive gpu-compare.
  '--remote-debugging-pipe',
  ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
];

export class Browser {
  #session;
  #pending;

  #start() {
    const session = { profile: mkdtempSync(join(tmpdir(), 'gpu-compare-')) };
    session.server = createServer((request, response) => this.#serve(session, request, response).catch(() => response.destroy()));
    session.server.listen(0, '127.0.0.1', () => {
      const { VK_ICD_FILENAMES, ...env } = process.env;
      const args = [...FLAGS, `--user-data-dir=${session.profile}`, `http://127.0.0.1:${session.server.address().port}/`];
      const ended = (reason) => session === this.#session && this.#fail(reason);
      session.process = spawn('chromium', args, {
        env: { ...env, TMPDIR: session.profile }, detached: true, stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
      }).on('error', (error) => ended(error.message)).on('exit', (code, signal) => ended(`ended with ${signal ?? code}`));
    });
    return session;
  }

  async #serve(session, request, response) {
    if (request.url === '/next') {
      const reply = await buffer(request);
      if (session !== this.#session) return;
      session.waiting = response;
      reply.length ? this.#settle()?.resolve(reply) : this.#send();
    } else if (/^\/[\w-]+\.mjs$/.test(request.url) && existsSync(new URL(`.${request.url}`, import.meta.url))) {
      response.writeHead(200, { 'content-type': 'text/javascript' }).end(readFileSync(new URL(`.${request.url}`, import.meta.url)));
    } else {
      response.writeHead(request.url === '/' ? 200 : 404, { 'content-type': 'text/html' }).end(PAGE);
    }
  }

  #send() {
    this.#session.waiting?.end(this.#pending.bytes);
    this.#session.waiting = undefined;
  }

  #settle() {
    const pending = this.#pending;
    clearTimeout(pending?.timer);
    this.#pending = undefined;
    return pending;
  }

  #fail(reason, hung) {
    const { process: chromium, server, profile } = this.#session ?? {};
    this.#session = undefined;
    try {
      if (chromium?.pid) process.kill(-chromium.pid, 'SIGKILL');
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
    server?.close().closeAllConnections();
    if (profile) rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
    this.#settle()?.reject(new ChildFailure(reason, hung));
  }

  get running() {
    return Boolean(this.#session);
  }

  request(bytes, seconds) {
    this.#session ??= this.#start();
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => this.#fail(`did not finish in ${seconds} s`, true), seconds * 1000);
      this.#pending = { resolve, reject, timer, bytes };
      this.#send();
    });
  }

  stop() {
    this.#fail('was stopped');
  }
}

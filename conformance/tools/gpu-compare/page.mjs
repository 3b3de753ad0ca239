// Runs webgpu-run.mjs in the page that browser.mjs serves. Each post delivers a reply and gets the next request.
import { decode, encode } from './message.mjs';
import { answer } from './webgpu-run.mjs';

const host = { gpu: navigator.gpu, driver: 'swiftshader', architecture: 'swiftshader', wait: (promise) => promise };
for (let body; ;) {
  const response = await fetch('next', { method: 'POST', body });
  body = encode(await answer(host, decode(new Uint8Array(await response.arrayBuffer()))));
}

// dawn-page < JOB.json   Runs a web page's script on Dawn, and writes the bytes of its canvas.
//
// A job is { script, width, height, given }. The script may await, and finds `navigator.gpu`, a `fetch` that
// reads from the working directory, the `context` of a canvas, and the values in `given`. There each
// list of numbers becomes a Float32Array. The width must be a multiple of 64.
import { readFileSync } from 'node:fs';
import { create, globals } from 'webgpu';

Object.assign(globalThis, globals);
// Kept in a global: Dawn crashes if it is collected while a device lives.
globalThis.gpu = create(['backend=vulkan']);
const asFloats = (key, value) => (Array.isArray(value) && typeof value[0] === 'number' ? Float32Array.from(value) : value);
const { script, width, height, given } = JSON.parse(readFileSync(0, 'utf8'), asFloats);

let device, canvas;
const context = {
  configure(configuration) {
    ({ device } = configuration);
    device.pushErrorScope('validation'); // an earlier error shows here too, as an invalid object
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
    canvas = device.createTexture({ size: [width, height], format: configuration.format, usage });
  },
  getCurrentTexture: () => canvas,
};
const scope = { navigator: { gpu }, fetch: async (path) => new Response(readFileSync(path)), context, ...given };
const AsyncFunction = (async () => {}).constructor;
await new AsyncFunction(...Object.keys(scope), script)(...Object.values(scope));

const buffer = device.createBuffer({ size: 4 * width * height, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
const encoder = device.createCommandEncoder();
encoder.copyTextureToBuffer({ texture: canvas }, { buffer, bytesPerRow: 4 * width }, [width, height]);
device.queue.submit([encoder.finish()]);
const error = await device.popErrorScope();
if (error) {
  console.error(`Error: ${error.message}`);
  process.exit(1);
}
await buffer.mapAsync(GPUMapMode.READ);
process.stdout.write(new Uint8Array(buffer.getMappedRange()).slice(), () => process.exit());

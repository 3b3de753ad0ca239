// node chain.mjs FOLDER   Runs the four translated kernels in FOLDER on tensors in one buffer, and checks the result on the CPU.
import { readFileSync } from 'node:fs';
import { create, globals } from 'webgpu';

Object.assign(globalThis, globals);
globalThis.gpu = create([]); // navigator.gpu in a browser

const read = (name) => readFileSync(`${process.argv[2]}/${name}`, 'utf8');
const [dequantize, multiply, normalize, softmax] = ['dequantize', 'multiply', 'normalize', 'softmax']
  .map((name) => ({ code: read(`${name}.wgsl`), layout: JSON.parse(read(`${name}.wgsl.json`)) }));
const requiredFeatures = [dequantize, multiply, normalize, softmax].flatMap(({ layout }) => layout.requiredFeatures);
const device = await (await gpu.requestAdapter()).requestDevice({ requiredFeatures });

// The data. A block is a half, here 1/16 to 1/2, and 16 bytes of two weights each.
const [ROWS, DEPTH, TOKENS] = [80, 96, 16];
const blockCount = ROWS * DEPTH / 32;
const blockBytes = Uint8Array.from({ length: 18 * blockCount }, (_, i) => [0, (11 + i % 7 % 4) << 2][i % 18] ?? Math.imul(i, 0x9e3779b1) >>> 24);
const inputValues = Float32Array.from({ length: TOKENS * DEPTH }, (_, i) => Math.sin(i));

// Each tensor is a range of the one buffer. Its size must be a multiple of 4.
let end = 0;
function tensor(bytes) {
  const range = { offset: end, size: Math.ceil(bytes / 4) * 4 };
  end += Math.ceil(bytes / 256) * 256;
  return range;
}
const [blocks, weights, inputs, scores] = [blockBytes.length, 2 * ROWS * DEPTH, inputValues.byteLength, 4 * TOKENS * ROWS].map(tensor);
const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
const arena = device.createBuffer({ size: end, usage: STORAGE | COPY_SRC | COPY_DST });
device.queue.writeBuffer(arena, blocks.offset, blockBytes);
device.queue.writeBuffer(arena, inputs.offset, inputValues);

// `tensors` is by Vulkan's binding. The layout file says which of them the WGSL has, and where.
function dispatch(pass, { code, layout }, tensors, pushConstants, ...workgroups) {
  const push = device.createBuffer({ size: 16, usage: UNIFORM | COPY_DST });
  device.queue.writeBuffer(push, 0, Uint32Array.from(pushConstants));
  const groups = Array.from({ length: layout.bindings.at(-1).group + 1 }, (_, group) => layout.bindings.filter((entry) => entry.group === group));
  const bindGroupLayouts = groups.map((entries) => device.createBindGroupLayout({ entries }));
  pass.setPipeline(device.createComputePipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts }),
    compute: { module: device.createShaderModule({ code }) },
  }));
  groups.forEach((entries, group) => pass.setBindGroup(group, device.createBindGroup({
    layout: bindGroupLayouts[group],
    entries: entries.map(({ binding, source }) =>
      ({ binding, resource: source.pushConstants ? { buffer: push } : { buffer: arena, ...tensors[source.binding] } })),
  })));
  pass.dispatchWorkgroups(...workgroups);
}

device.pushErrorScope('validation');
const encoder = device.createCommandEncoder();
const pass = encoder.beginComputePass();
dispatch(pass, dequantize, [blocks, weights], [blockCount], Math.ceil(blockCount / 4));
dispatch(pass, multiply, [weights, inputs, scores], [ROWS, DEPTH], ROWS / 16, TOKENS / 16);
dispatch(pass, normalize, [scores, scores], [ROWS], TOKENS);
dispatch(pass, softmax, [scores, scores], [ROWS], TOKENS);
pass.end();
const readable = device.createBuffer({ size: scores.size, usage: COPY_DST | MAP_READ });
encoder.copyBufferToBuffer(arena, scores.offset, readable, 0, scores.size);
device.queue.submit([encoder.finish()]);
const invalid = await device.popErrorScope();
if (invalid) throw new Error(invalid.message);
await readable.mapAsync(GPUMapMode.READ);
const computed = new Float32Array(readable.getMappedRange());

// The same on the CPU.
const range = (length) => Array.from({ length }, (_, i) => i);
const sum = (values) => values.reduce((a, b) => a + b);
function weight(i) {
  const block = blockBytes.subarray(18 * (i >> 5));
  return 2 ** ((block[1] >> 2) - 15) * ((block[2 + i % 16] >> (i % 32 < 16 ? 0 : 4) & 15) - 8);
}
const expected = range(TOKENS).flatMap((token) => {
  const products = range(ROWS).map((row) => sum(range(DEPTH).map((k) => weight(row * DEPTH + k) * inputValues[token * DEPTH + k])));
  const size = Math.sqrt(sum(products.map((x) => x * x)) / ROWS + 1e-6);
  const powers = products.map((x) => Math.exp(x / size));
  return powers.map((x) => x / sum(powers));
});
const error = Math.max(...expected.map((x, i) => Math.abs(computed[i] / x - 1)));
console.log(`${expected.length} probabilities, with a relative error of at most ${error.toExponential(1)}`);
process.exit(error < 1e-4 ? 0 : 1);

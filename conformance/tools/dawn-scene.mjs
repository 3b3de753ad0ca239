// dawn-scene < JOB.json   Runs translated shaders on Dawn, and prints the floats that result as JSON.
//
// A stage is { code, layout }: the WGSL and its layout file. A job is one of
//   { scene: 'compute', stage, workgroups, buffers }   buffers by Vulkan binding; prints the last
//   { scene: 'draw', script, vertex, fragment, uniform, push, texel }   prints the one pixel
// where `script` is JavaScript that defines groupLayout(device, group, stages), as docs/porting.md does.
import { readFileSync } from 'node:fs';
import { create, globals } from 'webgpu';

Object.assign(globalThis, globals);
const gpu = create(['backend=vulkan']);
const device = await (await gpu.requestAdapter()).requestDevice();
const { COPY_SRC, COPY_DST, UNIFORM, STORAGE, VERTEX, MAP_READ } = GPUBufferUsage;

function bufferOf(floats) {
  const buffer = device.createBuffer({ size: 4 * floats.length, usage: COPY_SRC | COPY_DST | UNIFORM | STORAGE | VERTEX });
  device.queue.writeBuffer(buffer, 0, Float32Array.from(floats));
  return buffer;
}

function textureOf(format, usage) {
  return device.createTexture({ size: [1, 1], format, usage: usage | GPUTextureUsage.COPY_SRC | GPUTextureUsage.COPY_DST });
}

function bind(pass, pipeline, bindings, resourceFor) {
  for (let group = 0; group <= Math.max(...bindings.map((entry) => entry.group)); group++) {
    const entries = new Map(bindings.filter((entry) => entry.group === group)
      .map((entry) => [entry.binding, { binding: entry.binding, resource: resourceFor(entry) }]));
    pass.setBindGroup(group, device.createBindGroup({ layout: pipeline.getBindGroupLayout(group), entries: [...entries.values()] }));
  }
}

function compute(encoder, { stage: { code, layout }, workgroups, buffers }) {
  const bindGroupLayouts = [device.createBindGroupLayout({ entries: layout.bindings })];
  const pipeline = device.createComputePipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts }),
    compute: { module: device.createShaderModule({ code }), entryPoint: layout.entryPoints[0].name },
  });
  const made = buffers.map(bufferOf);
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  bind(pass, pipeline, layout.bindings, ({ source }) => ({ buffer: made[source.binding] }));
  pass.dispatchWorkgroups(workgroups);
  pass.end();
  return made.at(-1);
}

function draw(encoder, { script, vertex, fragment, uniform, push, texel }) {
  const buffers = [{ arrayStride: 8, attributes: [{ shaderLocation: 0, offset: 0, format: 'float32x2' }] }];
  const groupLayout = new Function(`${script}\nreturn groupLayout;`)();
  const stage = ({ code, layout }) => ({ module: device.createShaderModule({ code }), entryPoint: layout.entryPoints[0].name });
  const bindings = [...vertex.layout.bindings, ...fragment.layout.bindings];
  const length = Math.max(...bindings.map((entry) => entry.group)) + 1;
  const bindGroupLayouts = Array.from({ length }, (_, group) => groupLayout(device, group, [vertex, fragment]).layout);
  const pipeline = device.createRenderPipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts }),
    vertex: { ...stage(vertex), buffers },
    fragment: { ...stage(fragment), targets: [{ format: 'rgba32float' }] },
  });

  const image = textureOf('rgba8unorm', GPUTextureUsage.TEXTURE_BINDING);
  device.queue.writeTexture({ texture: image }, Uint8Array.from(texel), {}, [1, 1]);
  const target = textureOf('rgba32float', GPUTextureUsage.RENDER_ATTACHMENT);
  const pass = encoder.beginRenderPass({ colorAttachments: [{ view: target.createView(), loadOp: 'clear', storeOp: 'store' }] });
  pass.setPipeline(pipeline);
  bind(pass, pipeline, bindings, (entry) => {
    if (entry.buffer) return { buffer: bufferOf(entry.source.pushConstants ? push : uniform) };
    return entry.texture ? image.createView() : device.createSampler();
  });
  pass.setVertexBuffer(0, bufferOf([0, 0, 1, 0, 0, 1]));
  pass.draw(3);
  pass.end();
  const pixel = bufferOf([0, 0, 0, 0]);
  encoder.copyTextureToBuffer({ texture: target }, { buffer: pixel }, [1, 1]);
  return pixel;
}

const job = JSON.parse(readFileSync(0, 'utf8'));
device.pushErrorScope('validation');
const encoder = device.createCommandEncoder();
const result = { compute, draw }[job.scene](encoder, job);
const readable = device.createBuffer({ size: result.size, usage: COPY_DST | MAP_READ });
encoder.copyBufferToBuffer(result, 0, readable, 0, result.size);
device.queue.submit([encoder.finish()]);
const error = await device.popErrorScope();
if (error) {
  console.error(error.message);
  process.exit(1);
}
await readable.mapAsync(GPUMapMode.READ);
process.stdout.write(JSON.stringify([...new Float32Array(readable.getMappedRange())]), () => process.exit());

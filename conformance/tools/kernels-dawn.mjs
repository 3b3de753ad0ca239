// kernels-dawn < JOB.json   Runs translated compute kernels on Dawn, on a device with what their layout files require.
//
// ../kernels/job_test.go writes the job, and reads the reply: each buffer as the first run leaves it,
// and the nanoseconds of each further run.
import { readFileSync } from 'node:fs';
import { create, globals } from 'webgpu';

Object.assign(globalThis, globals);
const { COPY_SRC, COPY_DST, UNIFORM, STORAGE, MAP_READ } = GPUBufferUsage;
const job = JSON.parse(readFileSync(0, 'utf8'));
const layouts = job.dispatches.map(({ layout }) => layout);

// Kept in a global: Dawn crashes if it is collected while a device lives.
globalThis.gpu = create(['backend=vulkan']);
const requiredLimits = {};
for (const [name, value] of layouts.flatMap((layout) => Object.entries(layout.requiredLimits))) {
  requiredLimits[name] = Math.max(value, requiredLimits[name] ?? 0);
}
const requiredFeatures = [...new Set(layouts.flatMap((layout) => layout.requiredFeatures))];
const device = await (await gpu.requestAdapter()).requestDevice({ requiredFeatures, requiredLimits });

function bufferOf(bytes, size = bytes.length) {
  const buffer = device.createBuffer({ size, usage: COPY_SRC | COPY_DST | UNIFORM | STORAGE });
  device.queue.writeBuffer(buffer, 0, bytes);
  return buffer;
}

// Returns what records one dispatch. Everything that it binds is in group 0, but for push constants.
function prepare({ code, layout, bindings, push, workgroups }, buffers) {
  const groups = Array.from({ length: layout.bindings.at(-1).group + 1 }, (_, group) => layout.bindings.filter((entry) => entry.group === group));
  const bindGroupLayouts = groups.map((entries) => device.createBindGroupLayout({ entries }));
  const pipeline = device.createComputePipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts }),
    compute: { module: device.createShaderModule({ code }) },
  });
  const bufferFor = (source) => (source.pushConstants ? bufferOf(Buffer.from(push, 'base64'), 1024) : buffers[bindings[source.binding]]);
  const bindGroups = groups.map((entries, group) => device.createBindGroup({
    layout: bindGroupLayouts[group],
    entries: entries.map(({ binding, source }) => ({ binding, resource: { buffer: bufferFor(source) } })),
  }));
  return (pass) => {
    pass.setPipeline(pipeline);
    bindGroups.forEach((bindGroup, group) => pass.setBindGroup(group, bindGroup));
    pass.dispatchWorkgroups(...workgroups);
  };
}

async function run(dispatches) {
  const start = process.hrtime.bigint();
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  for (const record of dispatches) record(pass);
  pass.end();
  device.queue.submit([encoder.finish()]);
  // Dawn polls without pause while a promise is open, which would take a core from the driver.
  const pause = setInterval(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1), 1);
  await device.queue.onSubmittedWorkDone();
  clearInterval(pause);
  return Number(process.hrtime.bigint() - start);
}

async function read(buffer) {
  const readable = device.createBuffer({ size: buffer.size, usage: COPY_DST | MAP_READ });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, readable, 0, buffer.size);
  device.queue.submit([encoder.finish()]);
  await readable.mapAsync(GPUMapMode.READ);
  return Buffer.from(readable.getMappedRange()).toString('base64');
}

device.pushErrorScope('validation');
const buffers = job.buffers.map((text) => bufferOf(Buffer.from(text, 'base64')));
const dispatches = job.dispatches.map((dispatch) => prepare(dispatch, buffers));
await run(dispatches);
const error = await device.popErrorScope();
if (error) {
  console.error(error.message);
  process.exit(1);
}
const reply = { buffers: await Promise.all(buffers.map(read)), times: [] };
while (reply.times.length < job.timedRuns) reply.times.push(await run(dispatches));
// Dawn keeps the event loop alive.
process.stdout.write(JSON.stringify(reply), () => process.exit());

// spvkit/webgpu in Chromium. The renderer's test covers textures, samplers and indexed draws.
import assert from 'node:assert/strict';
import test from 'node:test';
import { emptyPage, glsl, installed } from './support.mjs';

const { convert, convertPipeline } = await installed('spvkit/wgsl');
const compiled = (stage, source) => glsl(stage, `#version 460\n${source}`);
const kernel = (source, options) => convert(compiled('comp', source), options);
const OUT = 'layout(binding = 0) buffer Out { float results[]; };\n';

/** Runs in the page: gives `body` the helper, a device and a buffer for results, and returns the first of those. */
async function inPage([body, shaders, count]) {
  const helper = await import('/node_modules/spvkit/dist/webgpu/index.js');
  const device = await (await navigator.gpu.requestAdapter()).requestDevice(helper.deviceDescriptor(shaders));
  const commands = new helper.Commands(device);
  const [out, back] = ['STORAGE', 'MAP_READ'].map((usage) =>
    device.createBuffer({ size: 4096, usage: GPUBufferUsage[usage] | GPUBufferUsage.COPY_DST | (usage === 'STORAGE' && GPUBufferUsage.COPY_SRC) }));
  const texture = (format, usages, more) => device.createTexture({ size: [4, 4], format, usage: usages.reduce((all, name) => all | GPUTextureUsage[name], 0), ...more });
  const attachment = (image, clearValue) => ({ view: image.createView(), loadOp: 'clear', storeOp: 'store', clearValue });
  device.pushErrorScope('validation');
  await (0, eval)(`(${body})`)({ ...helper, device, commands, out, texture, attachment }, ...shaders);
  commands.encoder.copyBufferToBuffer(out, 0, back, 0, 4096);
  commands.submit();
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  await back.mapAsync(GPUMapMode.READ);
  return [...new Float32Array(back.getMappedRange(), 0, count)];
}

test('spvkit/webgpu', async (t) => {
  const page = await emptyPage(t);
  const results = (shaders, count, body) => page.evaluate(inPage, [String(body), shaders, count]);
  const pushing = `${OUT}layout(push_constant) uniform P { uint at; float value; }; layout(constant_id = 7) const bool DOUBLE = false;
    void main() { results[at] += DOUBLE ? 2 * value : value; }`;

  for (const pushConstants of ['uniform', 'immediate']) {
    await t.test(`each dispatch has its own push constants (${pushConstants}), over several submissions`, async () => {
      assert.deepEqual(await results([await kernel(pushing, { pushConstants })], 600, async ({ createComputePipeline, device, commands, out }, shader) => {
        const bindings = (await createComputePipeline(device, { shader, constants: { 7: true, 8: 1 } })).bind({ '0.0': out, '3.3': out });
        for (let i = 0; i < 600; i++) {
          commands.dispatch(bindings, [1], { pushConstants: Uint32Array.of(i, new Uint32Array(Float32Array.of(i).buffer)[0]) });
          if (i === 400) commands.submit();
        }
      }), Array.from({ length: 600 }, (_, i) => 2 * i));
    });
  }

  await t.test('an image with atomics is sampled by the next kernel, beside a texel buffer, an array and a dynamic offset', async () => {
    const count = await kernel('layout(local_size_x = 5) in; layout(binding = 1, r32ui) uniform uimage2D heat; void main() { imageAtomicAdd(heat, ivec2(3, 2), 2u); }');
    const show = await kernel(`${OUT}layout(binding = 2) uniform usampler2D heats[2]; layout(binding = 3) uniform samplerBuffer table;
      void main() { results[0] = textureLod(heats[1], vec2(0.875, 0.625), 0).x + texelFetch(table, 1).y; }`,
    { sampler: { '0.2': {} }, storageFormat: { '0.3': 'rg8unorm' }, dynamicOffset: '0.0' });
    assert.equal((await results([count, show], 65, async ({ createComputePipeline, device, commands, out, texture }, count, show) => {
      const heat = texture('r32uint', ['TEXTURE_BINDING', 'COPY_SRC', 'COPY_DST']);
      const table = device.createBuffer({ size: 4, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST });
      device.queue.writeBuffer(table, 0, Uint8Array.of(0, 0, 0, 255));
      device.queue.writeTexture({ texture: heat, origin: [3, 2] }, Uint32Array.of(100), {}, [1]);
      commands.dispatch((await createComputePipeline(device, { shader: count })).bind({ '0.1': heat }), [2]);
      const resources = { '0.0': { buffer: out, size: 4 }, '0.2': [undefined, heat], '0.3': table };
      commands.dispatch((await createComputePipeline(device, { shader: show })).bind(resources), [1], { dynamicOffsets: { '0.0': 256 } });
    }))[64], 121);
  });

  const corner = 'gl_Position = vec4((gl_VertexIndex - gl_BaseVertex) % 2 * 4 - 1, (gl_VertexIndex - gl_BaseVertex) / 2 * 4 - 1, 0, 1);';
  const vertex = compiled('vert', `layout(location = 0) flat out ivec3 bases; void main() { ${corner} bases = ivec3(gl_BaseVertex, gl_BaseInstance, gl_DrawID); }`);
  const fragment = compiled('frag', `${OUT}layout(binding = 1) uniform sampler2DMSArray eyes; layout(location = 0) flat in ivec3 bases; layout(location = 0) out vec4 color;
    void main() { if (gl_SampleID == 1) results[bases.z] = bases.x * 100 + bases.y * 10 + texelFetch(eyes, ivec3(0, 0, 1), 0).r + gl_SamplePosition.x; }`);
  const pair = await convertPipeline([vertex, fragment], { flipY: true });

  await t.test('a draw gets its parameters, the number of samples, and the layers of a multisampled array', async () => {
    assert.deepEqual(await results(pair, 2, async ({ createRenderPipeline, device, commands, out, texture, attachment }, vertex, fragment) => {
      const [left, right, target] = [0, 1, 2].map(() => texture('rgba8unorm', ['TEXTURE_BINDING', 'RENDER_ATTACHMENT'], { sampleCount: 4 }));
      const pipeline = await createRenderPipeline(device, { yAxis: 'down', vertex: { shader: vertex }, fragment: { shader: fragment, targets: [{ format: 'rgba8unorm' }] }, multisample: { count: 4 } });
      const bindings = pipeline.bind({ '0.0': out, '0.1': { layers: [left, right] } });
      commands.render({ colorAttachments: [attachment(right, [1, 0, 0, 0])] }, () => {});
      commands.render({ colorAttachments: [attachment(target)] }, (pass) => {
        pass.draw(bindings, { vertexCount: 3, firstVertex: 6, firstInstance: 2 });
        pass.draw(bindings, { vertexCount: 3, firstVertex: 3, drawIndex: 1 });
      });
    }), [621.875, 301.875]);
  });

  await t.test('a sampler gets its twins', async () => {
    const shader = await kernel(`${OUT}layout(binding = 1) uniform texture2D color; layout(binding = 2) uniform texture2D depth; layout(binding = 3) uniform samplerShadow s;
      void main() {
        results[0] = textureLod(sampler2D(color, s), vec2(0.25, 0.125), 0).r;
        results[1] = textureGather(sampler2D(depth, s), vec2(0.5)).x + textureLod(sampler2DShadow(depth, s), vec3(0.5, 0.5, 0.125), 0);
      }`);
    assert.deepEqual(await results([shader], 2, async ({ createComputePipeline, device, commands, out, texture }, shader) => {
      const [color, depth] = [texture('r16float', ['TEXTURE_BINDING', 'COPY_DST']), texture('depth32float', ['TEXTURE_BINDING', 'RENDER_ATTACHMENT'])];
      device.queue.writeTexture({ texture: color }, Uint16Array.of(0x3c00), {}, [1]);
      commands.render({ colorAttachments: [], depthStencilAttachment: { view: depth.createView(), depthClearValue: 0.25, depthLoadOp: 'clear', depthStoreOp: 'store' } }, () => {});
      const sampler = { magFilter: 'linear', minFilter: 'linear', compare: 'less' };
      commands.dispatch((await createComputePipeline(device, { shader })).bind({ '0.0': out, '0.1': color, '0.2': depth.createView(), '0.3': { sampler } }), [1]);
    }), [0.5, 1.25]);
  });

  await t.test('a mistake is named', async () => {
    const draw = (yAxis) => `({ createRenderPipeline, device }, vertex, fragment) =>
      createRenderPipeline(device, { yAxis: ${yAxis}, vertex: { shader: vertex }, fragment: { shader: fragment, targets: [{ format: 'rgba8unorm' }] } })`;
    const compute = (descriptor, resources) => `async ({ createComputePipeline, device, commands, out, texture }, shader) =>
      commands.dispatch((await createComputePipeline(device, { shader, ${descriptor} })).bind({ ${resources} }), [1])`;
    const sampling = (lookup) => `layout(binding = 1) uniform ${lookup}; void main() { float x = textureLod(t, ${lookup.includes('Shadow') ? 'vec3' : 'vec2'}(0), 0).x;`;
    const apart = [await convert(compiled('vert', `${sampling('sampler2DShadow t')} gl_Position = vec4(x); }`)),
      await convert(compiled('frag', `layout(location = 0) out vec4 color; ${sampling('sampler2D t')} color = vec4(x); }`))];
    const depth = await kernel(`${OUT}${sampling('sampler2D t')} results[0] = x; }`, { depthTexture: '0.1' });
    const sized = await kernel(`${OUT}layout(constant_id = 1) const int N = 4; void main() { float a[N]; a[int(results[1])] = 1; results[0] = a[0]; }`);
    for (const [shaders, body, message] of [
      [pair, draw("'up'"), /upside down; translate the vertex shader without flipY/],
      [pair, draw(), /give yAxis/],
      [apart, draw("'up'"), /the stages disagree on group 0, binding 1; translate them together/],
      [[await kernel(pushing)], compute('', ''), /needs a buffer at 0.0 \(out\)/],
      [[await kernel(pushing)], compute('', "'0.0': out"), /needs pushConstants/],
      [[depth], compute('', "'0.0': out, '0.1': texture('depth16unorm', ['TEXTURE_BINDING'])"), /needs { sampler }, a descriptor, at 0.1/],
      [[depth], compute('', "'0.0': out, '0.1': { texture: texture('depth16unorm', ['TEXTURE_BINDING']), sampler: { magFilter: 'linear' } }"), /state it with the option sampler/],
      [[sized], compute('constants: { 1: 8 }', ''), /the constant 1 is fixed at 4/],
      [[pair[0]], compute('', ''), /no compute entry point/],
    ]) await assert.rejects(results(shaders, 0, body), message);
  });

  await t.test('the device gets the limits that a shader needs', async () => {
    const wide = await kernel(`layout(local_size_x = 4) in; ${OUT}shared float s[5000]; void main() { s[4999] = 3; barrier(); results[0] = s[4999]; }`);
    assert.deepEqual(await results([wide], 1, async ({ createComputePipeline, device, commands, out }, shader) =>
      commands.dispatch((await createComputePipeline(device, { shader })).bind({ '0.0': out }), [1])), [3]);
  });
});

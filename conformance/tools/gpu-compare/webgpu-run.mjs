// The WebGPU side of gpu-compare: compiles a translation, builds a scene around it, and runs it.
// It is the same under Node (dawn-run.mjs) and in a browser (page.mjs).
import { asRead, formats, levelsOf, sizeOf } from './formats.mjs';
import { descriptorOfState } from './samplers.mjs';
import { Verdict, inconclusive, invalid } from './verdict.mjs';

const SCENE_FEATURES = ['float32-filterable', 'float32-blendable', 'depth-clip-control', 'rg11b10ufloat-renderable'];
const SCENE_LIMITS = ['maxColorAttachmentBytesPerSample', 'maxVertexAttributes'];
const BUFFER_USAGES = ['COPY_SRC', 'COPY_DST', 'UNIFORM', 'STORAGE', 'VERTEX', 'INDEX'];
const HEADER_SIZE = 16;
const KNOWN_BUT_OPTIONAL = /^(bgra8unorm-storage|texture-(formats-tier\d|compression-.*)|shader-f16|primitive-index|dual-source-blending|clip-distances)$/;

const devices = new Map();
const kernels = new Map();
let device, modules, scene;

// The highest value that any layout file asks for.
function limitsOf(layouts) {
  const asked = layouts.flatMap((layout) => Object.entries(layout.requiredLimits ?? {}));
  return Object.fromEntries(asked.sort(([, a], [, b]) => a - b));
}

// The device has only these `features` and `limits`, and what a scene needs. Without them it has all that there are.
async function deviceFor({ gpu, driver, architecture }, features, limits) {
  const key = JSON.stringify([features && [...new Set(features)].sort(), limits]);
  if (!devices.has(key)) {
    const adapter = await gpu.requestAdapter();
    if (!adapter || (architecture && adapter.info.architecture !== architecture)) throw new Error(`found no adapter for ${driver}`);
    const missing = features?.find((name) => !adapter.features.has(name));
    if (missing) throw (KNOWN_BUT_OPTIONAL.test(missing) ? inconclusive : invalid)(`Dawn on ${driver} has no feature ${missing}`);
    const beyond = Object.keys(limits ?? {}).find((name) => limits[name] > adapter.limits[name]);
    if (beyond) throw inconclusive(`Dawn on ${driver} has too low a ${beyond}`);
    const requiredLimits = { ...limits };
    for (const name in adapter.limits) {
      if (limits ? SCENE_LIMITS.includes(name) : typeof adapter.limits[name] === 'number') requiredLimits[name] = adapter.limits[name];
    }
    const requiredFeatures = [...new Set([...SCENE_FEATURES.filter((name) => adapter.features.has(name)), ...(features ?? adapter.features)])];
    devices.set(key, await adapter.requestDevice({ requiredFeatures, requiredLimits }));
  }
  return devices.get(key);
}

// Runs `action`, and reports anything Dawn objects to as invalid.
async function checked(what, action) {
  device.pushErrorScope('internal');
  device.pushErrorScope('validation');
  let result, thrown;
  try {
    result = action();
  } catch (error) {
    thrown = error;
  }
  const [validation, internal] = [await device.popErrorScope(), await device.popErrorScope()];
  const error = thrown ?? validation ?? internal;
  if (error) throw invalid(`${what}: ${error.message.split(/\n(?:\n| - While)/)[0].split('\n').slice(0, what === 'WGSL' ? 1 : 2).join(' ')}`);
  return result;
}

function groupLayouts(bindings) {
  const count = Math.max(0, ...bindings.map((entry) => entry.group + 1));
  if (!(count <= device.limits.maxBindGroups)) throw new Error(`a group is missing or above ${device.limits.maxBindGroups - 1}`);
  return Array.from({ length: count }, (_, group) =>
    device.createBindGroupLayout({ entries: bindings.filter((entry) => entry.group === group) }));
}

class Scene {
  #owned = [];
  #groups = new Map();

  constructor(description) {
    Object.assign(this, description);
    this.pushBuffer = this.push && this.#buffer(this.push.size);
    this.objects = this.resources.map(({ block, image }, i) => (block ? this.#buffer(block.size) : image && this.#imageObject(image, i)));
    this.held = new Map(this.bindings.filter((entry) => entry.emulates?.kind === 'storageImage').map(({ resource }) => [resource, this.#holder(this.objects[resource], resource)]));
    this.bindGroupLayouts = groupLayouts(this.bindings);
    this.immediateSize = this.hasImmediate ? device.limits.maxImmediateSize : 0;
    this.layout = device.createPipelineLayout({ bindGroupLayouts: this.bindGroupLayouts, immediateSize: this.immediateSize });
    if (this.drawing) {
      const { vertexCount, attributes, indices } = this.drawing;
      this.vertices = this.#buffer(vertexCount * attributes.length * 16);
      this.indices = this.#filledBuffer(indices);
    }
    this.pipeline = this.createPipeline(this.constants);
    this.#groupsFor({});
    this.targetTextures = this.targets.map((target) =>
      this.#texture(target, '2d', GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING));
  }

  createPipeline(constants) {
    const stages = modules.map((module, i) => ({ module, entryPoint: this.entryPoints[i], constants: constants[i] }));
    return this.drawing ? this.#renderPipeline(this.layout, stages) : device.createComputePipeline({ layout: this.layout, compute: stages[0] });
  }

  destroy() {
    this.#owned.forEach((object) => object.destroy());
  }

  #own(object) {
    this.#owned.push(object);
    return object;
  }

  #buffer(size) {
    return this.#own(device.createBuffer({ size, usage: BUFFER_USAGES.reduce((all, name) => all | GPUBufferUsage[name], 0) }));
  }

  #filledBuffer(contents) {
    const buffer = this.#buffer(contents.byteLength);
    device.queue.writeBuffer(buffer, 0, contents);
    return buffer;
  }

  #texture({ format, width, height, depth, layers, mips, samples }, dimension, usage) {
    return this.#own(device.createTexture({
      format, dimension, size: [width, height, depth * layers], mipLevelCount: mips, sampleCount: samples,
      usage: usage | GPUTextureUsage.COPY_SRC | GPUTextureUsage.COPY_DST,
    }));
  }

  // A texture, the buffer of a texel buffer, or a texture for each layer of a multisampled image.
  // A translation may present a 1D image as a 2D texture of height 1.
  #imageObject(image, index) {
    if (image.view === 'buffer') return this.#buffer(sizeOf(image));
    if (image.painters) {
      const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.RENDER_ATTACHMENT;
      return image.painters.map((painter) => paint(this.#texture({ ...image, layers: 1 }, '2d', usage), painter.wgsl));
    }
    const entries = this.bindings.filter((entry) => entry.resource === index);
    const is1d = image.view === '1d' && entries.some((entry) => (entry.texture ?? entry.storageTexture)?.viewDimension === '1d');
    const usage = GPUTextureUsage.TEXTURE_BINDING
      | (image.usage === 'storage' && entries.some((entry) => entry.storageTexture) ? GPUTextureUsage.STORAGE_BINDING : 0);
    // One that is only copied needs no feature for its format.
    const format = entries.some((entry) => entry.emulates) ? image.format.replace(/16.norm/, '16uint') : image.format;
    return this.#texture({ ...image, format }, is1d ? '1d' : image.view === '3d' ? '3d' : '2d', usage);
  }

  // The arguments for copying between a texture and the buffer that a shader has in its place.
  #holder(texture, index) {
    const size = [texture.width, texture.height, texture.depthOrArrayLayers];
    const bytesPerRow = Math.ceil(texture.width * formats[this.resources[index].image.format].size / 256) * 256;
    const buffer = this.#buffer(HEADER_SIZE + bytesPerRow * size[1] * size[2]);
    device.queue.writeBuffer(buffer, 0, Uint32Array.of(...size, bytesPerRow));
    return { texture, size, rows: { buffer, offset: HEADER_SIZE, bytesPerRow, rowsPerImage: texture.height } };
  }

  // The bind groups for one draw.
  #groupsFor({ baseVertex = 0, baseInstance = 0, drawIndex = 0 }) {
    const parameters = this.bindings.some((entry) => entry.source.drawParameters) ? [baseVertex, baseInstance, drawIndex, 0] : [];
    const key = parameters.join();
    if (!this.#groups.has(key)) {
      this.#groups.set(key, this.bindGroupLayouts.map((layout, group) => device.createBindGroup({
        layout,
        entries: this.bindings.filter((entry) => entry.group === group)
          .map((entry) => ({ binding: entry.binding, resource: this.#bound(entry, parameters) })),
      })));
    }
    return this.#groups.get(key);
  }

  #bind(pass, draw = {}) {
    this.#groupsFor(draw).forEach((group, i) => pass.setBindGroup(i, group));
  }

  #bound(entry, drawParameters) {
    if (entry.source.pushConstants) return { buffer: this.pushBuffer };
    if (entry.source.drawParameters) return { buffer: this.#filledBuffer(Int32Array.from(drawParameters)) };
    const object = this.objects[entry.resource];
    if (entry.buffer) return { buffer: this.held.get(entry.resource)?.rows.buffer ?? object };
    if (entry.texture?.multisampled) return object[entry.source.layer ?? 0].createView();
    const { image, sampler } = this.resources[entry.resource];
    if (!entry.sampler) {
      const asLayers = image.view.startsWith('cube') && image.usage === 'storage';
      return object.createView({ dimension: asLayers ? '2d-array' : image.view.replace('1d', object.dimension) });
    }
    return device.createSampler({
      ...(entry.descriptor ?? descriptorOfState(sampler.state)),
      ...(entry.sampler.type === 'comparison' && { compare: sampler.comparison }),
    });
  }

  #renderPipeline(layout, stages) {
    const { companion, attributes, colors, depth, dualSource, unclippedDepth = false, samples, points } = this.drawing;
    const added = companion ? [{ module: device.createShaderModule({ code: companion.wgsl }) }] : [];
    const [vertex, fragment] = this.stage === 'vertex' ? [...stages, ...added] : [...added, ...stages];
    const blend = { color: { srcFactor: 'one-minus-src1' }, alpha: { srcFactor: 'one-minus-src1-alpha' } };
    return device.createRenderPipeline({
      layout,
      vertex: {
        ...vertex,
        buffers: attributes.length ? [{
          arrayStride: attributes.length * 16,
          attributes: attributes.map(({ location, base }, i) => ({ shaderLocation: location, offset: i * 16, format: `${base}32x4` })),
        }] : [],
      },
      fragment: { ...fragment, targets: colors.map((target) => (target ? { format: target.format, ...(dualSource && { blend }) } : null)) },
      primitive: { unclippedDepth, topology: points ? 'point-list' : 'triangle-list' },
      multisample: { count: samples },
      ...(depth && { depthStencil: { format: depth.format, depthWriteEnabled: true, depthCompare: 'always' } }),
    });
  }

  #upload({ resources, push, vertices }) {
    const write = (buffer, bytes) => bytes.length && device.queue.writeBuffer(buffer, 0, new Uint8Array(bytes));
    write(this.pushBuffer, push);
    write(this.vertices, vertices);
    this.resources.forEach(({ image }, i) => {
      if (this.objects[i] instanceof GPUBuffer) write(this.objects[i], resources[i]);
      if (!(this.objects[i] instanceof GPUTexture)) return;
      for (const { mip, offset, size, width, height, slices, rowSize } of levelsOf(image)) {
        device.queue.writeTexture({ texture: this.objects[i], mipLevel: mip }, new Uint8Array(resources[i].subarray(offset, offset + size)),
          { bytesPerRow: rowSize, rowsPerImage: height }, [width, height, slices]);
      }
    });
  }

  #beginRenderPass(encoder) {
    const { colors, depth } = this.drawing;
    const views = this.targetTextures.map((texture) => texture.createView());
    return encoder.beginRenderPass({
      colorAttachments: colors.map((target) =>
        (target ? { view: views.shift(), loadOp: 'clear', storeOp: 'store', clearValue: Array(4).fill(target.clear) } : null)),
      ...(depth && { depthStencilAttachment: { view: views.shift(), depthLoadOp: 'clear', depthStoreOp: 'store', depthClearValue: depth.clear } }),
    });
  }

  #draw(pass) {
    if (this.drawing.attributes.length) pass.setVertexBuffer(0, this.vertices);
    pass.setIndexBuffer(this.indices, 'uint32');
    for (const draw of this.drawing.draws) {
      const { x, y, width, height, firstIndex, indexCount, instances, baseVertex, baseInstance } = draw;
      this.#bind(pass, draw);
      pass.setViewport(x, y, width, height, 0, 1);
      pass.setScissorRect(x, y, width, height);
      pass.drawIndexed(indexCount, instances, firstIndex, baseVertex, baseInstance);
    }
  }

  // Submits one run. Returns a reader for each writable resource, then for each target.
  submit(inputs) {
    this.#upload(inputs);
    const encoder = device.createCommandEncoder();
    for (const { texture, rows, size } of this.held.values()) encoder.copyTextureToBuffer({ texture }, rows, size);
    const pass = this.drawing ? this.#beginRenderPass(encoder) : encoder.beginComputePass();
    pass.setPipeline(this.pipeline);
    this.#bind(pass);
    if (this.immediateSize) pass.setImmediates(0, Uint8Array.from({ length: this.immediateSize }, (_, i) => inputs.push[i] ?? 0));
    this.drawing ? this.#draw(pass) : pass.dispatchWorkgroups(...inputs.groups);
    pass.end();
    for (const { texture, rows, size } of this.held.values()) encoder.copyBufferToTexture(rows, { texture }, size);
    const readers = [
      ...this.resources.flatMap(({ writable, image }, i) => (writable ? [copyOut(encoder, this.objects[i], image?.view === 'buffer' ? undefined : image)] : [])),
      ...this.targets.map((target, i) => (target.reader
        ? copyOut(encoder, this.#readSamples(encoder, this.targetTextures[i], target))
        : copyOut(encoder, this.targetTextures[i], target))),
    ];
    device.queue.submit([encoder.finish()]);
    return readers;
  }

  // A multisampled texture cannot be copied from, so a kernel writes its samples to a buffer.
  #readSamples(encoder, texture, target) {
    const code = target.reader.wgsl;
    if (!kernels.has(device)) kernels.set(device, {});
    const pipeline = (kernels.get(device)[code] ??= device.createComputePipeline({ layout: 'auto', compute: { module: device.createShaderModule({ code }) } }));
    const buffer = this.#buffer(levelsOf(asRead(target))[0].size);
    const entries = [texture.createView(), { buffer }].map((resource, binding) => ({ binding, resource }));
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(target.width, target.height);
    pass.end();
    return buffer;
  }
}

function paint(texture, code) {
  const stage = { module: device.createShaderModule({ code }) };
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({ colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }] });
  pass.setPipeline(device.createRenderPipeline({
    layout: 'auto', vertex: stage, fragment: { ...stage, targets: [{ format: texture.format }] }, multisample: { count: texture.sampleCount },
  }));
  pass.draw(3);
  pass.end();
  device.queue.submit([encoder.finish()]);
  return texture;
}

// Records a copy of a buffer or texture. Returns a function that fetches its bytes, without row padding.
function copyOut(encoder, object, image) {
  const { rowSize, width, height, slices } = image ? levelsOf(image)[0] : { rowSize: object.size, height: 1, slices: 1 };
  const bytesPerRow = Math.ceil(rowSize / 256) * 256;
  const buffer = device.createBuffer({ size: bytesPerRow * height * slices, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
  if (image) encoder.copyTextureToBuffer({ texture: object }, { buffer, bytesPerRow, rowsPerImage: height }, [width, height, slices]);
  else encoder.copyBufferToBuffer(object, 0, buffer, 0, rowSize);
  return async () => {
    await buffer.mapAsync(GPUMapMode.READ);
    const padded = new Uint8Array(buffer.getMappedRange());
    const bytes = new Uint8Array(rowSize * height * slices);
    for (let row = 0; row < height * slices; row++) bytes.set(padded.subarray(row * bytesPerRow, row * bytesPerRow + rowSize), row * rowSize);
    buffer.destroy();
    return bytes;
  };
}

const methods = {
  // A companion may need higher limits than the stage that it completes, so only a pipeline is held to those of its layout files.
  async compile(translations, host) {
    const layouts = translations.flatMap(({ layout }) => layout ?? []);
    const features = layouts.length ? layouts.flatMap((layout) => layout.requiredFeatures ?? []) : undefined;
    device = await deviceFor(host, features, layouts.length > 1 ? limitsOf(layouts) : undefined);
    modules = await checked('WGSL', () => translations.map(({ wgsl }) => device.createShaderModule({ code: wgsl })));
    await checked('layout', () => layouts.forEach((layout) => groupLayouts(layout.bindings)));
  },
  async load(description) {
    scene?.destroy();
    scene = await checked('pipeline', () => new Scene(description));
  },
  rejects: (constants) => checked('pipeline', () => scene.createPipeline(constants)).then(() => false, () => true),
  async run(inputs, host) {
    const readers = await checked('run', () => scene.submit(inputs));
    return host.wait(Promise.all(readers.map((read) => read())));
  },
};

// `host` is { gpu, driver, wait }, with the `architecture` that the adapter must have. After a `failure` it is of no more use.
export async function answer(host, { method, argument }) {
  try {
    return { result: await methods[method](argument, host) };
  } catch (error) {
    return error instanceof Verdict ? { verdict: error.verdict, detail: error.message } : { failure: error.message };
  }
}

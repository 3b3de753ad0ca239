import { Commands, type Shader, createComputePipeline, createRenderPipeline, deviceDescriptor } from 'spvkit/webgpu';
import marbleKernel from '../shaders/marble.comp.spv';
import { stages as postStages } from '../shaders/post.vert.spv?with=./post.frag.spv';
import { stages as sceneStages } from '../shaders/scene.vert.spv?with=./scene.frag.spv';
import { stages as shadowStages } from '../shaders/shadow.vert.spv?with=./shadow.frag.spv';
import { MARBLE_SIZE, SHADOW_SIZE, SIZE, VIGNETTE, frameAt, indices, objectsAt, vertices } from './scene.js';

/** Returns a function that draws the frame for a time in seconds. */
export async function createRenderer(adapter: GPUAdapter, context: GPUCanvasContext): Promise<(time: number) => void> {
  const device = await adapter.requestDevice(deviceDescriptor([marbleKernel, ...shadowStages, ...sceneStages, ...postStages]));
  const screenFormat = navigator.gpu.getPreferredCanvasFormat();
  context.configure({ device, format: screenFormat });

  const buffer = (data: Float32Array<ArrayBuffer> | Uint32Array<ArrayBuffer>, usage: number): GPUBuffer => {
    const made = device.createBuffer({ size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
    device.queue.writeBuffer(made, 0, data);
    return made;
  };
  const texture = (size: number[], format: GPUTextureFormat, usage = GPUTextureUsage.RENDER_ATTACHMENT): GPUTexture =>
    device.createTexture({ size, format, usage: usage | GPUTextureUsage.TEXTURE_BINDING });
  const [vertexBuffer, indexBuffer] = [buffer(vertices, GPUBufferUsage.VERTEX), buffer(indices, GPUBufferUsage.INDEX)];
  const frame = buffer(frameAt(0), GPUBufferUsage.UNIFORM);
  const marble = texture([MARBLE_SIZE, MARBLE_SIZE], 'rgba8unorm', GPUTextureUsage.STORAGE_BINDING);
  const shadows = texture([SHADOW_SIZE, SHADOW_SIZE], 'depth32float');
  const large = [2 * SIZE.width, 2 * SIZE.height];
  const [color, depth] = [texture(large, 'rgba8unorm'), texture(large, 'depth32float')];

  const buffers: GPUVertexBufferLayout[] = [{ arrayStride: 48, attributes: [0, 1, 2].map((i) => ({ shaderLocation: i, offset: 16 * i, format: 'float32x4' })) }];
  const objectPipeline = ([vertex, fragment]: Shader[], targets: GPUColorTargetState[]): ReturnType<typeof createRenderPipeline> => createRenderPipeline(device, {
    yAxis: 'down',
    vertex: { shader: vertex as Shader, buffers },
    fragment: { shader: fragment as Shader, targets },
    primitive: { cullMode: 'back' },
    depthStencil: { format: 'depth32float', depthWriteEnabled: true, depthCompare: 'less' },
  });
  const linear = { magFilter: 'linear', minFilter: 'linear' } as const;

  const paint = (await createComputePipeline(device, { shader: marbleKernel })).bind({ '0.0': marble });
  const shadow = (await objectPipeline(shadowStages, [])).bind({ '0.0': frame });
  const scene = (await objectPipeline(sceneStages, [{ format: color.format }])).bind({
    '0.0': frame,
    '0.1': { texture: marble, sampler: linear },
    '0.2': { texture: shadows, sampler: { compare: 'less-equal' } },
  });
  const post = (await createRenderPipeline(device, {
    yAxis: 'down',
    vertex: { shader: postStages[0] },
    fragment: { shader: postStages[1] as Shader, targets: [{ format: screenFormat }] },
    constants: { 0: VIGNETTE },
  })).bind({ '0.0': { texture: color, sampler: linear } });

  const commands = new Commands(device);
  const target = (image: GPUTexture): GPURenderPassColorAttachment => ({ view: image.createView(), loadOp: 'clear', storeOp: 'store' });
  return (time) => {
    const drawObjects = (bindings: typeof scene, colorAttachments: GPURenderPassColorAttachment[], depths: GPUTexture): void =>
      commands.render({ colorAttachments, depthStencilAttachment: { view: depths.createView(), depthClearValue: 1, depthLoadOp: 'clear', depthStoreOp: 'store' } }, (pass) => {
        pass.raw.setVertexBuffer(0, vertexBuffer);
        pass.raw.setIndexBuffer(indexBuffer, 'uint32');
        for (const object of objectsAt(time)) pass.drawIndexed(bindings, object);
      });
    device.queue.writeBuffer(frame, 0, frameAt(time));
    commands.dispatch(paint, [MARBLE_SIZE / 8, MARBLE_SIZE / 8], { pushConstants: Float32Array.of(time) });
    drawObjects(shadow, [], shadows);
    drawObjects(scene, [target(color)], depth);
    commands.render({ colorAttachments: [target(context.getCurrentTexture())] }, (pass) => pass.draw(post, { vertexCount: 3 }));
    commands.submit();
  };
}

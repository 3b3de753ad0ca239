import type { Bindings, DrawData } from './bindings.js';
import type { HeldImage } from './held.js';
import { Slices } from './slices.js';

export type { DrawData };

export interface Draw extends Omit<DrawData, 'baseVertex'> {
  vertexCount: number;
  instanceCount?: number;
  firstVertex?: number;
}

export interface IndexedDraw extends DrawData {
  indexCount: number;
  instanceCount?: number;
  firstIndex?: number;
}

export interface RenderPass {
  /** WebGPU's own, for vertex buffers, viewports and the like. */
  raw: GPURenderPassEncoder;
  draw(bindings: Bindings<GPURenderPipeline>, draw: Draw): void;
  drawIndexed(bindings: Bindings<GPURenderPipeline>, draw: IndexedDraw): void;
  /** Sets the pipeline and all its data, for a draw that you record yourself, such as an indirect one. */
  use(bindings: Bindings<GPURenderPipeline>, data?: DrawData): void;
}

/** Records draws and dispatches, each with its own push constants and draw parameters. Keep one for all frames. */
export class Commands {
  readonly #device: GPUDevice;
  readonly #slices: Slices;
  #encoders: GPUCommandEncoder[] = [];

  constructor(device: GPUDevice) {
    this.#device = device;
    this.#slices = new Slices(device);
  }

  /** Where to record a copy or a pass of your own, after all that is recorded so far. Ask for it each time. */
  get encoder(): GPUCommandEncoder {
    return this.#encoders.at(-1) ?? this.#addEncoder();
  }

  #addEncoder(): GPUCommandEncoder {
    const encoder = this.#device.createCommandEncoder();
    this.#encoders.push(encoder);
    return encoder;
  }

  /** Which images a pass holds in buffers is known only once it is recorded, so it gets an encoder of its own. */
  #record(pass: (encoder: GPUCommandEncoder, held: Set<HeldImage>) => void): void {
    const [before, encoder, held] = [this.encoder, this.#device.createCommandEncoder(), new Set<HeldImage>()];
    pass(encoder, held);
    this.#encoders.push(encoder);
    for (const { texels, rows, size } of held) {
      before.copyTextureToBuffer(texels, rows, size);
      encoder.copyBufferToTexture(rows, texels, size);
    }
  }

  /** Runs a kernel on a number of workgroups, or on as many as a buffer says. */
  dispatch(bindings: Bindings<GPUComputePipeline>, workgroups: readonly [number, number?, number?] | GPUBufferBinding, data: DrawData = {}): void {
    this.#record((encoder, held) => {
      const pass = encoder.beginComputePass();
      pass.setPipeline(bindings.pipeline);
      bindings.apply(pass, data, this.#slices);
      bindings.held.forEach((image) => held.add(image));
      if ('buffer' in workgroups) pass.dispatchWorkgroupsIndirect(workgroups.buffer, workgroups.offset ?? 0);
      else pass.dispatchWorkgroups(workgroups[0], workgroups[1] ?? 1, workgroups[2] ?? 1);
      pass.end();
    });
  }

  /** Records a render pass, which ends when `record` returns. */
  render(descriptor: GPURenderPassDescriptor, record: (pass: RenderPass) => void): void {
    this.#record((encoder, held) => {
      const raw = encoder.beginRenderPass(descriptor);
      const use: RenderPass['use'] = (bindings, data = {}) => {
        raw.setPipeline(bindings.pipeline);
        bindings.apply(raw, data, this.#slices);
        bindings.held.forEach((image) => held.add(image));
      };
      record({
        raw,
        use,
        draw(bindings, draw) {
          use(bindings, { ...draw, baseVertex: draw.firstVertex });
          raw.draw(draw.vertexCount, draw.instanceCount ?? 1, draw.firstVertex ?? 0, draw.firstInstance ?? 0);
        },
        drawIndexed(bindings, draw) {
          use(bindings, draw);
          raw.drawIndexed(draw.indexCount, draw.instanceCount ?? 1, draw.firstIndex ?? 0, draw.baseVertex ?? 0, draw.firstInstance ?? 0);
        },
      });
      raw.end();
    });
  }

  /** Submits all that is recorded. */
  submit(): void {
    this.#device.queue.submit(this.#encoders.splice(0).map((encoder) => encoder.finish()));
    this.#slices.reset();
  }
}

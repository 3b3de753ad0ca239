const BUFFER_SIZE = 1 << 16;

export interface Slice {
  buffer: GPUBuffer;
  offset: number;
}

/** Uniform memory for the data of single draws. Every write comes before the commands that are submitted after it, so each draw needs its own. */
export class Slices {
  readonly #device: GPUDevice;
  readonly #buffers: GPUBuffer[] = [];
  #current = 0;
  #end = 0;

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  /** Writes some blocks, all to one buffer. */
  add(blocks: Uint8Array<ArrayBuffer>[]): Slice[] {
    const step = this.#device.limits.minUniformBufferOffsetAlignment;
    const room = (block: Uint8Array): number => Math.ceil(block.length / step) * step;
    if (this.#end + blocks.reduce((sum, block) => sum + room(block), 0) > BUFFER_SIZE) [this.#current, this.#end] = [this.#current + 1, 0];
    return blocks.map((block) => {
      const buffer = (this.#buffers[this.#current] ??= this.#device.createBuffer({ size: BUFFER_SIZE, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST }));
      const offset = this.#end;
      this.#device.queue.writeBuffer(buffer, offset, block);
      this.#end += room(block);
      return { buffer, offset };
    });
  }

  /** Starts over, once the commands that use the slices are submitted. */
  reset(): void {
    this.#current = this.#end = 0;
  }
}

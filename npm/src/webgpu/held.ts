// A storage image that a shader holds in a buffer. The texture stays the real image: it is copied to the buffer before a pass, and back after it.
import type { Binding } from '../layout.js';
import { describe } from './stages.js';

export interface HeldImage {
  texels: GPUTexelCopyTextureInfo;
  rows: GPUTexelCopyBufferInfo;
  size: [number, number, number];
}

const HEADER_SIZE = 16;
const ROW_ALIGNMENT = 256;
const known = new WeakMap<GPUTexture, HeldImage[]>(); // by level

/** A format's name lists its channels and their bits: rg11b10ufloat. */
function texelSize(format: string): number {
  return [...format.matchAll(/([rgba]+)(\d+)/g)].reduce((bits, [, channels = '', width]) => bits + channels.length * Number(width), 0) / 8;
}

export function heldImageOf(device: GPUDevice, entry: Binding, texture: GPUTexture, level: number): HeldImage {
  const copies = GPUTextureUsage.COPY_SRC | GPUTextureUsage.COPY_DST;
  if (texture.format !== entry.emulates?.format || (texture.usage & copies) !== copies) {
    throw new Error(`the shader holds the image at ${describe(entry)} in a buffer, so it must be in ${entry.emulates?.format}, with the usages COPY_SRC and COPY_DST`);
  }
  const levels = known.get(texture) ?? [];
  known.set(texture, levels);
  if (levels[level]) return levels[level];
  const shrunk = (length: number): number => Math.max(length >> level, 1);
  const size: HeldImage['size'] = [shrunk(texture.width), shrunk(texture.height), texture.dimension === '3d' ? shrunk(texture.depthOrArrayLayers) : texture.depthOrArrayLayers];
  const bytesPerRow = Math.ceil(size[0] * texelSize(texture.format) / ROW_ALIGNMENT) * ROW_ALIGNMENT;
  const buffer = device.createBuffer({ size: HEADER_SIZE + bytesPerRow * size[1] * size[2], usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, Uint32Array.of(...size, bytesPerRow));
  return (levels[level] = { texels: { texture, mipLevel: level }, rows: { buffer, offset: HEADER_SIZE, bytesPerRow, rowsPerImage: size[1] }, size });
}

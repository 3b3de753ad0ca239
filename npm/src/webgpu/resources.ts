// Makes what an entry of a layout file needs from the resource that Vulkan would have there.
import type { Binding, Slot } from '../layout.js';
import { type HeldImage, heldImageOf } from './held.js';
import { describe } from './stages.js';

/** An image, a sampler, or both. */
interface Handles {
  texture?: GPUTexture | GPUTextureView;
  /** The level of a storage image, if `texture` is no view. */
  level?: number;
  /** A multisampled array has a texture for each layer. */
  layers?: readonly (GPUTexture | GPUTextureView)[];
  /** How to create it, since one may become several. If the layout file has its state, only `compare` counts. */
  sampler?: GPUSamplerDescriptor;
}

export type Resource = GPUBuffer | GPUBufferBinding | GPUTexture | GPUTextureView | Handles;
/** By set and binding, as in '0.1'. An array of resources is an array. */
export type Resources = Partial<Record<Slot, Resource | readonly Resource[]>>;

export interface Bound {
  resource: GPUBindingResource;
  held?: HeldImage;
}

const isTexture = (value: object): value is GPUTexture => 'createView' in value;
const isBuffer = (value: object): value is GPUBuffer => 'mapAsync' in value;
const isPlain = (value: object): boolean => [Object.prototype, null].includes(Object.getPrototypeOf(value) as object | null);

function lacking(entry: Binding, what: string): never {
  throw new Error(`the pipeline needs ${what} at ${describe(entry)}`);
}

function bufferFor(entry: Binding, given: Resource): GPUBufferBinding {
  const range = isBuffer(given) ? { buffer: given } : 'buffer' in given ? given : lacking(entry, 'a buffer');
  return { ...range, size: range.size ?? (entry.buffer?.hasDynamicOffset ? lacking(entry, 'the size of the range that its dynamic offset moves') : undefined) };
}

/** `siblings` is all the entries that stand for the same resource. */
function samplerFor(entry: Binding, siblings: Binding[], given: GPUSamplerDescriptor | undefined): GPUSamplerDescriptor {
  const { compare, ...state } = given ?? (entry.descriptor ? {} : lacking(entry, '{ sampler }, a descriptor,'));
  const descriptor: GPUSamplerDescriptor = entry.descriptor ?? state;
  if (entry.sampler?.type === 'comparison') return { ...descriptor, compare: compare ?? lacking(entry, '{ sampler } with a compare function') };
  const filters = [descriptor.magFilter, descriptor.minFilter, descriptor.mipmapFilter].includes('linear');
  if (entry.sampler?.type === 'filtering' || !filters) return descriptor;
  if (siblings.some(({ sampler }) => sampler?.type === 'filtering')) return { ...descriptor, magFilter: 'nearest', minFilter: 'nearest', mipmapFilter: 'nearest', maxAnisotropy: 1 };
  throw new Error(`the sampler at ${describe(entry)} is linear, and WebGPU cannot filter its texture; state it with the option sampler when you translate, and the shader will`);
}

function viewFor(entry: Binding, { texture, layers, level = 0 }: Handles): GPUTextureView {
  const { layer } = entry.source;
  const image = layer === undefined ? texture ?? lacking(entry, 'a texture') : layers?.[layer] ?? lacking(entry, `{ layers } with a texture for layer ${layer}`);
  if (!isTexture(image)) return image;
  if (entry.storageTexture) return image.createView({ dimension: entry.storageTexture.viewDimension, baseMipLevel: level, mipLevelCount: 1 });
  const aspect = !image.format.includes('-stencil') ? 'all' : entry.texture?.sampleType === 'uint' ? 'stencil-only' : 'depth-only';
  return image.createView({ dimension: entry.texture?.viewDimension, aspect });
}

export function resourceFor(device: GPUDevice, entry: Binding, all: Binding[], resources: Resources): Bound {
  const { set = 0, binding = 0, element = 0 } = entry.source;
  const given = [resources[`${set}.${binding}`]].flat()[element];
  const handles: Handles = !given || isBuffer(given) ? {} : isPlain(given) ? (given as Handles) : { texture: given as GPUTexture };
  if (entry.emulates?.kind === 'storageImage') {
    const { texture, level = 0 } = handles;
    const held = heldImageOf(device, entry, texture && isTexture(texture) ? texture : lacking(entry, 'a texture, and no view,'), level);
    return { resource: { buffer: held.rows.buffer }, held };
  }
  if (entry.buffer) return { resource: bufferFor(entry, given ?? {}) };
  if (!entry.sampler) return { resource: viewFor(entry, handles) };
  if (handles.sampler && !isPlain(handles.sampler)) lacking(entry, 'the descriptor of a sampler, and not a GPUSampler,');
  const siblings = all.filter(({ source }) => source.set === set && source.binding === binding);
  return { resource: device.createSampler(samplerFor(entry, siblings, handles.sampler)) };
}

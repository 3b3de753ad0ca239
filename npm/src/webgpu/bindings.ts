import type { Binding, Slot } from '../layout.js';
import type { HeldImage } from './held.js';
import type { Signature } from './pipeline.js';
import { type Bound, type Resources, resourceFor } from './resources.js';
import type { Slices } from './slices.js';

/** What may change from one draw or dispatch to the next. */
export interface DrawData {
  /** The bytes that Vulkan would get, from offset 0 on. */
  pushConstants?: ArrayBuffer | ArrayBufferView;
  /** For the buffers that were translated with dynamicOffset. One that is left out is 0. */
  dynamicOffsets?: Partial<Record<Slot, number>>;
  baseVertex?: number;
  firstInstance?: number;
  drawIndex?: number;
}

/** Returns the push constants in exactly `size` bytes. The shader's block may end in padding that Vulkan's range lacks. */
function pushBytes({ pushConstants: given }: DrawData, size: number): Uint8Array<ArrayBuffer> {
  if (!given) throw new Error('the pipeline needs pushConstants with each draw or dispatch');
  const bytes = new Uint8Array(size);
  bytes.set((ArrayBuffer.isView(given) ? new Uint8Array(given.buffer, given.byteOffset, given.byteLength) : new Uint8Array(given)).subarray(0, size));
  return bytes;
}

const sliceSize = ({ buffer }: Binding): number => Math.ceil((buffer?.minBindingSize ?? 0) / 16) * 16;

function contentOf(entry: Binding, data: DrawData): Uint8Array<ArrayBuffer> {
  if (entry.source.pushConstants) return pushBytes(data, sliceSize(entry));
  return new Uint8Array(Int32Array.of(data.baseVertex ?? 0, data.firstInstance ?? 0, data.drawIndex ?? 0, 0).buffer);
}

/** A pipeline with its resources. */
export class Bindings<Raw> {
  /** @internal */
  readonly pipeline: Raw;
  /** @internal */
  readonly held: HeldImage[];
  readonly #signature: Signature;
  readonly #bound: Map<Binding, Bound>;
  /** The entries whose data the helper writes for each draw. */
  readonly #sliced: Binding[];
  /** The bind groups, by the buffer that has those slices. */
  readonly #groups = new WeakMap<object, GPUBindGroup[]>();

  /** @internal */
  constructor(pipeline: Raw, signature: Signature, resources: Resources) {
    const entries = signature.groups.flatMap((group) => group.entries);
    this.pipeline = pipeline;
    this.#signature = signature;
    this.#sliced = entries.filter(({ source }) => source.set === undefined);
    this.#bound = new Map(entries.filter((entry) => !this.#sliced.includes(entry)).map((entry) => [entry, resourceFor(signature.device, entry, entries, resources)]));
    this.held = [...this.#bound.values()].flatMap(({ held }) => held ?? []);
  }

  #groupsFor(slices: GPUBuffer | undefined): GPUBindGroup[] {
    const { device, groups } = this.#signature;
    const resource = (entry: Binding): GPUBindingResource => this.#bound.get(entry)?.resource ?? { buffer: slices as GPUBuffer, size: sliceSize(entry) };
    const made = this.#groups.get(slices ?? this)
      ?? groups.map(({ entries, layout }) => device.createBindGroup({ layout, entries: entries.map((entry) => ({ binding: entry.binding, resource: resource(entry) })) }));
    this.#groups.set(slices ?? this, made);
    return made;
  }

  /** @internal */
  apply(pass: GPUBindingCommandsMixin, data: DrawData, slices: Slices): void {
    const { groups, immediateSize } = this.#signature;
    const written = slices.add(this.#sliced.map((entry) => contentOf(entry, data)));
    const offsetOf = (entry: Binding): number =>
      written[this.#sliced.indexOf(entry)]?.offset ?? data.dynamicOffsets?.[`${entry.source.set ?? 0}.${entry.source.binding ?? 0}`] ?? 0;
    this.#groupsFor(written[0]?.buffer).forEach((group, i) =>
      pass.setBindGroup(i, group, groups[i]?.entries.filter(({ buffer }) => buffer?.hasDynamicOffset).map(offsetOf)));
    if (immediateSize) pass.setImmediates(0, pushBytes(data, immediateSize));
  }
}

import type { Slot } from './layout.js';

type BySlot<T> = Partial<Record<Slot, T>>;
type OneOrMore<T> = T | readonly T[];
type Address = 'repeat' | 'mirror' | 'edge' | 'border' | 'mirror-edge';

/** A sampler as Vulkan would create it. */
export interface SamplerState {
  filter?: 'nearest' | 'linear';
  mipmap?: 'nearest' | 'linear';
  address?: Address;
  addressU?: Address;
  addressV?: Address;
  addressW?: Address;
  border?: 'transparent' | 'black' | 'white';
  minLod?: number;
  maxLod?: number;
  lodBias?: number;
  unnormalized?: boolean;
  reduction?: 'average' | 'min' | 'max';
  format?: 'rgba' | 'rgb' | 'rg' | 'r' | 'depth-unorm';
}

export interface ReadOptions {
  /** What diagnostics call the input. */
  name?: string;
  lenient?: boolean;
  werror?: boolean;
  verifyEach?: boolean;
  /** In mebibytes. */
  maxInput?: number;
  targetEnv?: string;
  /** Which spirv.module of MLIR text that has several: its name, or its number from 1. */
  module?: string;
  /** Specialization constants by id. */
  spec?: Record<number, number | bigint | boolean | string>;
}

/** Each is the flag of `spvkit convert` with that name: flipY is --flip-y. */
export interface WGSLOptions extends ReadOptions {
  entry?: string;
  lossy?: boolean;
  flipY?: boolean;
  minify?: boolean;
  pushConstants?: 'uniform' | 'immediate';
  drawParameters?: 'uniform' | 'zero';
  arraySize?: BySlot<number>;
  layers?: BySlot<number>;
  depthTexture?: OneOrMore<Slot | 'declared'>;
  unfilterable?: OneOrMore<Slot>;
  storageFormat?: BySlot<string>;
  readWrite?: OneOrMore<Slot | 'all'>;
  alias?: BySlot<Slot>;
  sampler?: BySlot<SamplerState | string>;
  dynamicOffset?: OneOrMore<Slot | 'push' | 'draw'>;
  /** From a source such as '0.1', '0.1[2]:sampler' or 'push' to a group and a binding. */
  bind?: Record<string, Slot>;
  group?: Record<number, number>;
  addedGroup?: Record<number, number>;
  samplerBase?: number;
  comparisonBase?: number;
  elementBase?: number;
}

const dashed = (key: string): string => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
const given = (object: object): [string, unknown][] => (object instanceof Map ? [...object] : Object.entries(object)).filter(([, value]) => value !== undefined);

function spelled(value: unknown): string {
  if (Object.is(value, -0)) return '-0';
  return typeof value === 'object' && value !== null ? given(value).map(([key, part]) => `${dashed(key)}:${String(part)}`).join(',') : String(value);
}

/** Writes options as NAME or NAME=VALUE. The library checks them. */
export function settingsOf(options: object): string[] {
  return given(options).flatMap(([key, value]) => {
    const name = dashed(key);
    if (typeof value === 'boolean' || value === null) return value ? [name] : [];
    if (typeof value !== 'object' || Array.isArray(value)) return [value].flat().map((item) => `${name}=${String(item)}`);
    return given(value).map(([place, item]) => `${name}=${place}=${spelled(item)}`);
  });
}

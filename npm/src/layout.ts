// The layout file, which tells a host how to bind a translated shader. A file from the first release lacks the optional fields.

export interface Layout {
  entryPoints: EntryPoint[];
  requiredFeatures: string[];
  requiredLimits?: Record<string, number>;
  requiredLanguageFeatures?: string[];
  immediateSize?: number;
  immediateRanges?: { offset: number; size: number }[];
  flipY?: boolean;
  overrides: Override[];
  bindings: Binding[];
}

export interface EntryPoint {
  /** In the WGSL. */
  name: string;
  /** In the SPIR-V. */
  source: string;
  stage: 'vertex' | 'fragment' | 'compute';
  inputs?: Variable[];
  outputs?: Variable[];
  workgroupSize?: [number, number, number];
  bindings?: { group: number; binding: number }[];
}

export interface Variable {
  location: number;
  name: string;
  type: string;
  blendSource?: 1;
}

export interface Override {
  /** Of the specialization constant. */
  id?: number;
  name: string;
  type: string;
  source?: 'ViewIndex' | 'SampleCount';
  fixed?: boolean;
  value?: number;
}

type ViewDimension = '2d' | '2d-array' | 'cube' | 'cube-array' | '3d';
type AddressMode = 'repeat' | 'mirror-repeat' | 'clamp-to-edge';
type Filter = 'nearest' | 'linear';

/** A GPUBindGroupLayoutEntry with its group, its name and the Vulkan resource that it stands for. */
export interface Binding {
  group: number;
  binding: number;
  name: string;
  visibility: number;
  buffer?: { type: 'uniform' | 'storage' | 'read-only-storage'; minBindingSize: number; hasDynamicOffset?: boolean };
  sampler?: { type: 'filtering' | 'non-filtering' | 'comparison' };
  texture?: { sampleType: 'float' | 'unfilterable-float' | 'depth' | 'sint' | 'uint'; viewDimension: ViewDimension; multisampled: boolean };
  storageTexture?: { access: 'read-only' | 'write-only' | 'read-write'; format: string; viewDimension: ViewDimension };
  descriptor?: Record<`addressMode${'U' | 'V' | 'W'}`, AddressMode> & Record<`${'mag' | 'min' | 'mipmap'}Filter`, Filter> & Record<`lod${'Min' | 'Max'}Clamp`, number>;
  emulates?: { kind: 'texelBuffer' | 'storageImage'; format: string };
  source: { set?: number; binding?: number; element?: number; layer?: number; pushConstants?: true; drawParameters?: true };
}

/** A translated shader. */
export interface Shader {
  code: string;
  layout: Layout;
}

/** A descriptor set and a binding, such as '0.1'. */
export type Slot = `${number}.${number}`;

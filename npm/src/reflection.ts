// What `reflect` returns. docs/reflection.md in the repository explains each field.

export interface Reflection {
  version: string;
  generator: number;
  source?: { language: string; version: number; file?: string };
  addressingModel: string;
  memoryModel: string;
  capabilities: string[];
  extensions: string[];
  entryPoints: ReflectedEntryPoint[];
  sets: { set: number; bindings: Descriptor[] }[];
  pushConstants: Block[];
  heaps?: string[];
  shaderRecords?: Block[];
  uniforms?: ReflectedVariable[];
  specConstants: { id: number; name: string; size: number; default: number | boolean | string; bits: number; type: Type }[];
  pointees?: Type[];
}

export interface ReflectedEntryPoint extends User {
  workgroupSize?: Extent[];
  modes?: { name: string; operands?: number[] }[];
  inputs: ReflectedVariable[];
  outputs: ReflectedVariable[];
  payloads?: ReflectedVariable[];
  samplerPairs: { image: Place & { name: string }; sampler: Place & { name: string }; comparison: boolean }[];
}

export interface Descriptor {
  binding: number;
  name: string;
  descriptorType: string;
  count: number;
  access?: 'readWrite' | 'read' | 'write' | 'none';
  inputAttachmentIndex?: number;
  counter?: Place;
  userType?: string;
  usedBy: User[];
  type: Type;
}

export interface ReflectedVariable extends Placement {
  name: string;
  storageClass: string;
  locations?: number;
  format?: string;
  binding?: number;
  type: Type;
}

export interface Type {
  kind: string;
  name: string;
  size?: number;
  scalar?: string;
  width?: number;
  rows?: number;
  columns?: number;
  rowMajor?: boolean;
  stride?: number;
  length?: Extent;
  element?: Type;
  members?: (Placement & { name: string; offset?: number; unused?: boolean; type: Type })[];
  image?: { dim: string; arrayed: boolean; multisampled: boolean; depth: boolean; format?: string };
  pointee?: number;
}

interface Block { name: string; offset: number; size: number; usedBy: User[]; type: Type }
interface Extent { value: number; specialized?: boolean; specId?: number }
interface Place { set: number; binding: number }
interface Placement { location?: number; component?: number; index?: number; builtIn?: string; semantic?: string; qualifiers?: string[] }
interface User { name: string; stage: string }

// spvkit/webgpu: from layout files to a device, pipelines and bind groups. It loads no WebAssembly.
/// <reference types="@webgpu/types" preserve="true" />

export type { Bindings } from './bindings.js';
export { Commands, type RenderPass, type Draw, type IndexedDraw, type DrawData } from './commands.js';
export { deviceDescriptor } from './device.js';
export { createComputePipeline, createRenderPipeline, type ComputeDescriptor, type Pipeline, type RenderDescriptor } from './pipeline.js';
export type { Resource, Resources } from './resources.js';
export type { Layout, Shader } from '../layout.js';

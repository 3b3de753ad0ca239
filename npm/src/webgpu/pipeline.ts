import type { Binding, EntryPoint } from '../layout.js';
import { Bindings } from './bindings.js';
import type { Resources } from './resources.js';
import { type Constants, type Setting, type Stage, entryPointOf, joinBindings, overridesOf } from './stages.js';

export interface ComputeDescriptor extends Stage {
  label?: string;
}

/** WebGPU's descriptor, with shaders in the place of modules and without a layout. */
export interface RenderDescriptor extends Omit<GPURenderPipelineDescriptor, 'layout' | 'vertex' | 'fragment'> {
  /** Which way Y points in the Vulkan viewport: down if its height is positive, and up if it is negative. */
  yAxis: 'down' | 'up';
  vertex: Stage & Pick<GPUVertexState, 'buffers'>;
  fragment?: Stage & Pick<GPUFragmentState, 'targets'>;
  /** Specialization constants for both stages. */
  constants?: Constants;
  /** The view that this pipeline draws, if a shader reads ViewIndex. */
  viewIndex?: number;
}

/** What a pipeline takes. */
export interface Signature {
  device: GPUDevice;
  groups: { entries: Binding[]; layout: GPUBindGroupLayout }[];
  immediateSize: number;
}

export class Pipeline<Raw> {
  /** WebGPU's own. */
  readonly raw: Raw;
  readonly #signature: Signature;

  constructor(raw: Raw, signature: Signature) {
    this.raw = raw;
    this.#signature = signature;
  }

  /** Gives the pipeline its resources, by Vulkan's set and binding. Those that it does not use are ignored. Keep the result for all draws with them. */
  bind(resources: Resources = {}): Bindings<Raw> {
    return new Bindings(this.raw, this.#signature, resources);
  }
}

interface Prepared {
  signature: Signature;
  layout: GPUPipelineLayout;
  states: GPUProgrammableStage[];
}

function prepare(device: GPUDevice, stages: [Stage, EntryPoint['stage']][], setting: Setting): Prepared {
  const entryPoints = stages.map(([stage, kind]) => ({ stage, entryPoint: entryPointOf(stage, kind) }));
  const groups = joinBindings(entryPoints.map(({ stage, entryPoint }) => [stage.shader, entryPoint]))
    .map((entries) => ({ entries, layout: device.createBindGroupLayout({ entries: entries as GPUBindGroupLayoutEntry[] }) }));
  const immediateSize = Math.max(...stages.map(([{ shader }]) => shader.layout.immediateSize ?? 0));
  return {
    signature: { device, groups, immediateSize },
    layout: device.createPipelineLayout({ bindGroupLayouts: groups.map(({ layout }) => layout), immediateSize }),
    states: entryPoints.map(({ stage, entryPoint }) =>
      ({ constants: overridesOf(stage, setting), module: device.createShaderModule({ code: stage.shader.code }), entryPoint: entryPoint.name })),
  };
}

export async function createComputePipeline(device: GPUDevice, { label, ...stage }: ComputeDescriptor): Promise<Pipeline<GPUComputePipeline>> {
  const { signature, layout, states } = prepare(device, [[stage, 'compute']], {});
  return new Pipeline(await device.createComputePipelineAsync({ label, layout, compute: states[0] as GPUProgrammableStage }), signature);
}

function checkYAxis({ yAxis, vertex }: RenderDescriptor): void {
  if (yAxis !== 'down' && yAxis !== 'up') throw new TypeError("give yAxis: 'down' if the Vulkan viewport has a positive height, and 'up' if a negative one");
  const { flipY } = vertex.shader.layout;
  if (flipY !== (yAxis === 'down')) {
    const problem = flipY === undefined ? 'the layout file does not say whether Y is negated' : 'the picture would be upside down';
    throw new Error(`Y points ${yAxis} in the viewport, and ${problem}; translate the vertex shader ${yAxis === 'down' ? 'with' : 'without'} flipY (--flip-y)`);
  }
}

export async function createRenderPipeline(device: GPUDevice, descriptor: RenderDescriptor): Promise<Pipeline<GPURenderPipeline>> {
  checkYAxis(descriptor);
  const { vertex, fragment, constants, viewIndex, multisample } = descriptor;
  const stages: [Stage, EntryPoint['stage']][] = fragment ? [[vertex, 'vertex'], [fragment, 'fragment']] : [[vertex, 'vertex']];
  const { signature, layout, states } = prepare(device, stages, { constants, viewIndex, sampleCount: multisample?.count });
  const raw = await device.createRenderPipelineAsync({
    ...descriptor,
    layout,
    vertex: { ...(states[0] as GPUProgrammableStage), buffers: vertex.buffers },
    fragment: fragment && { ...(states[1] as GPUProgrammableStage), targets: fragment.targets },
  });
  return new Pipeline(raw, signature);
}

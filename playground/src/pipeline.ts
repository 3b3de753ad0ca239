// Asks this browser's WebGPU to create the pipeline, with vertex buffers and targets made up to fit.
import type { EntryPoint, Shader, Variable } from 'spvkit';
import { createComputePipeline, createRenderPipeline, deviceDescriptor } from 'spvkit/webgpu';

export interface Verdict {
  state: 'created' | 'rejected' | 'unknown';
  text: string;
}

interface Stage {
  shader: Shader;
  entryPoint: string;
  entry: EntryPoint;
}

const kindOf = ({ type }: Variable): 'uint' | 'sint' | 'float' => (/^u|u$/.test(type) ? 'uint' : /^i|i$/.test(type) ? 'sint' : 'float');

/** A vertex stage for a fragment stage that is alone. */
function feeder({ shader, entry }: Stage): Stage {
  const head = shader.code.slice(shader.code.indexOf(`fn ${entry.name}(`));
  const members = (entry.inputs ?? []).map(({ location, type }) =>
    `${new RegExp(`@location\\(${location}\\)( @interpolate\\(.*?\\))?`).exec(head)?.[0]} v${location}: ${type},`);
  const code = `${shader.code.includes('enable f16') ? 'enable f16;' : ''}
    struct Out { @builtin(position) position: vec4f, ${members.join(' ')} }
    @vertex fn main() -> Out { var out: Out; out.position.w = 1; return out; }`;
  const own: EntryPoint = { name: 'main', source: 'main', stage: 'vertex' };
  return { shader: { code, layout: { entryPoints: [own], requiredFeatures: [], flipY: false, overrides: [], bindings: [] } }, entryPoint: 'main', entry: own };
}

function draw(device: GPUDevice, vertex: Stage, fragment: Stage | undefined): Promise<unknown> {
  const attributes = (vertex.entry.inputs ?? []).map((input) => ({ shaderLocation: input.location, offset: 0, format: `${kindOf(input)}32x4` as const }));
  const outputs = fragment?.entry.outputs ?? [];
  const blend: GPUBlendState | undefined = outputs.some(({ blendSource }) => blendSource) ? { color: { srcFactor: 'src1' }, alpha: {} } : undefined;
  const targets: (GPUColorTargetState | null)[] = [];
  for (const output of outputs) targets[output.location] = { format: kindOf(output) === 'float' ? 'r8unorm' : `r8${kindOf(output) as 'uint' | 'sint'}`, blend };
  return createRenderPipeline(device, {
    yAxis: vertex.shader.layout.flipY ? 'down' : 'up',
    vertex: { ...vertex, buffers: [{ arrayStride: 16, attributes }] },
    fragment: fragment && { ...fragment, targets: Array.from(targets, (target) => target ?? null) },
    depthStencil: { format: 'depth24plus', depthWriteEnabled: true, depthCompare: 'less' },
  });
}

async function createAll(device: GPUDevice, shaders: Shader[]): Promise<void> {
  const stages = shaders.flatMap((shader) => shader.layout.entryPoints.map((entry) => ({ shader, entryPoint: entry.source, entry })));
  const [vertices = [], fragments = [], kernels = []] = ['vertex', 'fragment', 'compute'].map((kind) => stages.filter(({ entry }) => entry.stage === kind));
  for (const kernel of kernels) await createComputePipeline(device, kernel);
  if (shaders.length > 1 && vertices[0] && fragments[0]) return void (await draw(device, vertices[0], fragments[0]));
  for (const vertex of vertices) await draw(device, vertex, undefined);
  for (const fragment of fragments) await draw(device, feeder(fragment), fragment);
}

export async function tryPipeline(shaders: Shader[]): Promise<Verdict> {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) return { state: 'unknown', text: 'This browser has no WebGPU, so the pipeline was not tried.' };
  let device: GPUDevice | undefined;
  try {
    device = await adapter.requestDevice(deviceDescriptor(shaders));
    device.pushErrorScope('validation');
    const failure = await createAll(device, shaders).catch((error: Error) => error);
    const error = (await device.popErrorScope()) ?? failure; // the first says more, such as why a module is invalid
    if (error) throw error;
    return { state: 'created', text: "This browser's WebGPU creates the pipeline." };
  } catch (error) {
    return { state: 'rejected', text: `This browser's WebGPU does not create the pipeline: ${(error as Error).message}` };
  } finally {
    device?.destroy();
  }
}

// Says where each side runs. Both use the same Vulkan driver if they can, so that what Vulkan leaves
// to a driver (precision, centroids, the size of a subgroup) is no difference.
import { fileURLToPath } from 'node:url';
import { Browser } from './browser.mjs';
import { Child } from './child.mjs';
import { Dawn } from './dawn.mjs';
import { Vulkan } from './vulkan.mjs';

const SWIFTSHADER = { VK_ICD_FILENAMES: '/usr/lib/chromium/vk_swiftshader_icd.json' };
// Subgroups of four, as SwiftShader has.
const NARROW_LAVAPIPE = { LP_NATIVE_VECTOR_WIDTH: '128' };

// SwiftShader does not reject a module with a capability that it lacks, so only these go to it.
const swiftShaderCapabilities = new Set(Object.values({
  Matrix: 0, Shader: 1, ImageGatherExtended: 25, ClipDistance: 32, ImageCubeArray: 34, SampleRateShading: 35,
  InputAttachment: 40, Sampled1D: 43, Image1D: 44, SampledCubeArray: 45, SampledBuffer: 46, ImageBuffer: 47,
  StorageImageExtendedFormats: 49, ImageQuery: 50, InterpolationFunction: 52,
  DerivativeControl: 51, GroupNonUniform: 61, GroupNonUniformVote: 62, GroupNonUniformArithmetic: 63,
  GroupNonUniformBallot: 64, GroupNonUniformShuffle: 65, GroupNonUniformShuffleRelative: 66, GroupNonUniformQuad: 68,
  VulkanMemoryModel: 5345, VulkanMemoryModelDeviceScope: 5346, DemoteToHelperInvocation: 5379,
}));

// `guarded` is a second process, so that each keeps its pipeline from run to run.
const reference = (driver, env) => ({ driver, vulkan: new Vulkan(env), guarded: new Vulkan(env) });

function dawnProcess() {
  const child = new Child(process.execPath, [fileURLToPath(new URL('dawn-run.mjs', import.meta.url))], 3);
  return {
    request: (message, seconds) => child.request(Buffer.concat([new Uint8Array(Uint32Array.of(message.length).buffer), message]), seconds),
    stop: () => child.stop(),
    get running() { return child.running; },
  };
}

const dawns = { lavapipe: new Dawn(dawnProcess()), swiftshader: new Dawn(new Browser()) };
const references = [reference('lavapipe'), reference('lavapipe', NARROW_LAVAPIPE), reference('swiftshader', SWIFTSHADER)];

export const driverNames = Object.keys(dawns);
export const dawnOn = (driver) => dawns[driver];

// Where the original runs: on the driver that is asked for, if that can run it.
export function referenceFor(modules, { driver, original }) {
  const [lavapipe, narrow, swiftShader] = references;
  const capabilities = modules.flatMap((module) => module.capabilities);
  if (original === 'swiftshader' && capabilities.every((capability) => swiftShaderCapabilities.has(capability))) return swiftShader;
  return driver === 'swiftshader' ? narrow : lavapipe;
}

export function stopAll() {
  [...Object.values(dawns), ...references.flatMap((r) => [r.vulkan, r.guarded])].forEach((side) => side.stop());
}

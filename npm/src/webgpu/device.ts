import type { Shader } from '../layout.js';

/** Returns what to give `requestDevice` for some shaders, together with what `own` asks for. It throws if this browser's WGSL is too old. */
export function deviceDescriptor(shaders: Iterable<Shader>, own: GPUDeviceDescriptor = {}): GPUDeviceDescriptor {
  const features = new Set<string>(own.requiredFeatures);
  const limits = { ...own.requiredLimits };
  const language = globalThis.navigator?.gpu?.wgslLanguageFeatures;
  for (const { layout } of shaders) {
    layout.requiredFeatures.forEach((name) => features.add(name));
    for (const [name, value] of Object.entries(layout.requiredLimits ?? {})) limits[name] = Math.max(value, limits[name] ?? 0);
    const missing = layout.requiredLanguageFeatures?.find((name) => language && !language.has(name));
    if (missing) throw new Error(`a shader needs the language feature ${missing}, which this browser's WGSL lacks`);
  }
  return { ...own, requiredFeatures: [...features] as GPUFeatureName[], requiredLimits: limits };
}

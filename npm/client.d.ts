// The types of what the plug-ins import. Add "spvkit/client" to `types` in tsconfig.json.

declare module '*.spv' {
  import type { Layout, Shader } from 'spvkit/wgsl';
  export const code: string;
  export const layout: Layout;
  /** This shader, and those that its query names with `with=`. */
  export const stages: [Shader, ...Shader[]];
  const shader: Shader;
  export default shader;
}

import kernel from '../../docs/kernel.mlir?url';
import marble from '../../examples/renderer/shaders/marble.comp.spv?url';
import sceneFragment from '../../examples/renderer/shaders/scene.frag.spv?url';
import sceneVertex from '../../examples/renderer/shaders/scene.vert.spv?url';
import shade from '../../examples/shade.frag.spv?url';
import pointSize from '../point-size.spvasm?url';

export interface Sample {
  /** The address of each file, by its name. */
  files: Record<string, string>;
  switches?: string[];
  flags?: string;
}

export const samples: Record<string, Sample> = {
  'A textured fragment shader': { files: { 'shade.frag.spv': shade } },
  'Two stages with a shadow map': {
    files: { 'scene.vert.spv': sceneVertex, 'scene.frag.spv': sceneFragment },
    switches: ['flip-y'],
    flags: '--sampler 0.2=filter:linear,address:border,border:white,max-lod:0',
  },
  'A kernel that writes an image': { files: { 'marble.comp.spv': marble } },
  'A kernel in MLIR': { files: { 'kernel.mlir': kernel }, flags: '--passes spirv-lower-abi-attrs,spirv-update-vce' },
  'A shader that is refused': { files: { 'point-size.spvasm': pointSize } },
};

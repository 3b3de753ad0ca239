// Package legalize rewrites a verified module in the direct form until WGSL can
// say it exactly, or refuses it. Each gap between the languages is one pass.
//
// The writer may rely on this about the result:
//
//   - Every function and global that is left is reached from one of Unit.Entries.
//     Debug and non-semantic ops may remain, and are not written.
//   - An entry function takes its inputs as parameters and returns nothing or a
//     struct. Parameters and members carry Location, BuiltIn, Index, Invariant
//     and interpolation decorations, and have the types that WGSL gives them.
//   - Globals are Private, Workgroup, Uniform, StorageBuffer (read-only if
//     NonWritable), PushConstant (immediate) or UniformConstant. DescriptorSet
//     and Binding are the final group and binding.
//   - Strides are WGSL's own. A member's Offset, where it has one, is one that
//     @size on the member before can give. Types that differ only in stride
//     are spelled alike.
//   - A texture's type says which WGSL type it is: IsDepth for texture_depth_*,
//     NoSampler with a Format and Access for texture_storage_*. See also
//     Unit.Atomic and Unit.ComparisonSampler. A handle is an OpLoad of a global
//     that is an argument of an OpWGSLCall.
//   - A pointer parameter is to a whole Function variable that no other argument
//     aliases. Pointers are never stored, selected or passed to a block.
//   - Image, atomic and subgroup instructions are OpWGSLCall; see Unit.Call.
//   - Specialization constants that remain are in Unit.Overrides, or make up
//     the length of an array in workgroup memory; see LengthOperation.
//   - Control flow is what if, switch, loop, break and continue can say.
package legalize

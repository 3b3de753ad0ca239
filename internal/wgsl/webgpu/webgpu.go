// Package webgpu holds facts of the WebGPU specification: stages, optional features,
// limits and texture formats. It knows nothing of any shader.
package webgpu

// Stages is a set of shader stages, with the bits of GPUShaderStage.
type Stages uint8

// The stages.
const (
	Vertex Stages = 1 << iota
	Fragment
	Compute
	// OtherStage stands for all that WebGPU lacks. Nothing has it once the refusals have passed.
	OtherStage
)

// Name returns what WebGPU calls one stage.
func (s Stages) Name() string {
	return [...]string{Vertex: "vertex", Fragment: "fragment", Compute: "compute"}[s]
}

// Features is a set of optional features of a device.
type Features uint16

// The features.
const (
	ShaderF16 Features = 1 << iota
	Subgroups
	ClipDistances
	DualSourceBlending
	PrimitiveIndex
	TextureFormatsTier1
	TextureFormatsTier2
	BGRA8UnormStorage
)

// A Feature is what one feature is called.
type Feature struct {
	Bit       Features
	Name      string // its GPUFeatureName
	Extension string // what WGSL must enable for it, if anything
}

// AllFeatures lists the features.
var AllFeatures = [...]Feature{
	{ShaderF16, "shader-f16", "f16"},
	{Subgroups, "subgroups", "subgroups"},
	{ClipDistances, "clip-distances", "clip_distances"},
	{DualSourceBlending, "dual-source-blending", "dual_source_blending"},
	{PrimitiveIndex, "primitive-index", "primitive_index"},
	{TextureFormatsTier1, "texture-formats-tier1", ""},
	{TextureFormatsTier2, "texture-formats-tier2", ""},
	{BGRA8UnormStorage, "bgra8unorm-storage", ""},
}

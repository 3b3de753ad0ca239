// Package layout declares the layout file, which tells a host how to bind a
// translated shader. Hosts store these files, so fields are never renamed or dropped.
package layout

// File is a layout file. Its lists are never null, but for those that a file from an earlier release lacks. schema.json describes it too.
type File struct {
	EntryPoints []EntryPoint `json:"entryPoints"`
	// RequiredFeatures is GPUFeatureName values.
	RequiredFeatures []string `json:"requiredFeatures"`
	// RequiredLimits has the least value that will do for each limit whose default does not, as requestDevice takes it.
	RequiredLimits map[string]uint64 `json:"requiredLimits"`
	// RequiredLanguageFeatures is what navigator.gpu.wgslLanguageFeatures must have.
	RequiredLanguageFeatures []string `json:"requiredLanguageFeatures"`
	// ImmediateSize is for the pipeline layout. It is 0 unless push constants are immediate data.
	ImmediateSize uint32 `json:"immediateSize"`
	// ImmediateRanges is the bytes of immediate data that must be set. It may have padding outside Vulkan's range, which takes any value.
	ImmediateRanges []Range `json:"immediateRanges,omitempty"`
	// FlipY says whether the Y of the position is negated.
	FlipY     bool       `json:"flipY"`
	Overrides []Override `json:"overrides"`
	// Bindings is sorted by group and binding.
	Bindings []Binding `json:"bindings"`
}

// EntryPoint is one entry point of the WGSL.
type EntryPoint struct {
	Name   string `json:"name"`   // in the WGSL
	Source string `json:"source"` // in the SPIR-V
	Stage  string `json:"stage"`  // "vertex", "fragment" or "compute"
	// Inputs and Outputs are those with a location.
	Inputs  []Variable `json:"inputs"`
	Outputs []Variable `json:"outputs"`
	// WorkgroupSize is that of a compute shader, with the overrides at their defaults.
	WorkgroupSize [3]uint32 `json:"workgroupSize,omitzero"`
	// Bindings is the entries of File.Bindings that it uses.
	Bindings []BindingPoint `json:"bindings"`
}

// Variable is an input or an output of an entry point.
type Variable struct {
	Location uint32 `json:"location"`
	Name     string `json:"name"`
	Type     string `json:"type"` // as WGSL spells it: "vec3f"
	// BlendSource is 1 for the second output of dual-source blending.
	BlendSource uint32 `json:"blendSource,omitempty"`
}

// BindingPoint names a Binding.
type BindingPoint struct {
	Group   uint32 `json:"group"`
	Binding uint32 `json:"binding"`
}

// Range is some bytes.
type Range struct {
	Offset uint32 `json:"offset"`
	Size   uint32 `json:"size"`
}

// Override is a pipeline constant. It has an ID or a Source, and always a default.
type Override struct {
	ID     *uint32 `json:"id,omitempty"` // of the specialization constant
	Name   string  `json:"name"`
	Type   string  `json:"type"`
	Source string  `json:"source,omitempty"` // what it stands for: "ViewIndex" or "SampleCount"
	// Fixed says that the WGSL needed the value, and that a pipeline which sets another is rejected.
	Fixed bool `json:"fixed,omitempty"`
	// Value is that value, with 1 for true. It is nil if JSON cannot say it.
	Value *float64 `json:"value,omitempty"`
}

// Binding is a GPUBindGroupLayoutEntry with its group, name and source. Exactly
// one of Buffer, Sampler, Texture and StorageTexture is set.
type Binding struct {
	Group   uint32 `json:"group"`
	Binding uint32 `json:"binding"`
	Name    string `json:"name"`
	// Visibility is GPUShaderStage bits.
	Visibility     uint32          `json:"visibility"`
	Buffer         *Buffer         `json:"buffer,omitempty"`
	Sampler        *Sampler        `json:"sampler,omitempty"`
	Texture        *Texture        `json:"texture,omitempty"`
	StorageTexture *StorageTexture `json:"storageTexture,omitempty"`
	// Descriptor says how to create a sampler whose state was given.
	Descriptor *SamplerDescriptor `json:"descriptor,omitempty"`
	// Emulates is set if the buffer stands for an image.
	Emulates *Image `json:"emulates,omitempty"`
	Source   Source `json:"source"`
}

// Buffer is a GPUBufferBindingLayout.
type Buffer struct {
	Type             string `json:"type"`
	MinBindingSize   uint32 `json:"minBindingSize"`
	HasDynamicOffset bool   `json:"hasDynamicOffset,omitempty"`
}

// Image says what a buffer holds in the place of an image.
type Image struct {
	// Kind is "texelBuffer" for texels alone, or "storageImage" for rows of texels after four 32-bit words:
	// the width, the height, the depth or the number of layers, and the bytes from one row to the next.
	Kind string `json:"kind"`
	// Format is a GPUTextureFormat.
	Format string `json:"format"`
}

// Sampler is a GPUSamplerBindingLayout.
type Sampler struct {
	Type string `json:"type"`
}

// SamplerDescriptor is a GPUSamplerDescriptor. For a comparison sampler the host adds compare.
type SamplerDescriptor struct {
	AddressModeU string  `json:"addressModeU"`
	AddressModeV string  `json:"addressModeV"`
	AddressModeW string  `json:"addressModeW"`
	MagFilter    string  `json:"magFilter"`
	MinFilter    string  `json:"minFilter"`
	MipmapFilter string  `json:"mipmapFilter"`
	LodMinClamp  float32 `json:"lodMinClamp"`
	LodMaxClamp  float32 `json:"lodMaxClamp"`
}

// Texture is a GPUTextureBindingLayout.
type Texture struct {
	SampleType    string `json:"sampleType"`
	ViewDimension string `json:"viewDimension"`
	Multisampled  bool   `json:"multisampled"`
}

// StorageTexture is a GPUStorageTextureBindingLayout.
type StorageTexture struct {
	Access        string `json:"access"`
	Format        string `json:"format"`
	ViewDimension string `json:"viewDimension"`
}

// Source names what to bind: the push constants, the draw parameters, or a descriptor.
type Source struct {
	PushConstants bool `json:"pushConstants,omitempty"`
	// DrawParameters is a buffer of three 32-bit words: the base vertex, the base instance and the index of the draw.
	DrawParameters bool `json:"drawParameters,omitempty"`
	*Descriptor         // nil for those two
}

// Descriptor is a place in a Vulkan descriptor set.
type Descriptor struct {
	Set     uint32  `json:"set"`
	Binding uint32  `json:"binding"`
	Element *uint32 `json:"element,omitempty"` // nil unless the binding is an array
	Layer   *uint32 `json:"layer,omitempty"`   // nil unless the texture is one layer of a multisampled array
}

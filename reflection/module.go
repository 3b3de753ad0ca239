// Package reflection tells an application what a module needs from it: entry
// points, stage inputs and outputs, descriptors, buffer layouts and
// specialization constants. spvkit.Reflect returns a [Module], which as JSON is
// the output of "spvkit reflect --json".
//
// Enumerants of SPIR-V are spelled as in its specification. Whatever depends on
// a specialization constant is given at the constant's default.
package reflection

// Module describes one SPIR-V module.
type Module struct {
	// Version is the version of SPIR-V, such as "1.3".
	Version string `json:"version"`
	// Generator is the header's word: a tool's registered number, then its version, in 16 bits each.
	Generator       uint32   `json:"generator"`
	Source          *Source  `json:"source,omitempty"`
	AddressingModel string   `json:"addressingModel"`
	MemoryModel     string   `json:"memoryModel"`
	Capabilities    []string `json:"capabilities"`
	Extensions      []string `json:"extensions"`

	EntryPoints []EntryPoint `json:"entryPoints"`
	// Sets is sorted by number.
	Sets          []DescriptorSet `json:"sets"`
	PushConstants []Block         `json:"pushConstants"`
	// Heaps has the built-ins through which it reads descriptor heaps, such as "ResourceHeapEXT".
	Heaps []string `json:"heaps,omitempty"`
	// ShaderRecords has the blocks that ray tracing stages read from the shader binding table.
	ShaderRecords []Block `json:"shaderRecords,omitempty"`
	// Uniforms has what only OpenGL allows: uniforms outside blocks, and atomic counters.
	Uniforms []Variable `json:"uniforms,omitempty"`
	// SpecConstants is sorted by id.
	SpecConstants []SpecConstant `json:"specConstants"`
	// Pointees has each type that a pointer points to, once. They may point to each other.
	Pointees []Type `json:"pointees,omitempty"`
}

// Source says what a module was compiled from.
type Source struct {
	Language string `json:"language"`
	Version  uint32 `json:"version"`
	File     string `json:"file,omitempty"`
}

// EntryPoint is one shader of a module.
type EntryPoint struct {
	Name  string `json:"name"`
	Stage Stage  `json:"stage"`
	// WorkgroupSize is x, y and z, or empty if the shader has none.
	WorkgroupSize []Extent `json:"workgroupSize,omitempty"`
	// Modes has its execution modes, except those that give the workgroup size.
	Modes []Mode `json:"modes,omitempty"`
	// Inputs and Outputs are sorted by location, with built-ins last.
	Inputs  []Variable `json:"inputs"`
	Outputs []Variable `json:"outputs"`
	// Payloads has the task payload, ray payloads, hit attributes and callable data.
	Payloads []Variable `json:"payloads,omitempty"`
	// SamplerPairs has each image and sampler that meet in an instruction, sorted by their bindings.
	SamplerPairs []SamplerPair `json:"samplerPairs"`
}

// SamplerPair is an image and a sampler that are used together. A combined image sampler is both.
// Two that meet with and without a comparison make two pairs.
type SamplerPair struct {
	Image      Resource `json:"image"`
	Sampler    Resource `json:"sampler"`
	Comparison bool     `json:"comparison"`
}

// Resource names a Binding.
type Resource struct {
	Slot
	Name string `json:"name"`
}

// Extent is a size that a specialization constant may change.
type Extent struct {
	Value uint32 `json:"value"`
	// Specialized says that it depends on specialization constants, and SpecID that it is one.
	Specialized bool    `json:"specialized,omitempty"`
	SpecID      *uint32 `json:"specId,omitempty"`
}

// Mode is an execution mode. An operand that is a constant is given by its value.
type Mode struct {
	Name     string   `json:"name"`
	Operands []uint32 `json:"operands,omitempty"`
}

// User is an entry point that uses a resource, in the sense of Vulkan's static use.
type User struct {
	Name  string `json:"name"`
	Stage Stage  `json:"stage"`
}

// DescriptorSet is the resources of one set, sorted by binding. Several may share a binding.
type DescriptorSet struct {
	Set      uint32    `json:"set"`
	Bindings []Binding `json:"bindings"`
}

// Binding is one resource, or one array of them.
type Binding struct {
	Binding        uint32         `json:"binding"`
	Name           string         `json:"name"`
	DescriptorType DescriptorType `json:"descriptorType"`
	// Count is the number of descriptors, or 0 if the application chooses it.
	Count uint32 `json:"count"`
	// Access is what the declaration of a storage buffer or a storage image allows.
	Access               Access  `json:"access,omitempty"`
	InputAttachmentIndex *uint32 `json:"inputAttachmentIndex,omitempty"`
	// Counter is the buffer that counts the elements of an HLSL append or consume buffer.
	Counter *Slot `json:"counter,omitempty"`
	// UserType is the HLSL type, if the compiler recorded it.
	UserType string `json:"userType,omitempty"`
	UsedBy   []User `json:"usedBy"`
	Type     Type   `json:"type"`
}

// Slot is a place in the descriptor sets.
type Slot struct {
	Set     uint32 `json:"set"`
	Binding uint32 `json:"binding"`
}

// Block is a block of push constants, or a shader record.
type Block struct {
	Name string `json:"name"`
	// Offset and Size are the range from its first member to the end of its
	// last, widened to multiples of 4 as a VkPushConstantRange must be.
	Offset uint32 `json:"offset"`
	Size   uint64 `json:"size"`
	UsedBy []User `json:"usedBy"`
	Type   Type   `json:"type"`
}

// Variable is an input or an output of a stage, a payload, or a plain uniform.
type Variable struct {
	Name         string `json:"name"`
	StorageClass string `json:"storageClass"`
	Placement
	// Locations is how many it takes. An array over a patch's or a primitive's vertices counts as one element.
	Locations uint32 `json:"locations,omitempty"`
	// Format is that of a vertex attribute that fills one of its vectors.
	Format Format `json:"format,omitempty"`
	// Binding is set for an atomic counter.
	Binding *uint32 `json:"binding,omitempty"`
	Type    Type    `json:"type"`
}

// Placement says how a variable or a member connects to the stages beside it.
type Placement struct {
	Location  *uint32 `json:"location,omitempty"`
	Component uint32  `json:"component,omitempty"`
	// Index is 1 for the second source of dual-source blending.
	Index   uint32 `json:"index,omitempty"`
	BuiltIn string `json:"builtIn,omitempty"`
	// Semantic is the HLSL semantic, if the compiler recorded it.
	Semantic string `json:"semantic,omitempty"`
	// Qualifiers has the decorations without operands, such as Flat, Patch or NonWritable.
	Qualifiers []string `json:"qualifiers,omitempty"`
}

// SpecConstant is a constant that the application may set.
type SpecConstant struct {
	ID   uint32 `json:"id"`
	Name string `json:"name"`
	// Size is that of its VkSpecializationMapEntry: 4 for a boolean.
	Size    uint32  `json:"size"`
	Default Literal `json:"default"`
	// Bits is the default as it lies in memory.
	Bits uint64 `json:"bits"`
	Type Type   `json:"type"`
}

// Type is a type with its layout. Its Kind says which other fields are set.
type Type struct {
	Kind Kind `json:"kind"`
	// Name is a struct's own name, or a short spelling such as "vec3<f32>".
	Name string `json:"name"`
	// Size is in bytes, where the layout is explicit. An array or a matrix
	// takes whole strides, a struct ends with its last member, and a runtime array takes none.
	Size uint64 `json:"size,omitempty"`

	// Scalar and Width, in bits, are those of a scalar, a vector or a matrix, or of an image's texels.
	Scalar Kind   `json:"scalar,omitempty"`
	Width  uint32 `json:"width,omitempty"`
	// Rows is also the length of a vector.
	Rows     uint32 `json:"rows,omitempty"`
	Columns  uint32 `json:"columns,omitempty"`
	RowMajor bool   `json:"rowMajor,omitempty"`
	// Stride is the distance between the elements of an array, or the columns or rows of a matrix.
	Stride uint32 `json:"stride,omitempty"`

	// Length is nil for a runtime array.
	Length  *Extent  `json:"length,omitempty"`
	Element *Type    `json:"element,omitempty"`
	Members []Member `json:"members,omitempty"`
	Image   *Image   `json:"image,omitempty"`
	// Pointee is an index of Module.Pointees, or nil if the pointer has no type.
	Pointee *int `json:"pointee,omitempty"`
}

// Innermost returns t without the arrays around it.
func (t *Type) Innermost() *Type {
	for t.Element != nil {
		t = t.Element
	}
	return t
}

// Member is one member of a struct.
type Member struct {
	Name string `json:"name"`
	// Offset is from the start of its struct, where the layout is explicit.
	Offset *uint32 `json:"offset,omitempty"`
	// Unused marks a member of a block that no entry point reads or writes. Nested members do not have it.
	Unused bool `json:"unused,omitempty"`
	Placement
	Type Type `json:"type"`
}

// Image is the shape of an image.
type Image struct {
	Dim          string `json:"dim"`
	Arrayed      bool   `json:"arrayed"`
	Multisampled bool   `json:"multisampled"`
	// Depth is the type's own flag. Compilers need not set it for an image that they compare with.
	Depth bool `json:"depth"`
	// Format is set if a storage image declares one.
	Format string `json:"format,omitempty"`
}

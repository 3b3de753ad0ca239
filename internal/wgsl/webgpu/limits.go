package webgpu

// A Limit is one of a device's limits that a shader can pass. The others depend on the host alone,
// but for maxBindingsPerBindGroup, below which every binding is put.
type Limit uint8

// The limits.
const (
	BindGroups Limit = iota
	DynamicUniformBuffers
	DynamicStorageBuffers
	SampledTextures
	Samplers
	StorageBuffers
	StorageTextures
	UniformBuffers
	UniformBufferSize
	StorageBufferSize
	BufferSize
	ImmediateSize
	VertexAttributes
	InterStageVariables
	ColorAttachments
	WorkgroupStorageSize
	WorkgroupInvocations
	WorkgroupSizeX
	WorkgroupSizeY
	WorkgroupSizeZ
	NumLimits
)

// Limits has each limit's name and default. On a device with the core features, those for
// storage in vertex and in fragment shaders follow the one for any stage.
var Limits = [NumLimits]struct {
	Name    string
	Default uint64
}{
	BindGroups:            {"maxBindGroups", MaxBindGroups},
	DynamicUniformBuffers: {"maxDynamicUniformBuffersPerPipelineLayout", 8},
	DynamicStorageBuffers: {"maxDynamicStorageBuffersPerPipelineLayout", 4},
	SampledTextures:       {"maxSampledTexturesPerShaderStage", 16},
	Samplers:              {"maxSamplersPerShaderStage", 16},
	StorageBuffers:        {"maxStorageBuffersPerShaderStage", 8},
	StorageTextures:       {"maxStorageTexturesPerShaderStage", 4},
	UniformBuffers:        {"maxUniformBuffersPerShaderStage", 12},
	UniformBufferSize:     {"maxUniformBufferBindingSize", 64 << 10},
	StorageBufferSize:     {"maxStorageBufferBindingSize", 128 << 20},
	BufferSize:            {"maxBufferSize", 256 << 20},
	ImmediateSize:         {"maxImmediateSize", 64},
	VertexAttributes:      {"maxVertexAttributes", 16},
	InterStageVariables:   {"maxInterStageShaderVariables", 16},
	ColorAttachments:      {"maxColorAttachments", 8},
	WorkgroupStorageSize:  {"maxComputeWorkgroupStorageSize", 16 << 10},
	WorkgroupInvocations:  {"maxComputeInvocationsPerWorkgroup", 256},
	WorkgroupSizeX:        {"maxComputeWorkgroupSizeX", 256},
	WorkgroupSizeY:        {"maxComputeWorkgroupSizeY", 256},
	WorkgroupSizeZ:        {"maxComputeWorkgroupSizeZ", 64},
}

// Limits that every device has.
const (
	MaxBindGroups           = 4
	MaxBindingsPerBindGroup = 1000
	// MaxOverrideID is the highest number that @id takes.
	MaxOverrideID = 65535
)

// What every WGSL compiler takes (section "Limits" of WGSL). One may take more, and cannot be asked.
const (
	MaxParameters      = 255
	SureMembers        = 1023
	SureTypeDepth      = 15
	SureSelectors      = 1023
	SureVariableBytes  = 8192 // the private ones of a shader, and those of one function
	SureArrayArguments = 2047
)

// LanguageFeatures is a set of the optional parts of WGSL that need no feature of the device.
type LanguageFeatures uint8

// The language features, in the order of their names.
const (
	ImmediateAddressSpace LanguageFeatures = 1 << iota
	PackedDotProducts
	ReadableStorageTextures
	SubgroupID
	Tier1TexelFormats
)

// AllLanguageFeatures lists them. One that is Unspoken gets no requires directive, since some compiler has it and does not know its name.
var AllLanguageFeatures = [...]struct {
	Bit      LanguageFeatures
	Name     string
	Unspoken bool
}{
	{ImmediateAddressSpace, "immediate_address_space", false},
	{PackedDotProducts, "packed_4x8_integer_dot_product", false},
	{ReadableStorageTextures, "readonly_and_readwrite_storage_textures", false},
	{SubgroupID, "subgroup_id", false},
	{Tier1TexelFormats, "texture_formats_tier1", true},
}

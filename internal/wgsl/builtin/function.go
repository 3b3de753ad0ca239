// Package builtin lists what lowered code may call and name: WGSL's built-in functions, the
// helpers that spvkit writes in WGSL, built-in values, and the spelling of built-in types.
// It assumes only that the types it is given are ones that WGSL has.
//
// Functions that mean just what a SPIR-V instruction does, such as sin, are not here: the
// instruction stays in the module, and the writer spells it.
package builtin

// Function is a built-in function of WGSL, or a helper.
type Function uint16

// WGSL's own functions.
const (
	None Function = iota

	Phony // no function, but "_ = x", which uses x to no effect

	Dot4I8Packed
	Dot4U8Packed
	Frexp
	Modf

	TextureDimensions
	TextureGather
	TextureGatherCompare
	TextureLoad
	TextureLoadWritable // textureLoad of a texture that the shader also writes
	TextureNumLayers
	TextureNumLevels
	TextureNumSamples
	TextureSample
	TextureSampleBias
	TextureSampleCompare
	TextureSampleCompareLevel
	TextureSampleGrad
	TextureSampleLevel
	TextureStore

	AtomicAdd
	AtomicAnd
	AtomicCompareExchangeWeak
	AtomicExchange
	AtomicLoad
	AtomicMax
	AtomicMin
	AtomicOr
	AtomicStore
	AtomicSub
	AtomicXor

	StorageBarrier
	TextureBarrier
	WorkgroupBarrier
	WorkgroupUniformLoad

	QuadBroadcast
	QuadSwapDiagonal
	QuadSwapX
	QuadSwapY
	SubgroupAdd
	SubgroupAll
	SubgroupAnd
	SubgroupAny
	SubgroupBallot
	SubgroupBroadcast
	SubgroupBroadcastFirst
	SubgroupElect
	SubgroupExclusiveAdd
	SubgroupExclusiveMul
	SubgroupInclusiveAdd
	SubgroupInclusiveMul
	SubgroupMax
	SubgroupMin
	SubgroupMul
	SubgroupOr
	SubgroupShuffle
	SubgroupShuffleDown
	SubgroupShuffleUp
	SubgroupShuffleXor
	SubgroupXor

	firstHelper
)

// Effects says what a call does besides giving a result. With none, it is pure.
type Effects uint8

// The effects.
const (
	Reads        Effects = 1 << iota // reads memory that the shader may write
	Writes                           // writes memory or is a barrier: it stays in order, used or not
	Derives                          // reads other invocations: it stays in its block
	NeedsUniform                     // WGSL rejects it in control flow that may not be uniform
	GivesUniform                     // its result is uniform, whatever its arguments are
	Varies                           // its result is not uniform, whatever its arguments are

	implicitLevel = Derives | Varies
	updates       = Reads | Writes | Varies
	waits         = Reads | Writes | NeedsUniform
	acrossLanes   = Reads | Derives | Varies
)

// Info describes a function.
type Info struct {
	// Name is WGSL's name for it, or of a helper that of its section in the folder helpers.
	Name    string
	Effects Effects
	Signature
}

// Info returns the description of f.
func (f Function) Info() *Info {
	if f.IsHelper() {
		return &helpers[f-firstHelper].Info
	}
	return &functions[f]
}

// IsHelper reports whether f is written by spvkit, and is not WGSL's own.
func (f Function) IsHelper() bool { return f >= firstHelper }

// TakesTexture reports whether f is one of WGSL's functions on textures.
func (f Function) TakesTexture() bool { return f >= TextureDimensions && f <= TextureStore }

// IsAcrossLanes reports whether f is a subgroup or quad operation.
func (f Function) IsAcrossLanes() bool { return f.Info().Effects == acrossLanes }

var functions = [firstHelper]Info{
	Phony: {"_ = ", Writes, Signature{params{u32}, void}},

	Dot4I8Packed: {"dot4I8Packed", 0, Signature{params{u32, u32}, i32}},
	Dot4U8Packed: {"dot4U8Packed", 0, Signature{params{u32, u32}, u32}},
	Frexp:        {"frexp", 0, Signature{params{floats}, record}},
	Modf:         {"modf", 0, Signature{params{floats}, record}},

	TextureDimensions:         {"textureDimensions", 0, Signature{params{anyTexture, optionalLevel}, size}},
	TextureGather:             {"textureGather", 0, Signature{params{component, sampledTexture, sampler, place, layer, optionalOffset}, fourTexels}},
	TextureGatherCompare:      {"textureGatherCompare", 0, Signature{params{depthTexture, comparison, place, layer, f32, optionalOffset}, fourTexels}},
	TextureLoad:               {"textureLoad", 0, Signature{params{anyTexture, texelPlace, layer, levelOrSample}, texel}},
	TextureLoadWritable:       {"textureLoad", Reads | Varies, Signature{params{storageTexture, texelPlace, layer}, texel}},
	TextureNumLayers:          {"textureNumLayers", 0, Signature{params{anyTexture}, u32}},
	TextureNumLevels:          {"textureNumLevels", 0, Signature{params{sampledTexture}, u32}},
	TextureNumSamples:         {"textureNumSamples", 0, Signature{params{anyTexture}, u32}},
	TextureSample:             {"textureSample", implicitLevel, Signature{params{sampledTexture, sampler, place, layer, optionalOffset}, texel}},
	TextureSampleBias:         {"textureSampleBias", implicitLevel, Signature{params{sampledTexture, sampler, place, layer, f32, optionalOffset}, texel}},
	TextureSampleCompare:      {"textureSampleCompare", implicitLevel, Signature{params{depthTexture, comparison, place, layer, f32, optionalOffset}, f32}},
	TextureSampleCompareLevel: {"textureSampleCompareLevel", 0, Signature{params{depthTexture, comparison, place, layer, f32, optionalOffset}, f32}},
	TextureSampleGrad:         {"textureSampleGrad", 0, Signature{params{sampledTexture, sampler, place, layer, place, place, optionalOffset}, texel}},
	TextureSampleLevel:        {"textureSampleLevel", 0, Signature{params{sampledTexture, sampler, place, layer, lod, optionalOffset}, texel}},
	TextureStore:              {"textureStore", Writes, Signature{params{storageTexture, texelPlace, layer, texel}, void}},

	AtomicAdd:                 {"atomicAdd", updates, atomicUpdate},
	AtomicAnd:                 {"atomicAnd", updates, atomicUpdate},
	AtomicCompareExchangeWeak: {"atomicCompareExchangeWeak", updates, Signature{params{atomicPointer, same, same}, record}},
	AtomicExchange:            {"atomicExchange", updates, atomicUpdate},
	AtomicLoad:                {"atomicLoad", Reads | Varies, Signature{params{atomicPointer}, same}},
	AtomicMax:                 {"atomicMax", updates, atomicUpdate},
	AtomicMin:                 {"atomicMin", updates, atomicUpdate},
	AtomicOr:                  {"atomicOr", updates, atomicUpdate},
	AtomicStore:               {"atomicStore", Writes, Signature{params{atomicPointer, same}, void}},
	AtomicSub:                 {"atomicSub", updates, atomicUpdate},
	AtomicXor:                 {"atomicXor", updates, atomicUpdate},

	StorageBarrier:       {"storageBarrier", waits, Signature{nil, void}},
	TextureBarrier:       {"textureBarrier", waits, Signature{nil, void}},
	WorkgroupBarrier:     {"workgroupBarrier", waits, Signature{nil, void}},
	WorkgroupUniformLoad: {"workgroupUniformLoad", waits | GivesUniform, Signature{params{workgroupPointer}, same}},

	QuadBroadcast:          {"quadBroadcast", acrossLanes, Signature{params{numbers, constantLane}, same}},
	QuadSwapDiagonal:       {"quadSwapDiagonal", acrossLanes, ofNumbers},
	QuadSwapX:              {"quadSwapX", acrossLanes, ofNumbers},
	QuadSwapY:              {"quadSwapY", acrossLanes, ofNumbers},
	SubgroupAdd:            {"subgroupAdd", acrossLanes, ofNumbers},
	SubgroupAll:            {"subgroupAll", acrossLanes, Signature{params{boolean}, boolean}},
	SubgroupAnd:            {"subgroupAnd", acrossLanes, ofIntegers},
	SubgroupAny:            {"subgroupAny", acrossLanes, Signature{params{boolean}, boolean}},
	SubgroupBallot:         {"subgroupBallot", acrossLanes, Signature{params{boolean}, vec4u}},
	SubgroupBroadcast:      {"subgroupBroadcast", acrossLanes, Signature{params{numbers, constantLane}, same}},
	SubgroupBroadcastFirst: {"subgroupBroadcastFirst", acrossLanes, ofNumbers},
	SubgroupElect:          {"subgroupElect", acrossLanes, Signature{nil, boolean}},
	SubgroupExclusiveAdd:   {"subgroupExclusiveAdd", acrossLanes, ofNumbers},
	SubgroupExclusiveMul:   {"subgroupExclusiveMul", acrossLanes, ofNumbers},
	SubgroupInclusiveAdd:   {"subgroupInclusiveAdd", acrossLanes, ofNumbers},
	SubgroupInclusiveMul:   {"subgroupInclusiveMul", acrossLanes, ofNumbers},
	SubgroupMax:            {"subgroupMax", acrossLanes, ofNumbers},
	SubgroupMin:            {"subgroupMin", acrossLanes, ofNumbers},
	SubgroupMul:            {"subgroupMul", acrossLanes, ofNumbers},
	SubgroupOr:             {"subgroupOr", acrossLanes, ofIntegers},
	SubgroupShuffle:        {"subgroupShuffle", acrossLanes, shuffle},
	SubgroupShuffleDown:    {"subgroupShuffleDown", acrossLanes, shuffle},
	SubgroupShuffleUp:      {"subgroupShuffleUp", acrossLanes, shuffle},
	SubgroupShuffleXor:     {"subgroupShuffleXor", acrossLanes, shuffle},
	SubgroupXor:            {"subgroupXor", acrossLanes, ofIntegers},
}

// The signatures that several functions share.
var (
	atomicUpdate = Signature{params{atomicPointer, same}, same}
	ofNumbers    = Signature{params{numbers}, same}
	ofIntegers   = Signature{params{integers}, same}
	shuffle      = Signature{params{numbers, u32}, same}
)

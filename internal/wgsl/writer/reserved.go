package writer

// reservedWords may name nothing: WGSL's keywords and reserved words, then those that naga reserves too.
const reservedWords = `
NULL Self abstract active alias alignas alignof as asm asm_fragment async attribute auto await become binding_array
break case cast catch class co_await co_return co_yield coherent column_major common compile compile_fragment concept
const const_assert const_cast consteval constexpr constinit continue continuing crate debugger decltype default delete
demote demote_to_helper diagnostic discard do dynamic_cast else enable enum explicit export extends extern external
fallthrough false filter final finally fn for friend from fxgroup get goto groupshared highp if impl implements import
inline instanceof interface layout let loop lowp macro macro_rules match mediump meta mod module move mut mutable
namespace new nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null nullptr of operator
override package packoffset partition pass patch pixelfragment precise precision premerge priv protected pub public
readonly ref regardless register reinterpret_cast require requires resource restrict return self set shared sizeof
smooth snorm static static_assert static_cast std struct subroutine super switch target template this thread_local
throw trait true try type typedef typeid typename typeof union unless unorm unsafe unsized use using var varying
virtual volatile wgsl where while with writeonly yield` + `
array atomic bool f16 f32 f64 i32 i64 u32 u64 ptr sampler sampler_comparison texture_1d texture_2d texture_2d_array
texture_3d texture_cube texture_cube_array texture_multisampled_2d texture_depth_multisampled_2d texture_external
texture_storage_1d texture_storage_2d texture_storage_2d_array texture_storage_3d texture_depth_2d
texture_depth_2d_array texture_depth_cube texture_depth_cube_array vec2 vec3 vec4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3
mat3x4 mat4x2 mat4x3 mat4x4 handle`

// predeclaredWords are the built-in aliases, functions and enumerants, which a
// declaration would hide. A member of a struct hides nothing.
const predeclaredWords = `
function private workgroup uniform storage immediate push_constant read write read_write bitcast all any select
arrayLength abs acos acosh asin asinh atan atanh atan2 ceil clamp cos cosh countLeadingZeros countOneBits
countTrailingZeros cross degrees determinant distance dot dot4U8Packed dot4I8Packed exp exp2 extractBits faceForward
firstLeadingBit firstTrailingBit floor fma fract frexp insertBits inverseSqrt ldexp length log log2 max min mix modf
normalize pow quantizeToF16 radians reflect refract reverseBits round saturate sign sin sinh smoothstep sqrt step tan
tanh transpose trunc dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine fwidth fwidthCoarse fwidthFine
textureDimensions textureGather textureGatherCompare textureLoad textureNumLayers textureNumLevels textureNumSamples
textureSample textureSampleBias textureSampleCompare textureSampleCompareLevel textureSampleGrad textureSampleLevel
textureSampleBaseClampToEdge textureStore atomicLoad atomicStore atomicAdd atomicSub atomicMax atomicMin atomicAnd
atomicOr atomicXor atomicExchange atomicCompareExchangeWeak pack4x8snorm pack4x8unorm pack4xI8 pack4xU8 pack4xI8Clamp
pack4xU8Clamp pack2x16snorm pack2x16unorm pack2x16float unpack4x8snorm unpack4x8unorm unpack4xI8 unpack4xU8
unpack2x16snorm unpack2x16unorm unpack2x16float storageBarrier textureBarrier workgroupBarrier workgroupUniformLoad
subgroupAdd subgroupExclusiveAdd subgroupInclusiveAdd subgroupAll subgroupAnd subgroupAny subgroupBallot
subgroupBroadcast subgroupBroadcastFirst subgroupElect subgroupMax subgroupMin subgroupMul subgroupExclusiveMul
subgroupInclusiveMul subgroupOr subgroupShuffle subgroupShuffleDown subgroupShuffleUp subgroupShuffleXor subgroupXor
quadBroadcast quadSwapDiagonal quadSwapX quadSwapY bgra8unorm rgb10a2uint rgb10a2unorm rg11b10ufloat vec2f vec2h vec2i
vec2u vec3f vec3h vec3i vec3u vec4f vec4h vec4i vec4u mat2x2f mat2x2h mat2x3f mat2x3h mat2x4f mat2x4h mat3x2f mat3x2h
mat3x3f mat3x3h mat3x4f mat3x4h mat4x2f mat4x2h mat4x3f mat4x3h mat4x4f mat4x4h r8unorm r8snorm r8uint r8sint r16unorm
r16snorm r16uint r16sint r16float r32uint r32sint r32float rg8unorm rg8snorm rg8uint rg8sint rg16unorm rg16snorm
rg16uint rg16sint rg16float rg32uint rg32sint rg32float rgba8unorm rgba8snorm rgba8uint rgba8sint rgba16unorm
rgba16snorm rgba16uint rgba16sint rgba16float rgba32uint rgba32sint rgba32float`

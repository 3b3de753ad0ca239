package builtin

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// A Signature says what a function takes and gives.
type Signature struct {
	params params
	result pattern
}

type params []pattern

// A pattern is the types that fit one place of a signature. Below ir.FirstDeclared it is that very type.
type pattern ir.Type

const (
	void    = pattern(ir.Void)
	sampler = pattern(ir.Sampler)
	boolean = pattern(ir.Bool)
	u32     = pattern(ir.U32)
	i32     = pattern(ir.S32)
	f32     = pattern(ir.F32)
	vec2u   = u32 + 1
	long    = vec2u // a 64-bit number
	vec4u   = u32 + 3
	vec4i   = i32 + 3
	vec3f   = f32 + 2
	vec2f   = f32 + 1
)

const (
	// These take a scalar or a vector, or a matrix, and choose the type T.
	numbers = pattern(ir.FirstDeclared) + iota
	floats
	integers
	signed
	unsigned
	matrix
	// These take a pointer, and choose what it holds as T.
	atomicPointer
	workgroupPointer

	same         // T
	booleans     // as many as T has lanes
	floats32     // likewise
	words        // likewise, of u32
	record       // a struct that WGSL declares itself
	constantLane // a constant u32

	// The rest follow from the texture among the arguments.
	anyTexture
	sampledTexture
	depthTexture
	storageTexture
	comparison // the sampler
	place      // floats, one for each axis
	texelPlace // integers, one for each axis
	size
	texel
	fourTexels // one component of each
	lod        // an integer for a depth texture, and otherwise a float
	// These may have no argument.
	layer          // of an array
	component      // a constant, unless the texture holds depths
	levelOrSample  // unless it is a storage texture
	optionalLevel  //
	optionalOffset // a constant
	texelOffset    // which need not be constant, and is always there
)

// Fits reports whether a call with these arguments and this result has the signature.
func (s Signature) Fits(m *ir.Module, result ir.Type, args []ir.Value) bool {
	c := call{m: m}
	if i := slices.IndexFunc(args, func(v ir.Value) bool { return m.Kind(m.Type(v)) == ir.KindImage }); i >= 0 {
		c.texture = *m.Info(m.Type(args[i]))
	}
	for _, p := range s.params {
		if c.lacks(p) || len(args) == 0 && (p == optionalLevel || p == optionalOffset) {
			continue
		}
		if len(args) == 0 || !c.fits(p, m.Type(args[0])) || needsConstant(p) && !m.Traits(args[0]).Has(ir.Constant) {
			return false
		}
		args = args[1:]
	}
	return len(args) == 0 && c.fits(s.result, result)
}

func needsConstant(p pattern) bool { return p == constantLane || p == component || p == optionalOffset }

// call is what is known of a call that is being matched.
type call struct {
	m       *ir.Module
	t       ir.Type
	texture ir.TypeInfo
}

// lacks reports whether the call's texture leaves a parameter out.
func (c *call) lacks(p pattern) bool {
	image := c.texture.Image
	return p == layer && !image.Arrayed || p == component && image.Depth == ir.IsDepth || p == levelOrSample && image.Usage == ir.NoSampler
}

func (c *call) fits(p pattern, t ir.Type) bool {
	m := c.m
	scalar := m.Scalar(t)
	isPlain := t >= ir.U32 && t < ir.FirstDeclared
	if p >= numbers && p <= matrix {
		c.t = t
	}
	switch p {
	case numbers:
		return isPlain
	case floats:
		return isPlain && m.Kind(scalar) == ir.KindFloat
	case integers:
		return isPlain && m.Kind(scalar) == ir.KindInt
	case signed:
		return isPlain && scalar == ir.S32
	case unsigned:
		return isPlain && scalar == ir.U32
	case matrix:
		return m.Kind(t) == ir.KindMatrix
	case atomicPointer:
		c.t = m.Elem(m.Elem(t))
		return m.Kind(t) == ir.KindPointer && m.Kind(m.Elem(t)) == ir.KindAtomic
	case workgroupPointer:
		c.t = m.Elem(t)
		return m.Kind(t) == ir.KindPointer && m.Info(t).Storage == spirv.StorageClassWorkgroup
	case same:
		return t == c.t
	case booleans:
		return t == m.WithScalar(c.t, ir.Bool)
	case floats32:
		return t == m.WithScalar(c.t, ir.F32)
	case words:
		return t == m.WithScalar(c.t, ir.U32)
	case record:
		return m.Kind(t) == ir.KindStruct
	case constantLane:
		return t == ir.U32
	}
	return t == ir.Type(p) && t < ir.FirstDeclared || p >= anyTexture && c.texture.Kind == ir.KindImage && c.fitsTexture(p, t)
}

func (c *call) fitsTexture(p pattern, t ir.Type) bool {
	m, image := c.m, c.texture.Image
	isTexture, isDepth, isInteger := m.Kind(t) == ir.KindImage, image.Depth == ir.IsDepth, t == ir.U32 || t == ir.S32
	switch axes := image.Axes(); p {
	case anyTexture:
		return isTexture
	case sampledTexture:
		return isTexture && image.Usage != ir.NoSampler && !image.Multisampled
	case depthTexture:
		return isTexture && isDepth && !image.Multisampled
	case storageTexture:
		return isTexture && image.Usage == ir.NoSampler
	case comparison:
		return t == ComparisonSampler(m)
	case place:
		return t == m.Vector(ir.F32, axes)
	case texelPlace:
		return t == m.Vector(ir.S32, axes) || t == m.Vector(ir.U32, axes)
	case optionalOffset, texelOffset:
		return t == m.Vector(ir.S32, axes) && image.Dim != spirv.DimCube
	case size:
		return t == m.Vector(ir.U32, SizeAxes(image))
	case texel:
		return isDepth && t == ir.F32 || !isDepth && t == m.Vector(c.texture.Elem, 4)
	case fourTexels:
		return t == m.Vector(c.texture.Elem, 4)
	case lod:
		return isDepth && isInteger || !isDepth && t == ir.F32
	}
	return isInteger
}

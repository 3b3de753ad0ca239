package verify

import (
	"fmt"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// ImageOp returns what is wrong with an image instruction, or "" if nothing is
// or op is none. At the Dialect level that is the whole of MLIR's message, with
// the op's name where MLIR has it. What depends on the module's capabilities or
// on the stage is left to Verifier.
func ImageOp(m *ir.Module, op ir.Op, level Level) string {
	c := imageCheck{m: m, op: op, strict: level != Dialect, level: level, operand: m.Type(m.Arg(op, 0))}
	code := m.Code(op)
	if code == spirv.OpImageTexelPointer {
		c.operand = m.Elem(c.operand)
	}
	info := m.Info(m.ImageType(c.operand))
	c.image, c.sampled = info.Image, info.Elem

	switch traits := ir.TraitsOf(code); {
	case traits.Has(ir.ImageAccess):
		c.ImageOp = m.ImageOp(op)
		return c.access()
	case traits.Has(ir.Query):
		return c.query(code)
	case code == spirv.OpSampledImage:
		return c.combination()
	case code == spirv.OpImageTexelPointer:
		return c.texelPointer()
	case code == spirv.OpImage && (m.Kind(c.operand) != ir.KindSampledImage || m.Elem(c.operand) != m.Type(op)):
		return c.constraint("type of 'result' matches image type of 'sampled_image'")
	}
	return ""
}

// imageCheck is one instruction under the image rules. Each of its rules returns a fault, or "".
type imageCheck struct {
	ir.ImageOp
	m       *ir.Module
	op      ir.Op
	level   Level
	strict  bool    // the level is not Dialect
	operand ir.Type // of the first operand
	sampled ir.Type
	image   ir.ImageInfo
}

// constraint words a rule that MLIR declares as a trait of the op.
func (c *imageCheck) constraint(rule string) string {
	if c.strict {
		return fmt.Sprintf("expected that %s, but the operand is %s", rule, c.m.TypeString(c.operand)) + c.resultNote()
	}
	return fmt.Sprintf("'spirv.%s' op failed to verify that %s", c.m.Code(c.op).String()[len("Op"):], rule)
}

func (c *imageCheck) resultNote() string {
	if t := c.m.Type(c.op); t != 0 {
		return " and the result " + c.m.TypeString(t)
	}
	return ""
}

// found words a rule about the type of a value.
func (c *imageCheck) found(rule string, t ir.Type) string {
	if c.strict {
		return rule + ", but found " + c.m.TypeString(t)
	}
	return rule
}

// is reports whether t is a scalar or a vector of a kind.
func (c *imageCheck) is(t ir.Type, kind ir.TypeKind) bool {
	if c.m.Kind(t) == ir.KindVector {
		t = c.m.Elem(t)
	}
	return c.m.Kind(t) == kind
}

func (c *imageCheck) isScalar(v ir.Value, kind ir.TypeKind) bool {
	return c.m.Kind(c.m.Type(v)) == kind
}

func (c *imageCheck) hasLevels() bool { return c.image.Dim <= spirv.DimCube }

func (c *imageCheck) layers() int {
	if c.image.Arrayed {
		return 1
	}
	return 0
}

func (c *imageCheck) operandKind(needsSampler bool) string {
	switch kind := c.m.Kind(c.operand); {
	case needsSampler && kind != ir.KindSampledImage:
		return c.found("the first operand must be a sampled image", c.operand)
	case !needsSampler && kind != ir.KindImage:
		return c.found("the first operand must be an image", c.operand)
	}
	return ""
}

func (c *imageCheck) access() string {
	if fault := c.accessedImage(); fault != "" {
		return fault
	}
	if fault := c.texel(); fault != "" {
		return fault
	}
	if fault := c.operands(); fault != "" || !c.strict {
		return fault
	}
	return c.place()
}

// accessedImage checks that the image suits the way in which it is read or written.
func (c *imageCheck) accessedImage() string {
	traits, image := c.Traits, &c.image
	if fault := c.operandKind(traits.Has(ir.Sampling | ir.Gather)); fault != "" {
		return fault
	}
	switch {
	case traits.Has(ir.Gather) && image.Dim != spirv.Dim2D && image.Dim != spirv.DimCube && image.Dim != spirv.DimRect:
		return c.constraint("the Dim operand of the underlying image must be Dim2D or Cube or Rect")
	case traits.Has(ir.Sampling) && image.Dim == spirv.DimBuffer:
		return c.constraint("the Dim operand of the underlying image must not be Buffer")
	case traits.Has(ir.Sampling|ir.Gather) && image.Multisampled:
		return c.constraint("the MS operand of the underlying image type must be SingleSampled")
	case traits.Has(ir.Fetch) && image.Dim == spirv.DimCube:
		return c.constraint("the Dim operand of the underlying image must not be Cube")
	case traits.Has(ir.Fetch) && image.Usage != ir.NeedSampler:
		return c.constraint("the sampled operand of the underlying image must be NeedSampler")
	case traits.Has(ir.StorageRead|ir.StorageWrite) && image.Usage == ir.NeedSampler:
		return c.constraint("the sampled operand of the underlying image must be SamplerUnknown or NoSampler")
	case (traits.Has(ir.StorageWrite) || c.strict && traits.Has(ir.Sparse)) && image.Dim == spirv.DimSubpassData:
		return c.constraint("the Dim operand of the underlying image must not be SubpassData")
	case c.strict && traits.Has(ir.Projective) && (image.Dim == spirv.DimCube || image.Arrayed):
		return c.found("a projective coordinate needs an image that is neither a cube nor arrayed", c.operand)
	}
	return ""
}

// texelType returns the type of what is read or written, or zero if a sparse result has the wrong shape.
func (c *imageCheck) texelType() ir.Type {
	t := c.m.Type(c.op)
	switch members := c.m.Members(t); {
	case c.Traits.Has(ir.StorageWrite):
		return c.m.Type(c.Texel)
	case !c.Traits.Has(ir.Sparse):
		return t
	case len(members) == 2 && c.m.Kind(members[0].Type) == ir.KindInt:
		return members[1].Type
	}
	return 0
}

// texel checks the type of what is read or written.
func (c *imageCheck) texel() string {
	m, t := c.m, c.texelType()
	comparison := c.Traits.Has(ir.Dref) && c.Traits.Has(ir.Sampling)
	switch matches := c.sampled == ir.Void || m.Scalar(t) == c.sampled; {
	case t == 0 && c.Traits.Has(ir.Sparse):
		return c.found("the result must be a struct of an integer residency code and the texel", m.Type(c.op))
	case comparison && (!matches || m.Scalar(t) != t):
		return c.constraint("type of 'result' matches image type of 'sampled_image'")
	case !matches && c.Traits.Has(ir.StorageWrite):
		return c.constraint("the texel component type must match the image sampled type")
	case !matches:
		return c.constraint("the result component type must match the image sampled type")
	case !c.strict:
	case !c.is(t, ir.KindInt) && !c.is(t, ir.KindFloat) || m.Lanes(t) > 4:
		return c.found("the texel must be up to four integers or floats", t)
	case !comparison && !c.Traits.Has(ir.StorageRead|ir.StorageWrite) && m.Lanes(t) != 4:
		return c.found("the result must have four components", t)
	}
	return ""
}

// place checks the operands that say which texels are meant.
func (c *imageCheck) place() string {
	m, size := c.m, c.coordinateSize()
	t := m.Type(c.Coordinate)
	// A kernel may sample at integer coordinates.
	eitherKind := c.Traits.Has(ir.ExplicitLod) && !c.Traits.Has(ir.Dref|ir.Projective)
	switch sampled := c.Traits.Has(ir.Sampling | ir.Gather); {
	case sampled && !c.is(t, ir.KindFloat) && (!eitherKind || !c.is(t, ir.KindInt)):
		return c.found("the coordinate must be a scalar or vector of floats", t)
	case !sampled && !c.is(t, ir.KindInt) && c.level == Graphics:
		return c.found("the coordinate must be a scalar or vector of integers", t)
	case m.Lanes(t) < size:
		return c.found(fmt.Sprintf("the coordinate must have at least %d components", size), t)
	case c.Traits.Has(ir.Dref) && m.Type(c.Dref) != ir.F32:
		return c.found("the depth reference must be a 32-bit float", m.Type(c.Dref))
	case c.Traits&(ir.Gather|ir.Dref) == ir.Gather:
		if t := m.Type(c.Component); t != ir.U32 && t != ir.S32 {
			return c.found("the component must be a 32-bit integer", t)
		}
	}
	return ""
}

func (c *imageCheck) coordinateSize() int {
	size := c.image.Axes() + c.layers()
	switch {
	case c.Traits.Has(ir.Projective):
		return size + 1
	case c.image.Dim == spirv.DimCube && !c.Traits.Has(ir.Sampling|ir.Gather):
		return 3 // the third counts both faces and layers
	}
	return size
}

// combination checks OpSampledImage.
func (c *imageCheck) combination() string {
	m, result := c.m, c.m.Type(c.op)
	if fault := c.operandKind(false); fault != "" {
		return fault
	}
	// The two may differ in their Depth operand.
	wrapped := *m.Info(m.Elem(result))
	wrapped.Image.Depth = c.image.Depth
	switch {
	case m.Kind(result) != ir.KindSampledImage || wrapped != *m.Info(c.operand):
		return c.constraint("type of 'result' wraps the image type of 'image'")
	case c.image.Usage == ir.NoSampler:
		return c.constraint("the sampled operand of the underlying image must be SamplerUnknown or NeedSampler")
	case c.image.Dim == spirv.DimSubpassData:
		return c.constraint("the Dim operand of the underlying image must not be SubpassData")
	case m.Type(m.Arg(c.op, 1)) != ir.Sampler:
		return c.found("the second operand must be a sampler", m.Type(m.Arg(c.op, 1)))
	}
	return ""
}

// texelPointer checks OpImageTexelPointer.
func (c *imageCheck) texelPointer() string {
	m, result := c.m, c.m.Info(c.m.Type(c.op))
	coordinate, sample := m.Type(m.Arg(c.op, 1)), m.Arg(c.op, 2)
	switch index, constant := m.ScalarBits(sample); {
	case m.Kind(m.Type(m.Arg(c.op, 0))) != ir.KindPointer || m.Kind(c.operand) != ir.KindImage:
		return c.found("the first operand must point to an image", m.Type(m.Arg(c.op, 0)))
	case result.Kind != ir.KindPointer || result.Storage != spirv.StorageClassImage:
		return c.found("the result must be a pointer in the Image storage class", m.Type(c.op))
	case result.Elem != 0 && m.Scalar(result.Elem) != c.sampled:
		return c.constraint("the result points to the image sampled type")
	case c.image.Dim == spirv.DimSubpassData:
		return c.constraint("the Dim operand of the underlying image must not be SubpassData")
	case !c.strict:
	case !c.is(coordinate, ir.KindInt) || m.Lanes(coordinate) != c.coordinateSize():
		return c.found(fmt.Sprintf("the coordinate must be %d integer(s)", c.coordinateSize()), coordinate)
	case !c.isScalar(sample, ir.KindInt):
		return c.found("the sample must be an integer", m.Type(sample))
	case !c.image.Multisampled && (!constant || index != 0):
		return "the sample must be the constant 0, since the image is not multisampled"
	}
	return ""
}

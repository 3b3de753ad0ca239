package ir

import (
	"cmp"
	"slices"

	core "github.com/spvkit/spvkit/internal/ir"
	grammar "github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/spirv"
)

// A Type is a type of one module. Two of the same shape are equal, but each struct is its own.
type Type struct {
	c  *content
	id core.Type
}

// A Member is a member of a struct.
type Member struct {
	Name string
	Type Type
}

// An Image is the shape of an image type.
type Image struct {
	// Component is the type of one component of a texel.
	Component Type
	Dim       spirv.Dim
	// Storage says that it is used without a sampler: its operand Sampled is 2, and not 1.
	Depth, Arrayed, Multisampled, Storage bool
	Format                                spirv.ImageFormat
}

// intern returns the type of a shape that is made of other types.
func (m *Module) intern(code spirv.Op, info core.TypeInfo, parts ...Type) Type {
	c := m.content()
	if !c.takesTypes(code.String(), parts...) {
		return Type{c, 0}
	}
	return Type{c, c.Intern(info)}
}

// VoidType returns the result type of a function that has no result.
func (m *Module) VoidType() Type { return Type{m.content(), core.Void} }

// BoolType returns the type of booleans.
func (m *Module) BoolType() Type { return Type{m.content(), core.Bool} }

// SamplerType returns the type of samplers.
func (m *Module) SamplerType() Type { return Type{m.content(), core.Sampler} }

// IntType returns the type of integers with a number of bits.
func (m *Module) IntType(width uint32, signed bool) Type {
	info := core.TypeInfo{Kind: core.KindInt, Width: width}
	if signed {
		info.Sign = core.Signed
	}
	return m.intern(spirv.OpTypeInt, info)
}

// FloatType returns the type of IEEE floats with a number of bits.
func (m *Module) FloatType(width uint32) Type {
	return m.intern(spirv.OpTypeFloat, core.TypeInfo{Kind: core.KindFloat, Width: width})
}

// VectorType returns the type of vectors of some scalars.
func (m *Module) VectorType(scalar Type, count uint32) Type {
	return m.intern(spirv.OpTypeVector, core.TypeInfo{Kind: core.KindVector, Elem: scalar.id, Len: count}, scalar)
}

// MatrixType returns the type of matrices of some columns.
func (m *Module) MatrixType(column Type, count uint32) Type {
	return m.intern(spirv.OpTypeMatrix, core.TypeInfo{Kind: core.KindMatrix, Elem: column.id, Len: count}, column)
}

// ArrayType returns an array type. One in a buffer needs a stride in bytes; any other has 0.
func (m *Module) ArrayType(element Type, length, stride uint32) Type {
	return m.intern(spirv.OpTypeArray, core.TypeInfo{Kind: core.KindArray, Elem: element.id, Len: length, Stride: stride}, element)
}

// RuntimeArrayType returns the type of arrays without a length.
func (m *Module) RuntimeArrayType(element Type, stride uint32) Type {
	return m.intern(spirv.OpTypeRuntimeArray, core.TypeInfo{Kind: core.KindRuntimeArray, Elem: element.id, Stride: stride}, element)
}

// PointerType returns a pointer type.
func (m *Module) PointerType(storage spirv.StorageClass, pointee Type) Type {
	return m.intern(spirv.OpTypePointer, core.TypeInfo{Kind: core.KindPointer, Elem: pointee.id, Storage: grammar.StorageClass(storage)}, pointee)
}

// ImageType returns an image type.
func (m *Module) ImageType(image Image) Type {
	shape := core.ImageInfo{Dim: grammar.Dim(image.Dim), Format: grammar.ImageFormat(image.Format), Usage: core.NeedSampler, Arrayed: image.Arrayed, Multisampled: image.Multisampled}
	if image.Depth {
		shape.Depth = core.IsDepth
	}
	if image.Storage {
		shape.Usage = core.NoSampler
	}
	return m.intern(spirv.OpTypeImage, core.TypeInfo{Kind: core.KindImage, Elem: image.Component.id, Image: shape}, image.Component)
}

// SampledImageType returns the type of an image together with a sampler.
func (m *Module) SampledImageType(image Type) Type {
	return m.intern(spirv.OpTypeSampledImage, core.TypeInfo{Kind: core.KindSampledImage, Elem: image.id}, image)
}

// StructType returns a new struct. For a buffer, give it the decoration Block and each member an Offset.
func (m *Module) StructType(name string, members ...Member) Type {
	c, declared := m.content(), core.Struct{Name: name}
	for _, member := range members {
		if !c.takesTypes("OpTypeStruct", member.Type) || !c.takesText("OpTypeStruct", member.Name) {
			return Type{c, 0}
		}
		declared.Members = append(declared.Members, core.Member{Name: member.Name, Type: member.Type.id})
	}
	if !c.takesText("OpTypeStruct", name) {
		return Type{c, 0}
	}
	t := c.NewStruct()
	c.SetStruct(t, declared)
	return Type{c, t}
}

// Type returns a type that has no method of its own, such as OpTypeRayQueryKHR. It takes operands as [Builder.Op] does.
func (m *Module) Type(code spirv.Op, operands ...any) Type {
	c, own := m.content(), grammar.CoreOp(uint32(code))
	if own.Info().Class != grammar.ClassTypeDeclaration || code <= spirv.OpTypeFunction && code != spirv.OpTypeOpaque || code == spirv.OpTypeForwardPointer {
		c.fail(code.String(), "Module.Type does not make it; use the method for it")
	}
	l, ok := c.readOperands(code.String(), own.Info().Operands, operands)
	if !ok {
		return Type{c, 0}
	}
	if code == spirv.OpTypeUntypedPointerKHR {
		return Type{c, c.Pointer(0, grammar.StorageClass(l.lits[0]))}
	}
	info := core.TypeInfo{Kind: core.KindOther, Op: own}
	for i, attr := range l.attrs {
		if part := c.AttrInfo(attr); part.Kind == core.AttrType {
			info.Elem = cmp.Or(info.Elem, part.Type)
		} else if v, isValue := operands[i].(Value); isValue {
			if bits, isConstant := v.Constant(); isConstant && c.Kind(c.Type(v.id)) == core.KindInt {
				l.attrs[i] = c.IntAttr(c.Type(v.id), bits)
			}
		}
	}
	info.Params = c.ArrayAttr(l.attrs...)
	return Type{c, c.Intern(info)}
}

// Decorate adds a decoration to a struct, and returns t.
func (t Type) Decorate(kind spirv.Decoration, operands ...any) Type {
	return t.editStruct(kind, operands, func(s *core.Struct, d core.Decoration) { s.Decorations = append(slices.Clip(s.Decorations), d) })
}

// DecorateMember adds a decoration to a member of a struct, and returns t.
func (t Type) DecorateMember(index int, kind spirv.Decoration, operands ...any) Type {
	return t.editStruct(kind, operands, func(s *core.Struct, d core.Decoration) {
		switch {
		case index < 0 || index >= len(s.Members):
			t.c.fail("OpMemberDecorate", "%s has no member %d", t, index)
		case kind == spirv.DecorationOffset:
			s.Members[index].Offset, s.Members[index].HasOffset = d.Word, true
		default:
			s.Members[index].Decorations = append(slices.Clip(s.Members[index].Decorations), d)
		}
	})
}

func (t Type) editStruct(kind spirv.Decoration, operands []any, edit func(*core.Struct, core.Decoration)) Type {
	c := t.c.orOrphan()
	if c.Kind(t.id) != core.KindStruct {
		c.fail("OpDecorate", "of the types only a struct takes the decoration %s, and %s is none", kind, t)
	}
	if d, ok := c.decoration("OpDecorate", kind, operands); ok {
		declared := *c.Struct(t.id)
		declared.Members = slices.Clone(declared.Members)
		edit(&declared, d)
		c.SetStruct(t.id, declared)
	}
	return t
}

var typeCodes = [...]spirv.Op{
	core.KindVoid: spirv.OpTypeVoid, core.KindBool: spirv.OpTypeBool, core.KindInt: spirv.OpTypeInt, core.KindFloat: spirv.OpTypeFloat,
	core.KindVector: spirv.OpTypeVector, core.KindMatrix: spirv.OpTypeMatrix, core.KindArray: spirv.OpTypeArray, core.KindRuntimeArray: spirv.OpTypeRuntimeArray,
	core.KindStruct: spirv.OpTypeStruct, core.KindPointer: spirv.OpTypePointer, core.KindImage: spirv.OpTypeImage, core.KindSampler: spirv.OpTypeSampler,
	core.KindSampledImage: spirv.OpTypeSampledImage, core.KindFunction: spirv.OpTypeFunction,
}

func (t Type) info() *core.TypeInfo { return t.c.orOrphan().Info(t.id) }

// Code returns the instruction that declares t, such as OpTypeVector.
func (t Type) Code() spirv.Op {
	switch info := t.info(); {
	case info.Kind == core.KindPointer && info.Elem == 0:
		return spirv.OpTypeUntypedPointerKHR
	case int(info.Kind) < len(typeCodes):
		return typeCodes[info.Kind]
	default:
		return spirv.Op(info.Op.Info().Code)
	}
}

// Element returns the scalar of a vector, the column of a matrix, the element of an array, what a pointer points to, or the image of a sampled image.
func (t Type) Element() Type { return Type{t.c, t.info().Elem} }

// Length returns how many of those a vector, a matrix or an array has. It is 0 if a specialization constant says, or nothing does.
func (t Type) Length() uint32 {
	if info := t.info(); info.Kind != core.KindFunction && info.LenValue == 0 {
		return info.Len
	}
	return 0
}

// Width returns the bits of an integer or a float.
func (t Type) Width() uint32 { return t.info().Width }

// IsSigned reports whether t is a signed integer.
func (t Type) IsSigned() bool { return t.info().Sign == core.Signed }

// Storage returns the storage class of a pointer.
func (t Type) Storage() spirv.StorageClass { return spirv.StorageClass(t.info().Storage) }

// Members returns those of a struct.
func (t Type) Members() (members []Member) {
	for _, member := range t.c.orOrphan().Members(t.id) {
		members = append(members, Member{member.Name, Type{t.c, member.Type}})
	}
	return members
}

// Image returns the shape of an image or a sampled image, and whether t is one.
func (t Type) Image() (Image, bool) {
	c := t.c.orOrphan()
	info := c.Info(c.ImageType(t.id))
	return Image{
		Component: Type{t.c, info.Elem}, Dim: spirv.Dim(info.Image.Dim), Format: spirv.ImageFormat(info.Image.Format),
		Depth: info.Image.Depth == core.IsDepth, Arrayed: info.Image.Arrayed, Multisampled: info.Image.Multisampled, Storage: info.Image.Usage == core.NoSampler,
	}, info.Kind == core.KindImage
}

// String spells t as messages do.
func (t Type) String() string {
	if t.id == 0 {
		return "no type"
	}
	return t.c.TypeString(t.id)
}

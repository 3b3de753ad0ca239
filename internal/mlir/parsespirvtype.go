package mlir

import (
	"math"
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// inDialect parses "!spirv.name..." or "!spirv<name...>", and likewise with
// '#'. It gives parse the name and its offset.
func inDialect[T any](p *parser, what string, parse func(name string, at int) T) T {
	dialect, name, short := strings.Cut(p.text()[1:], ".")
	at := p.end - len(name)
	if dialect != "spirv" {
		p.failAt(p.start, "the %s '%s' is of the dialect '%s'; spvkit reads only the spirv dialect and MLIR's builtin %ss", what, p.text(), dialect, what)
	}
	if p.peek(p.end) == '<' && p.balanced < p.end {
		p.balanced = p.bodyEnd(p.end)
	}
	custom := p.custom
	p.custom = ""
	if p.next(); !short {
		p.expect('<')
		at, name = p.start, p.word()
	}
	result := parse(name, at)
	if !short {
		p.expect('>')
	}
	p.custom = custom
	return result
}

func (p *parser) dialectType() ir.Type { return inDialect(p, "type", p.spirvType) }

func (p *parser) spirvType(name string, at int) ir.Type {
	var parse func() ir.Type
	switch name {
	case "sampler":
		return ir.Sampler
	case "array":
		parse = p.arrayType
	case "rtarray":
		parse = func() ir.Type { return p.m.RuntimeArray(p.partType(), p.stride()) }
	case "ptr":
		parse = p.pointerType
	case "untyped_ptr":
		parse = func() ir.Type { return p.pointerTo(0) }
	case "matrix":
		parse = p.matrixType
	case "image":
		parse = p.imageType
	case "sampled_image":
		parse = p.sampledImageType
	case "struct":
		parse = func() ir.Type { return p.structType(at) }
	case "coopmatrix":
		parse = p.cooperativeMatrixType
	case "arm.tensor":
		parse = p.tensorARMType
	default:
		code := opname.Type(name)
		if code == spirv.OpNone {
			p.failAt(at, "unknown SPIR-V type: %s", name)
		}
		return p.otherType(code, at)
	}
	p.expect('<')
	t := parse()
	p.expect('>')
	return t
}

// partType parses a type that SPIR-V types may be made of.
func (p *parser) partType() ir.Type {
	m, at := p.m, p.start
	t := p.typ()
	switch info := m.Info(t); info.Kind {
	case ir.KindInt:
		if !slices.Contains([]uint32{1, 8, 16, 32, 64}, info.Width) {
			p.failAt(at, "only 1/8/16/32/64-bit integer type allowed but found '%s'", spell.Type(m, t))
		}
	case ir.KindVector:
		if info.Len == 0 {
			p.failAt(at, "only 1-D vector allowed but found '%s'", spell.Type(m, t))
		}
		// MLIR refuses the lengths 8 and 16 too, which the capability Vector16 allows.
		if info.Len > 4 && info.Len != 8 && info.Len != 16 {
			p.failAt(at, "vector length has to be less than or equal to 4 but found %d", info.Len)
		}
	case ir.KindVoid, ir.KindFunction, ir.KindTensor, ir.KindForeign:
		if !isFloat(m, t) {
			p.failAt(at, "cannot use '%s' to compose SPIR-V types", spell.Type(m, t))
		}
	}
	return t
}

// partOrVoid parses the type of what a kernel's pointer or image holds.
func (p *parser) partOrVoid() ir.Type {
	if p.acceptWord("none") {
		return ir.Void
	}
	return p.partType()
}

func (p *parser) stride() uint32 {
	if !p.accept(',') {
		return 0
	}
	p.expectWord("stride")
	p.expect('=')
	at := p.start
	stride := p.word32()
	if stride == 0 {
		p.failAt(at, "ArrayStride must be greater than zero")
	}
	return stride
}

func (p *parser) arrayType() ir.Type {
	info := ir.TypeInfo{Kind: ir.KindArray}
	if at := p.start; p.tok == '@' {
		info.LenValue = p.earlierSymbol()
		p.times()
	} else {
		sizes := p.sizes(false)
		switch {
		case len(sizes) != 1:
			p.failAt(at, "expected single integer for array element count")
		case sizes[0] == 0:
			p.failAt(at, "expected array length greater than 0")
		case sizes[0] > math.MaxUint32:
			p.failAt(at, "expected array length less than 2^32")
		}
		info.Len = uint32(sizes[0])
	}
	info.Elem = p.partType()
	info.Stride = p.stride()
	return p.m.Intern(info)
}

// earlierSymbol parses a symbol that a type names.
func (p *parser) earlierSymbol() ir.Value {
	at := p.start
	name := p.symbolName()
	v := p.symbolTable().defined[name]
	if v == 0 {
		p.failAt(at, "a type can name only a symbol that is defined before it, and '%s' is not", name)
	}
	p.symbolUses++
	return v
}

func (p *parser) pointerType() ir.Type {
	var pointee ir.Type
	outer := p.pointedFrom
	p.pointedFrom = len(p.openStructs)
	if p.tok == '(' {
		pointee = p.functionType()
	} else {
		pointee = p.partOrVoid()
	}
	p.pointedFrom = outer
	p.expect(',')
	return p.pointerTo(pointee)
}

func (p *parser) pointerTo(pointee ir.Type) ir.Type {
	storage := p.enumerant(opname.EnumOf(spirv.KindStorageClass), "unknown storage class: %s")
	return p.m.Intern(ir.TypeInfo{Kind: ir.KindPointer, Elem: pointee, Storage: spirv.StorageClass(storage), Stride: p.stride()})
}

// enumerant parses a word of an enum. The message for any other takes the word.
func (p *parser) enumerant(enum *opname.Enum, message string) uint32 {
	at := p.start
	word := p.word()
	value, ok := enum.Value(word)
	if !ok {
		p.refuse(at, message, word)
	}
	return value
}

func (p *parser) matrixType() ir.Type {
	m, at := p.m, p.start
	sizes := p.sizes(false)
	if len(sizes) != 1 {
		p.failAt(at, "expected single unsigned integer for number of columns")
	}
	if sizes[0] < 2 || sizes[0] > 4 {
		p.failAt(at, "matrix is expected to have 2, 3, or 4 columns")
	}
	at = p.start
	column := p.typ()
	switch info := m.Info(column); {
	case info.Kind != ir.KindVector:
		p.failAt(at, "matrix must be composed using vector type, got '%s'", spell.Type(m, column))
	case info.Len == 0:
		p.failAt(at, "only 1-D vector allowed but found '%s'", spell.Type(m, column))
	case info.Len < 2 || info.Len > 4:
		p.failAt(at, "matrix columns size has to be less than or equal to 4 and greater than or equal 2, but found %d", info.Len)
	case !isFloat(m, info.Elem):
		p.failAt(at, "matrix columns' elements must be of Float type, got '%s'", spell.Type(m, info.Elem))
	}
	return m.Matrix(column, int(sizes[0]))
}

func (p *parser) imageType() ir.Type {
	field := func(enum *opname.Enum) uint32 {
		p.expect(',')
		return p.enumerant(enum, "unknown attribute: '%s'")
	}
	elem := p.partOrVoid()
	image := ir.ImageInfo{
		Dim:          spirv.Dim(field(opname.EnumOf(spirv.KindDim))),
		Depth:        ir.ImageDepth(field(opname.EnumNamed("spirv.image_depth_info"))),
		Arrayed:      field(opname.EnumNamed("spirv.image_arrayed_info")) != 0,
		Multisampled: field(opname.EnumNamed("spirv.image_sampling_info")) != 0,
		Usage:        ir.ImageUsage(field(opname.EnumNamed("spirv.image_sampler_use_info"))),
		Format:       spirv.ImageFormat(field(opname.EnumOf(spirv.KindImageFormat))),
	}
	if p.tok == ',' {
		image.Access = field(opname.EnumOf(spirv.KindAccessQualifier)) + 1
	}
	return p.m.Intern(ir.TypeInfo{Kind: ir.KindImage, Elem: elem, Image: image})
}

func (p *parser) sampledImageType() ir.Type {
	at := p.start
	image := p.typ()
	info := p.m.Info(image)
	if info.Kind != ir.KindImage {
		p.failAt(at, "sampled image must be composed using image type, got '%s'", spell.Type(p.m, image))
	}
	// MLIR refuses Buffer too, which the specification allows before version 1.6.
	if info.Image.Dim == spirv.DimSubpassData {
		p.failAt(at, "sampled image Dim must not be SubpassData or Buffer, got SubpassData")
	}
	return p.m.Intern(ir.TypeInfo{Kind: ir.KindSampledImage, Elem: image})
}

func (p *parser) cooperativeMatrixType() ir.Type {
	m, at := p.m, p.start
	sizes := p.sizes(false)
	if len(sizes) != 2 || max(sizes[0], sizes[1]) > math.MaxUint32 {
		p.failAt(at, "expected row and column count")
	}
	elem := p.partType()
	p.expect(',')
	scope := p.enumerant(opname.EnumOf(spirv.KindScope), "invalid scope <id> attribute specification: %s")
	p.expect(',')
	use := p.enumerant(opname.EnumOf(spirv.KindCooperativeMatrixUse), "invalid use <id> attribute specification: %s")
	params := []ir.Attr{m.TypeAttr(elem)}
	for _, n := range [...]uint64{uint64(scope), uint64(sizes[0]), uint64(sizes[1]), uint64(use)} {
		params = append(params, m.IntAttr(ir.U32, n))
	}
	return otherType(m, spirv.OpTypeCooperativeMatrixKHR, params)
}

func (p *parser) tensorARMType() ir.Type {
	m, at := p.m, p.start
	if p.accept('*') {
		p.times()
		return otherType(m, spirv.OpTypeTensorARM, []ir.Attr{m.TypeAttr(p.partType())})
	}
	sizes := p.sizes(true)
	dynamic := slices.Contains(sizes, ir.Dynamic)
	switch {
	case len(sizes) == 0:
		p.failAt(at, "arm.tensors do not support rank zero")
	case slices.Contains(sizes, 0):
		p.failAt(at, "arm.tensors do not support zero dimensions")
	case dynamic && slices.Max(sizes) > 0:
		p.failAt(at, "arm.tensor shape dimensions must be either fully dynamic or completed shaped")
	case slices.Max(sizes) > math.MaxUint32:
		p.failAt(at, "invalid dimension")
	}
	params := []ir.Attr{m.TypeAttr(p.partType()), m.IntAttr(ir.U32, uint64(len(sizes)))}
	if !dynamic {
		params = append(params, shapeAttr(m, sizes))
	}
	return otherType(m, spirv.OpTypeTensorARM, params)
}

// otherType parses the operands of a type that has no syntax of its own.
func (p *parser) otherType(code spirv.Op, at int) ir.Type {
	var params []ir.Attr
	var cursor spirv.Cursor
	cursor.Start(code.Info().Operands)
	if p.tok == '<' {
		p.list('<', '>', "", func() { params = append(params, p.typeOperand(cursor.Next())) })
	}
	if !cursor.Complete() {
		p.failAt(at, "operands of the type are missing")
	}
	return otherType(p.m, code, params)
}

func (p *parser) typeOperand(kind spirv.Kind) ir.Attr {
	switch {
	case kind == spirv.KindNone:
		p.failAt(p.start, "the type has too many operands")
	case kind == spirv.KindLiteralString:
		return p.attrOfKind(ir.AttrString, ir.Void)
	case !isID(kind):
		return p.m.WordAttr(uint64(p.word32()))
	case p.tok == '@':
		return p.m.ValueAttr(p.earlierSymbol())
	}
	return p.attr(0)
}

func otherType(m *ir.Module, code spirv.Op, params []ir.Attr) ir.Type {
	info := ir.TypeInfo{Kind: ir.KindOther, Op: code, Params: m.ArrayAttr(params...)}
	for _, param := range slices.Backward(params) {
		if a := m.AttrInfo(param); a.Kind == ir.AttrType {
			info.Elem = a.Type
		}
	}
	return m.Intern(info)
}

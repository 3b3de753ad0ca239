package attrparse

import (
	"math"
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// inDialect parses "!spirv.name..." or "!spirv<name...>", or the same with '#'. It calls parse with the name
// and its offset to read the rest.
func inDialect[T any](p *Parser, what string, parse func(name string, at int) T) T {
	dialect, name, short := strings.Cut(p.Text()[1:], ".")
	at := p.End - len(name)
	if dialect != "spirv" {
		p.FailAt(p.Start, "the %s '%s' is of the dialect '%s'; spvkit reads only the spirv dialect and MLIR's builtin %ss", what, p.Text(), dialect, what)
	}
	if p.Peek(p.End) == '<' && p.balanced < p.End {
		p.balanced = p.BracketsEnd(p.End)
	}
	custom := p.CustomOp
	p.CustomOp = ""
	if p.Next(); !short {
		p.Expect('<')
		at, name = p.Start, p.Word()
	}
	result := parse(name, at)
	if !short {
		p.Expect('>')
	}
	p.CustomOp = custom
	return result
}

func (p *Parser) dialectType() ir.Type { return inDialect(p, "type", p.spirvType) }

func (p *Parser) spirvType(name string, at int) ir.Type {
	var parse func() ir.Type
	switch name {
	case "sampler":
		return ir.Sampler
	case "array":
		parse = p.arrayType
	case "rtarray":
		parse = func() ir.Type { return p.strided(ir.TypeInfo{Kind: ir.KindRuntimeArray, Elem: p.elementType()}) }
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
			p.FailAt(at, "unknown SPIR-V type: %s", name)
		}
		return p.otherType(code, at)
	}
	p.Expect('<')
	t := parse()
	p.Expect('>')
	return t
}

// elementType parses a type that may be an element of an array, a pointer or an image.
func (p *Parser) elementType() ir.Type {
	m, at := p.m, p.Start
	t := p.Type()
	switch info := m.Info(t); info.Kind {
	case ir.KindInt:
		if !slices.Contains([]uint32{1, 8, 16, 32, 64}, info.Width) && !p.anyWidths {
			p.FailAt(at, "only 1/8/16/32/64-bit integer type allowed but found '%s'", spell.Type(m, t))
		}
	case ir.KindVector:
		if info.Len == 0 {
			p.FailAt(at, "only 1-D vector allowed but found '%s'", spell.Type(m, t))
		}
		// MLIR refuses the lengths 8 and 16 too, which the capability Vector16 allows.
		if info.Len > 4 && info.Len != 8 && info.Len != 16 && !p.longVectors {
			p.FailAt(at, "vector length has to be less than or equal to 4 but found %d", info.Len)
		}
	case ir.KindVoid, ir.KindFunction, ir.KindTensor, ir.KindForeign:
		if !mlir.IsFloat(m, t) {
			p.FailAt(at, "cannot use '%s' to compose SPIR-V types", spell.Type(m, t))
		}
	}
	return t
}

// elementOrVoid is elementType, but also takes "none", which kernels use for a void pointer or image.
func (p *Parser) elementOrVoid() ir.Type {
	if p.AcceptWord("none") {
		return ir.Void
	}
	return p.elementType()
}

// strided parses the stride of an array or a pointer, if it has one, and returns the type.
func (p *Parser) strided(info ir.TypeInfo) ir.Type {
	switch {
	case !p.Accept(','):
	case info.Kind != ir.KindPointer && p.AcceptWord("stride_id"):
		p.Expect('=')
		info.Params = p.typeOperand(spirv.KindIdRef)
	default:
		p.ExpectWord("stride")
		p.Expect('=')
		at := p.Start
		if info.Stride = p.Uint32(); info.Stride == 0 {
			p.FailAt(at, "ArrayStride must be greater than zero")
		}
	}
	return p.m.Intern(info)
}

func (p *Parser) arrayType() ir.Type {
	info := ir.TypeInfo{Kind: ir.KindArray}
	if at := p.Start; p.Tok == '@' {
		info.LenValue = p.earlierSymbol()
		p.expectX()
	} else {
		sizes := p.dimensions(false)
		switch {
		case len(sizes) != 1:
			p.FailAt(at, "expected single integer for array element count")
		case sizes[0] == 0:
			p.FailAt(at, "expected array length greater than 0")
		case sizes[0] > math.MaxUint32:
			p.FailAt(at, "expected array length less than 2^32")
		}
		info.Len = uint32(sizes[0])
	}
	info.Elem = p.elementType()
	return p.strided(info)
}

// earlierSymbol parses a reference to a symbol inside a type. The symbol must already be defined.
func (p *Parser) earlierSymbol() ir.Value {
	at := p.Start
	name := p.SymbolName()
	v := p.options.Symbol(name)
	if v == 0 {
		p.FailAt(at, "a type can name only a symbol that is defined before it, and '%s' is not", name)
	}
	p.symbolUses++
	return v
}

func (p *Parser) pointerType() ir.Type {
	var pointee ir.Type
	outer := p.outsidePointer
	p.outsidePointer = len(p.openStructs)
	if p.Tok == '(' {
		pointee = p.functionType()
	} else {
		pointee = p.elementOrVoid()
	}
	p.outsidePointer = outer
	p.Expect(',')
	return p.pointerTo(pointee)
}

func (p *Parser) pointerTo(pointee ir.Type) ir.Type {
	storage := p.Enumerant(opname.EnumOf(spirv.KindStorageClass), "unknown storage class: %s")
	return p.strided(ir.TypeInfo{Kind: ir.KindPointer, Elem: pointee, Storage: spirv.StorageClass(storage)})
}

func (p *Parser) matrixType() ir.Type {
	m, at := p.m, p.Start
	sizes := p.dimensions(false)
	if len(sizes) != 1 {
		p.FailAt(at, "expected single unsigned integer for number of columns")
	}
	if sizes[0] < 2 || sizes[0] > 4 {
		p.FailAt(at, "matrix is expected to have 2, 3, or 4 columns")
	}
	at = p.Start
	column := p.Type()
	switch info := m.Info(column); {
	case info.Kind != ir.KindVector:
		p.FailAt(at, "matrix must be composed using vector type, got '%s'", spell.Type(m, column))
	case info.Len == 0:
		p.FailAt(at, "only 1-D vector allowed but found '%s'", spell.Type(m, column))
	case info.Len < 2 || info.Len > 4:
		p.FailAt(at, "matrix columns size has to be less than or equal to 4 and greater than or equal 2, but found %d", info.Len)
	case !mlir.IsFloat(m, info.Elem):
		p.FailAt(at, "matrix columns' elements must be of Float type, got '%s'", spell.Type(m, info.Elem))
	}
	return m.Matrix(column, int(sizes[0]))
}

func (p *Parser) imageType() ir.Type {
	field := func(enum *opname.Enum) uint32 {
		p.Expect(',')
		return p.Enumerant(enum, "unknown attribute: '%s'")
	}
	elem := p.elementOrVoid()
	image := ir.ImageInfo{
		Dim:          spirv.Dim(field(opname.EnumOf(spirv.KindDim))),
		Depth:        ir.ImageDepth(field(opname.EnumNamed("spirv.image_depth_info"))),
		Arrayed:      field(opname.EnumNamed("spirv.image_arrayed_info")) != 0,
		Multisampled: field(opname.EnumNamed("spirv.image_sampling_info")) != 0,
		Usage:        ir.ImageUsage(field(opname.EnumNamed("spirv.image_sampler_use_info"))),
		Format:       spirv.ImageFormat(field(opname.EnumOf(spirv.KindImageFormat))),
	}
	if p.Tok == ',' {
		image.Access = field(opname.EnumOf(spirv.KindAccessQualifier)) + 1
	}
	return p.m.Intern(ir.TypeInfo{Kind: ir.KindImage, Elem: elem, Image: image})
}

func (p *Parser) sampledImageType() ir.Type {
	at := p.Start
	image := p.Type()
	info := p.m.Info(image)
	if info.Kind != ir.KindImage {
		p.FailAt(at, "sampled image must be composed using image type, got '%s'", spell.Type(p.m, image))
	}
	// MLIR refuses Buffer too, which the specification allows before version 1.6.
	if info.Image.Dim == spirv.DimSubpassData {
		p.FailAt(at, "sampled image Dim must not be SubpassData or Buffer, got SubpassData")
	}
	return p.m.Intern(ir.TypeInfo{Kind: ir.KindSampledImage, Elem: image})
}

func (p *Parser) cooperativeMatrixType() ir.Type {
	m, at := p.m, p.Start
	sizes := p.dimensions(false)
	if len(sizes) != 2 || max(sizes[0], sizes[1]) > math.MaxUint32 {
		p.FailAt(at, "expected row and column count")
	}
	elem := p.elementType()
	p.Expect(',')
	scope := p.Enumerant(opname.EnumOf(spirv.KindScope), "invalid scope <id> attribute specification: %s")
	p.Expect(',')
	use := p.Enumerant(opname.EnumOf(spirv.KindCooperativeMatrixUse), "invalid use <id> attribute specification: %s")
	params := []ir.Attr{m.TypeAttr(elem)}
	for _, n := range [...]uint64{uint64(scope), uint64(sizes[0]), uint64(sizes[1]), uint64(use)} {
		params = append(params, m.IntAttr(ir.U32, n))
	}
	return mlir.OtherType(m, spirv.OpTypeCooperativeMatrixKHR, params)
}

func (p *Parser) tensorARMType() ir.Type {
	m, at := p.m, p.Start
	if p.Accept('*') {
		p.expectX()
		return mlir.OtherType(m, spirv.OpTypeTensorARM, []ir.Attr{m.TypeAttr(p.elementType())})
	}
	sizes := p.dimensions(true)
	dynamic := slices.Contains(sizes, ir.Dynamic)
	switch {
	case len(sizes) == 0:
		p.FailAt(at, "arm.tensors do not support rank zero")
	case slices.Contains(sizes, 0):
		p.FailAt(at, "arm.tensors do not support zero dimensions")
	case dynamic && slices.Max(sizes) > 0:
		p.FailAt(at, "arm.tensor shape dimensions must be either fully dynamic or completed shaped")
	case slices.Max(sizes) > math.MaxUint32:
		p.FailAt(at, "invalid dimension")
	}
	params := []ir.Attr{m.TypeAttr(p.elementType()), m.IntAttr(ir.U32, uint64(len(sizes)))}
	if !dynamic {
		params = append(params, mlir.ShapeAttr(m, sizes))
	}
	return mlir.OtherType(m, spirv.OpTypeTensorARM, params)
}

// otherType parses the operands of a type that has no syntax of its own.
func (p *Parser) otherType(code spirv.Op, at int) ir.Type {
	var params []ir.Attr
	var distinct uint32
	var cursor spirv.Cursor
	cursor.Start(code.Info().Operands)
	if p.Tok == '<' {
		p.List('<', '>', "", func() {
			if code == spirv.OpTypeNodePayloadArrayAMDX && p.AcceptWord("distinct") {
				p.Expect('=')
				distinct = p.Uint32()
			} else {
				params = append(params, p.typeOperand(cursor.Next()))
			}
		})
	}
	if !cursor.Complete() {
		p.FailAt(at, "operands of the type are missing")
	}
	info := *p.m.Info(mlir.OtherType(p.m, code, params))
	info.Len = distinct
	return p.m.Intern(info)
}

func (p *Parser) typeOperand(kind spirv.Kind) ir.Attr {
	switch {
	case kind == spirv.KindNone:
		p.FailAt(p.Start, "the type has too many operands")
	case kind == spirv.KindLiteralString:
		return p.AttrOfKind(ir.AttrString, ir.Void)
	case !mlir.IsID(kind):
		return p.m.WordAttr(uint64(p.Uint32()))
	case p.Tok == '@':
		return p.m.ValueAttr(p.earlierSymbol())
	}
	return p.Attr(0)
}

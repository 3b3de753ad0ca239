package decode

import (
	"math"
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

type typeTable struct {
	declared ir.Table[ir.Type, bool]
	// withoutOp lists the word offsets of the type declarations that have no OpTypeDeclaration yet.
	withoutOp     []int
	depth         uint16 // the deepest of the types that the current declaration is made of
	members       []ir.Member
	inputs        []ir.Type
	payloadArrays uint32 // how many OpTypeNodePayloadArrayAMDX have been declared
}

func (t *typeTable) reset() {
	t.declared.Reset(64)
	t.withoutOp, t.payloadArrays = t.withoutOp[:0], 0
}

// typeOf returns the type that an id operand stands for.
func (d *Decoder) typeOf(id uint32) ir.Type {
	e := d.entry(id)
	if e.kind != isType && e.kind != forwardPointer {
		d.failNotType(id)
	}
	e.used = true
	return ir.Type(e.handle)
}

func (d *Decoder) failNotType(id uint32) {
	switch {
	case d.entry(id).kind >= isValue:
		d.failf("%s is no type", d.describeID(id))
	case d.definition(id) == 0:
		d.failf("the type %s is never defined", d.describeID(id))
	}
	d.failf("%s is used as a type before its definition", d.describeID(id))
}

// part is typeOf for a type that the current declaration is built from. It tracks the nesting depth.
func (d *Decoder) part(id uint32) ir.Type {
	d.types.depth = max(d.types.depth, d.entry(id).depth)
	return d.typeOf(id)
}

func (d *Decoder) declareType(code spirv.Op, operands []uint32) {
	d.need(operands, 1, len(operands))
	if code == spirv.OpTypeForwardPointer {
		d.declareForward(operands)
		return
	}
	if d.layouts[code].head == 0 {
		d.failLimit("a struct that is continued over several instructions is not supported")
	}
	id, operands := operands[0], operands[1:]
	e := d.entry(id)
	d.types.depth = 0
	var t ir.Type
	switch {
	case code == spirv.OpTypePointer && len(operands) == 2 && e.lastAnnotation == 0:
		t = d.m.Pointer(d.pointee(operands[1]), spirv.StorageClass(d.enumerant(spirv.KindStorageClass, operands[0])))
	case code == spirv.OpTypeStruct:
		t = d.structType(e, operands)
	case code == spirv.OpTypeFunction:
		t = d.functionType(operands)
	default:
		shape := d.typeShape(code, e, operands)
		if code == spirv.OpTypeNodePayloadArrayAMDX { // each has decorations of its own, as a struct has
			shape.Len = d.types.payloadArrays
			d.types.payloadArrays++
		}
		t = d.m.Intern(shape)
		d.checkUnique(t)
	}

	switch e.kind {
	case undefined, forwardStruct, forwardPointer:
	case forwardValue:
		d.m.Rewrite(ir.Op(e.handle), spirv.OpTypeValue, t, nil, nil)
	default:
		d.failRedefined(id)
	}
	if d.types.depth > diag.MaxTypeNesting {
		d.failLimit("types nest more than %d deep", diag.MaxTypeNesting)
	}
	e.kind, e.handle, e.depth = isType, uint32(t), d.types.depth+1
	if code == spirv.OpTypeStruct || e.lastAnnotation == 0 || !d.keepAnnotations(id, e) {
		d.types.withoutOp = append(d.types.withoutOp, d.at)
	}
}

// checkUnique fails if a type that may be declared only once was declared before (section 2.8).
func (d *Decoder) checkUnique(t ir.Type) {
	switch d.m.Kind(t) {
	case ir.KindArray, ir.KindRuntimeArray, ir.KindPointer, ir.KindOther:
		return
	}
	if d.types.declared.Get(t) && !slices.Contains(d.m.Header(d.m.Root).Extensions, "SPV_VALIDATOR_ignore_type_decl_unique") {
		d.failf("the type %s is declared twice", d.m.TypeString(t))
	}
	d.types.declared.Set(t, true)
}

func (d *Decoder) typeShape(code spirv.Op, e *idEntry, operands []uint32) ir.TypeInfo {
	switch code {
	case spirv.OpTypeVoid:
		d.need(operands, 0, 0)
		return ir.TypeInfo{Kind: ir.KindVoid}
	case spirv.OpTypeBool:
		d.need(operands, 0, 0)
		return ir.TypeInfo{Kind: ir.KindBool}
	case spirv.OpTypeSampler:
		d.need(operands, 0, 0)
		return ir.TypeInfo{Kind: ir.KindSampler}
	case spirv.OpTypeInt:
		d.need(operands, 2, 2)
		return ir.TypeInfo{Kind: ir.KindInt, Width: d.width(operands[0]), Sign: ir.Sign(d.atMost("signedness", operands[1], 1))}
	case spirv.OpTypeFloat:
		d.need(operands, 1, 2)
		return ir.TypeInfo{Kind: ir.KindFloat, Width: d.width(operands[0]), Encoding: d.encoding(operands[1:])}
	case spirv.OpTypeVector:
		d.need(operands, 2, 2)
		return ir.TypeInfo{Kind: ir.KindVector, Elem: d.part(operands[0]), Len: operands[1]}
	case spirv.OpTypeMatrix:
		d.need(operands, 2, 2)
		return ir.TypeInfo{Kind: ir.KindMatrix, Elem: d.part(operands[0]), Len: operands[1]}
	case spirv.OpTypeArray:
		d.need(operands, 2, 2)
		return d.arrayShape(e, operands)
	case spirv.OpTypeRuntimeArray:
		d.need(operands, 1, 1)
		return ir.TypeInfo{Kind: ir.KindRuntimeArray, Elem: d.part(operands[0]), Stride: d.stride(e), Params: d.strideID(e)}
	case spirv.OpTypePointer:
		d.need(operands, 2, 2)
		return d.pointerShape(e, operands[0], d.pointee(operands[1]))
	case spirv.OpTypeUntypedPointerKHR:
		d.need(operands, 1, 1)
		return d.pointerShape(e, operands[0], 0)
	case spirv.OpTypeSampledImage:
		d.need(operands, 1, 1)
		return ir.TypeInfo{Kind: ir.KindSampledImage, Elem: d.part(operands[0])}
	case spirv.OpTypeImage:
		d.need(operands, 7, 8)
		return d.imageShape(operands)
	}
	return d.otherShape(code, operands)
}

// maxWidth is the most bits that MLIR gives an integer type.
const maxWidth = 1<<24 - 1

func (d *Decoder) width(bits uint32) uint32 {
	if bits == 0 || bits > maxWidth {
		d.failf("the width is %d bits; it must be from 1 to %d", bits, maxWidth)
	}
	return bits
}

func (d *Decoder) atMost(what string, value, most uint32) uint32 {
	if value > most {
		d.failf("the %s is %d; it must be from 0 to %d", what, value, most)
	}
	return value
}

func (d *Decoder) enumerant(kind spirv.Kind, value uint32) uint32 {
	if !kind.StandsAlone(value) && kind.Enumerant(value) == nil {
		d.failf("%d is no known %s", value, kind)
	}
	return value
}

func (d *Decoder) encoding(operands []uint32) ir.Encoding {
	if len(operands) == 0 {
		return ir.IEEE
	}
	switch spirv.FPEncoding(d.enumerant(spirv.KindFPEncoding, operands[0])) {
	case spirv.FPEncodingFloat8E4M3EXT:
		return ir.Float8E4M3
	case spirv.FPEncodingFloat8E5M2EXT:
		return ir.Float8E5M2
	default:
		return ir.BFloat
	}
}

func (d *Decoder) stride(e *idEntry) uint32 {
	stride := uint32(0)
	for _, n := range d.annotationsOf(e) {
		if n.decorates(spirv.DecorationArrayStride) {
			if stride != 0 || n.decoration.Word == 0 {
				d.failf("it needs one ArrayStride, above zero")
			}
			stride = n.decoration.Word
		}
	}
	return stride
}

// strideID returns the operand of an array's ArrayStrideIdEXT, or zero.
func (d *Decoder) strideID(e *idEntry) (stride ir.Attr) {
	for _, n := range d.annotationsOf(e) {
		if n.decorates(spirv.DecorationArrayStrideIdEXT) {
			operand := d.m.Elems(n.decoration.Operands)[0]
			if v := ir.Value(d.m.AttrInfo(operand).Bits); stride != 0 || d.stride(e) != 0 || d.m.Kind(d.m.Type(v)) != ir.KindInt || d.m.Code(v) == spirv.OpTypeValue {
				d.failf("its ArrayStrideIdEXT must be its only stride, and an integer that is defined before it")
			}
			stride = operand
		}
	}
	return stride
}

// decorates reports whether n gives its target, and not a member of that, a kind of decoration.
func (n *annotation) decorates(kind spirv.Decoration) bool {
	return !n.isName && n.member == 0 && n.decoration.Kind == kind
}

func (d *Decoder) arrayShape(e *idEntry, operands []uint32) ir.TypeInfo {
	m := d.m
	shape := ir.TypeInfo{Kind: ir.KindArray, Elem: d.part(operands[0]), Stride: d.stride(e), Params: d.strideID(e)}
	length := d.value(operands[1])
	lengthType := m.Info(m.Type(length))
	if lengthType.Kind != ir.KindInt || !m.Traits(length).Has(ir.Constant|ir.SpecConstant) {
		d.failf("the length %s is no integer constant", d.describeID(operands[1]))
	}
	n, fixed := m.ScalarBits(length)
	switch {
	case !fixed:
		shape.LenValue = length
	case n == 0 || lengthType.Sign == ir.Signed && ir.SignExtend(n, lengthType.Width) < 0:
		d.failf("the length is %d; it must be at least 1", ir.SignExtend(n, lengthType.Width))
	case n > math.MaxUint32:
		d.failLimit("the length is %d, above the limit of %d", n, uint32(math.MaxUint32))
	}
	shape.Len = uint32(n)
	return shape
}

func (d *Decoder) pointerShape(e *idEntry, storage uint32, pointee ir.Type) ir.TypeInfo {
	return ir.TypeInfo{Kind: ir.KindPointer, Elem: pointee, Stride: d.stride(e), Storage: spirv.StorageClass(d.enumerant(spirv.KindStorageClass, storage))}
}

func (d *Decoder) pointee(id uint32) ir.Type {
	if e := d.entry(id); e.kind == forwardStruct {
		return ir.Type(e.handle)
	}
	return d.part(id)
}

// declareForward makes a pointer type ahead of its declaration, and with it the struct that it points to.
func (d *Decoder) declareForward(operands []uint32) {
	d.need(operands, 2, 2)
	e, at := d.entry(operands[0]), d.definition(operands[0])
	if at == 0 || d.words[at] != words.First(spirv.OpTypePointer, 4) || d.words[at+2] != operands[1] {
		d.failf("%s is not declared as a pointer into the same storage class", d.describeID(operands[0]))
	}
	target := d.entry(d.words[at+3])
	if declared := d.definition(d.words[at+3]); declared == 0 || words.Op(d.words[declared]) != spirv.OpTypeStruct {
		d.failf("%s does not point to a struct", d.describeID(operands[0]))
	}
	if target.kind == undefined {
		target.kind, target.handle = forwardStruct, uint32(d.m.NewStruct())
	}
	if e.kind == undefined {
		e.kind, e.handle = forwardPointer, uint32(d.m.Intern(d.pointerShape(e, operands[1], d.pointee(d.words[at+3]))))
	}
}

func (d *Decoder) imageShape(operands []uint32) ir.TypeInfo {
	image := ir.ImageInfo{
		Dim:          spirv.Dim(d.enumerant(spirv.KindDim, operands[1])),
		Depth:        ir.ImageDepth(d.atMost("Depth operand", operands[2], 2)),
		Arrayed:      d.atMost("Arrayed operand", operands[3], 1) == 1,
		Multisampled: d.atMost("MS operand", operands[4], 1) == 1,
		Usage:        ir.ImageUsage(d.atMost("Sampled operand", operands[5], 2)),
		Format:       spirv.ImageFormat(d.enumerant(spirv.KindImageFormat, operands[6])),
	}
	if len(operands) > 7 {
		image.Access = d.enumerant(spirv.KindAccessQualifier, operands[7]) + 1
	}
	return ir.TypeInfo{Kind: ir.KindImage, Elem: d.part(operands[0]), Image: image}
}

func (d *Decoder) otherShape(code spirv.Op, operands []uint32) ir.TypeInfo {
	m, shape := d.m, ir.TypeInfo{Kind: ir.KindOther, Op: code}
	var params []ir.Attr
	d.cursor.Start(code.Info().Operands)
	for len(operands) > 0 {
		kind, size := d.nextOperand(operands)
		param := m.IntAttr(0, uint64(operands[0]))
		if kind == spirv.KindLiteralString {
			text, _ := spirv.DecodeString(operands)
			param = m.StringAttr(text)
		} else if kind.Info().Category == spirv.CategoryId {
			param = d.idParam(operands[0])
		}
		if info := m.AttrInfo(param); info.Kind == ir.AttrType && shape.Elem == 0 {
			shape.Elem = info.Type
		}
		params, operands = append(params, param), operands[size:]
	}
	d.finish()
	shape.Params = m.ArrayAttr(params...)
	return shape
}

func (d *Decoder) idParam(id uint32) ir.Attr {
	m, v := d.m, d.value(id)
	switch m.Code(v) {
	case spirv.OpTypeValue:
		return m.TypeAttr(d.part(id))
	case spirv.OpUnresolved: // a function or a graph, whose own type could have this one in it
		d.failf("%s is used before its definition", d.describeID(id))
	}
	if bits, ok := m.ScalarBits(v); ok && m.Kind(m.Type(v)) != ir.KindFloat {
		return m.IntAttr(m.Type(v), bits)
	}
	return m.ValueAttr(v)
}

func (d *Decoder) structType(e *idEntry, operands []uint32) ir.Type {
	members := d.types.members[:0]
	for _, id := range operands {
		members = append(members, ir.Member{Type: d.part(id)})
	}
	d.types.members = members
	s := ir.Struct{Members: members}
	d.annotateStruct(&s, e)
	t := ir.Type(e.handle)
	if e.kind != forwardStruct {
		t = d.m.NewStruct()
	}
	d.m.SetStruct(t, s)
	return t
}

func (d *Decoder) functionType(operands []uint32) ir.Type {
	d.need(operands, 1, len(operands))
	types := d.types.inputs[:0]
	for _, id := range operands {
		types = append(types, d.part(id))
	}
	d.types.inputs = types
	if types[0] == ir.Void {
		return d.m.FunctionType(types[1:], nil)
	}
	return d.m.FunctionType(types[1:], types[:1])
}

// keepAnnotations adds an OpTypeDeclaration if a type has annotations other than its stride, and reports
// whether it did.
func (d *Decoder) keepAnnotations(id uint32, e *idEntry) bool {
	var op ir.Op
	info := d.m.Info(ir.Type(e.handle))
	for _, n := range d.annotationsOf(e) {
		isStride := info.Stride != 0 && n.decorates(spirv.DecorationArrayStride) || info.StrideID() != 0 && n.decorates(spirv.DecorationArrayStrideIdEXT)
		if !isStride {
			if op == 0 {
				op = d.typeDeclaration(id)
			}
			d.annotateWith(op, n)
		}
	}
	return op != 0
}

func (d *Decoder) typeDeclaration(id uint32) ir.Op {
	d.clearOperands()
	return d.append(spirv.OpTypeDeclaration, ir.Type(d.entry(id).handle), id)
}

// keepUnusedTypes adds an OpTypeDeclaration, before the functions, for each type that nothing refers to.
func (d *Decoder) keepUnusedTypes() {
	d.op.Loc = 0
	for _, at := range d.types.withoutOp {
		if id := d.words[at+1]; !d.entry(id).used {
			d.at = at
			d.m.Place(d.typeDeclaration(id), d.m.Body(), d.body.firstFunction)
		}
	}
}

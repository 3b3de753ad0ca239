package encode

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

type typeState struct {
	ids      ir.Table[ir.Type, uint32]
	progress ir.Table[ir.Type, progress]
	// withOperands has the OpTypeDeclaration of a type whose decorations may take ids.
	withOperands    ir.Table[ir.Type, ir.Op]
	open            int       // how many structs are waiting for their members' types
	forwardPointers []ir.Type // those that so far have only an OpTypeForwardPointer
}

func (s *typeState) reset(m *ir.Module) {
	s.ids.Reset(m.NumTypes())
	s.progress.Reset(m.NumTypes())
	s.withOperands.Reset(0)
	for op := range m.Each(spirv.OpTypeDeclaration) {
		if m.IsDecorated(op) {
			s.withOperands.Set(m.Type(op), op)
		}
	}
	s.open, s.forwardPointers = 0, s.forwardPointers[:0]
}

// typeID returns the id of t, first declaring it if need be.
func (e *Encoder) typeID(t ir.Type) uint32 {
	if id := e.types.ids.Get(t); id != 0 {
		return id
	}
	e.chain.Enter(0)
	switch info := e.m.Info(t); {
	case info.Kind == ir.KindStruct:
		e.structType(t)
	case info.Kind == ir.KindPointer && e.mayCloseCycle(info):
		id := e.newID()
		e.write(globals, spirv.OpTypeForwardPointer, id, uint32(info.Storage))
		e.types.ids.Set(t, id)
		e.types.forwardPointers = append(e.types.forwardPointers, t)
	default:
		e.structuralType(t)
	}
	e.chain.Leave()
	return e.types.ids.Get(t)
}

// mayCloseCycle reports whether a pointer needs an OpTypeForwardPointer. With physical addressing, any
// pointer inside a struct may lead back to that struct.
func (e *Encoder) mayCloseCycle(pointer *ir.TypeInfo) bool {
	if e.types.open == 0 || e.m.Kind(pointer.Elem) != ir.KindStruct {
		return false
	}
	physical := spirv.AddressingModel(e.m.Lit(e.module, 0)).IsPhysical(pointer.Storage)
	pointee := e.types.progress.Get(pointer.Elem)
	return pointee == begun || pointee == unseen && physical
}

// structuralType declares any type but a struct. Types that differ in the IR, such as those of i32 and of
// ui32, may be one type in a binary.
func (e *Encoder) structuralType(t ir.Type) {
	if op := e.types.withOperands.Get(t); op != 0 {
		e.types.withOperands.Set(t, 0) // in case they lead back to t
		e.declareOperands(e.m.Decorations(op))
	}
	code, start := e.typeOperands(t)
	if e.types.ids.Get(t) != 0 { // a struct that it leads to has needed it meanwhile
		e.stack = e.stack[:start]
		return
	}
	info := e.m.Info(t)
	end := e.push(e.strideID(info), info.Len) // these tell types apart, also where they are no operands
	entry, isNew := e.dedup.intern(code, info.Stride, e.stack[start:])
	e.stack = e.stack[:end]
	id := e.dedup.list[entry].id
	if isNew {
		id = e.newID()
		e.dedup.list[entry].id = id
		e.finishType(code, id, info, start)
	}
	e.stack = e.stack[:start]
	e.types.ids.Set(t, id)
}

func (e *Encoder) finishType(code spirv.Op, id uint32, info *ir.TypeInfo, start int) {
	e.finishDefinition(globals, code, 0, id, start)
	if info.Stride != 0 {
		e.write(annotations, spirv.OpDecorate, id, uint32(spirv.DecorationArrayStride), info.Stride)
	}
	if stride := e.strideID(info); stride != 0 {
		e.write(annotations, spirv.OpDecorateId, id, uint32(spirv.DecorationArrayStrideIdEXT), stride)
	}
}

// strideID returns the id that is the stride of an array, or zero.
func (e *Encoder) strideID(info *ir.TypeInfo) uint32 {
	if info.StrideID() == 0 {
		return 0
	}
	return e.id(ir.Value(e.m.AttrInfo(info.StrideID()).Bits))
}

var encodings = [...]spirv.FPEncoding{
	ir.BFloat:     spirv.FPEncodingBFloat16KHR,
	ir.Float8E4M3: spirv.FPEncodingFloat8E4M3EXT,
	ir.Float8E5M2: spirv.FPEncodingFloat8E5M2EXT,
}

// typeOperands pushes the operands of any type but a struct.
func (e *Encoder) typeOperands(t ir.Type) (spirv.Op, int) {
	switch info, start := e.m.Info(t), len(e.stack); info.Kind {
	case ir.KindVoid:
		return spirv.OpTypeVoid, start
	case ir.KindBool:
		return spirv.OpTypeBool, start
	case ir.KindSampler:
		return spirv.OpTypeSampler, start
	case ir.KindInt:
		return spirv.OpTypeInt, e.push(info.Width, boolWord(info.Sign == ir.Signed))
	case ir.KindFloat:
		if e.push(info.Width); info.Encoding != ir.IEEE {
			e.push(uint32(encodings[info.Encoding]))
		}
		return spirv.OpTypeFloat, start
	case ir.KindVector:
		return spirv.OpTypeVector, e.push(e.typeID(info.Elem), info.Len)
	case ir.KindMatrix:
		return spirv.OpTypeMatrix, e.push(e.typeID(info.Elem), info.Len)
	case ir.KindArray:
		if info.LenValue != 0 {
			return spirv.OpTypeArray, e.push(e.typeID(info.Elem), e.id(info.LenValue))
		}
		return spirv.OpTypeArray, e.push(e.typeID(info.Elem), e.constantID(ir.U32, uint64(info.Len)))
	case ir.KindRuntimeArray:
		return spirv.OpTypeRuntimeArray, e.push(e.typeID(info.Elem))
	case ir.KindPointer:
		if info.Elem == 0 {
			return spirv.OpTypeUntypedPointerKHR, e.push(uint32(info.Storage))
		}
		return spirv.OpTypePointer, e.push(uint32(info.Storage), e.typeID(info.Elem))
	case ir.KindImage:
		image := info.Image
		e.push(e.typeID(max(info.Elem, ir.Void)), uint32(image.Dim), uint32(image.Depth), boolWord(image.Arrayed),
			boolWord(image.Multisampled), uint32(image.Usage), uint32(image.Format))
		if image.Access != 0 {
			e.push(image.Access - 1)
		}
		return spirv.OpTypeImage, start
	case ir.KindSampledImage:
		return spirv.OpTypeSampledImage, e.push(e.typeID(info.Elem))
	case ir.KindFunction:
		e.pushSignature(t)
		return spirv.OpTypeFunction, start
	case ir.KindOther:
		e.pushAttrs(info.Op.Info().Operands, info.Params)
		return info.Op, start
	}
	e.fail(diag.Invalid, "it has a type that a binary cannot hold")
	return 0, 0
}

func (e *Encoder) pushSignature(t ir.Type) {
	inputs, results := e.m.Signature(t)
	switch len(results) {
	case 0:
		e.push(e.typeID(ir.Void))
	case 1:
		e.push(e.typeID(results[0]))
	default:
		e.fail(diag.Invalid, "a function has %d results, and can have one", len(results))
	}
	for _, input := range inputs {
		e.push(e.typeID(input))
	}
}

func (e *Encoder) structType(t ir.Type) {
	s, types := e.m.Struct(t), &e.types
	if types.progress.Get(t) == begun {
		e.fail(diag.Invalid, "the struct %q holds itself other than through a pointer to a struct", s.Name)
	}
	types.progress.Set(t, begun)
	types.open++
	start := len(e.stack)
	for _, member := range s.Members {
		e.push(e.typeID(member.Type))
		e.declareOperands(member.Decorations)
	}
	e.declareOperands(s.Decorations)
	id := e.newID()
	e.finishType(spirv.OpTypeStruct, id, e.m.Info(t), start)
	types.ids.Set(t, id)
	types.progress.Set(t, written)
	e.annotateStruct(id, s)
	if types.open == 1 {
		e.defineForwardPointers()
	}
	types.open--
}

// defineForwardPointers writes the OpTypePointer for each OpTypeForwardPointer, and the structs that they
// point to.
func (e *Encoder) defineForwardPointers() {
	types := &e.types
	for i := 0; i < len(types.forwardPointers); i++ {
		t := types.forwardPointers[i]
		code, start := e.typeOperands(t)
		e.finishType(code, types.ids.Get(t), e.m.Info(t), start)
	}
	types.forwardPointers = types.forwardPointers[:0]
}

func (e *Encoder) annotateStruct(id uint32, s *ir.Struct) {
	e.name(id, s.Name)
	for i, member := range s.Members {
		if member.Name != "" {
			start := e.push(id, uint32(i))
			e.pushString(member.Name)
			e.finish(names, spirv.OpMemberName, start)
		}
		if member.HasOffset {
			e.write(annotations, spirv.OpMemberDecorate, id, uint32(i), uint32(spirv.DecorationOffset), member.Offset)
		}
		e.decorate(id, i, member.Decorations)
	}
	e.decorate(id, noMember, s.Decorations)
}

// typeDeclaration writes the name and decorations of an OpTypeDeclaration. An id has one name, so a second
// name goes to a copy of the type, if SPIR-V allows that type to be declared twice.
func (e *Encoder) typeDeclaration(op ir.Op) {
	t := e.m.Type(op)
	id, info := e.typeID(t), e.m.Info(t)
	repeatable := info.Kind == ir.KindPointer || info.Kind == ir.KindArray || info.Kind == ir.KindRuntimeArray
	if repeatable && e.m.Name(op) != "" && e.named.Get(id) {
		code, start := e.typeOperands(t)
		id = e.newID()
		e.finishType(code, id, info, start)
	}
	e.name(id, e.m.Name(op))
	for _, d := range e.m.Decorations(op) {
		// Declarations of one shape become one type, which may have each decoration once.
		start := e.push(uint32(d.Kind), d.Word, uint32(d.Operands))
		if e.isNew(spirv.OpDecorate, id, start) {
			e.decorate(id, noMember, ir.Decorations{d})
		}
		e.stack = e.stack[:start]
	}
}

func boolWord(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}

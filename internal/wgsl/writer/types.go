package writer

import (
	"strconv"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

type typeInfo struct {
	name    name
	members uint32 // where their names start in Writer.members
	checked bool   // see checkVariable
	stageIO bool   // its members have the attributes of stage outputs
	depth   uint8  // see depthOf; zero until that is asked
	runtime bool   // it is in Writer.runtimeTypes
	// isUnwrapped says that a struct is written as its one member.
	isUnwrapped bool
}

func (w *Writer) typeName(t ir.Type) {
	if t >= ir.FirstDeclared || w.names.numericTypes[t] == 0 {
		w.otherTypeName(t)
		return
	}
	if t >= ir.F16 {
		w.u.Features |= webgpu.ShaderF16
	}
	w.name(w.names.numericTypes[t])
}

func (w *Writer) otherTypeName(t ir.Type) {
	switch info := w.m.Info(t); {
	case w.types[t].isUnwrapped:
		w.typeName(w.m.Part(t, 0))
	case info.Kind == ir.KindStruct:
		w.structName(t)
	case info.Kind == ir.KindMatrix && info.Elem > ir.F32 && info.Elem < ir.FirstDeclared && info.Len <= 4:
		w.text("ma")
		column := len(w.out)
		w.typeName(info.Elem)
		*(*[3]byte)(w.out[column:]) = [3]byte{'t', '0' + byte(info.Len), 'x'} // in the place of "vec"
	case info.Kind == ir.KindArray || info.Kind == ir.KindRuntimeArray:
		w.checkDepth(t)
		w.arrayType(info)
	case info.Kind == ir.KindPointer && (info.Storage == spirv.StorageClassFunction || info.Storage == spirv.StorageClassPrivate):
		w.text("ptr<")
		w.text(addressSpace(info.Storage))
		w.text(", ")
		w.typeName(info.Elem)
		w.char('>')
	case info.Kind == ir.KindImage:
		w.out = builtin.AppendTextureType(w.out, w.m, t)
	case t == ir.Sampler:
		w.text("sampler")
	case info.Kind == ir.KindSampler:
		w.text("sampler_comparison")
	case info.Kind == ir.KindAtomic:
		w.text("atomic<")
		w.typeName(info.Elem)
		w.char('>')
	default:
		w.fail(diag.Unsupported, "WGSL has no type like %s; use 32-bit numbers, and vectors and matrices of at most 4", w.m.TypeString(t))
	}
}

func (w *Writer) arrayType(info *ir.TypeInfo) {
	w.text("array<")
	w.typeName(info.Elem)
	switch {
	case info.LenValue != 0:
		w.text(", ")
		w.value(info.LenValue, anything)
	case info.Kind == ir.KindArray:
		w.text(", ")
		w.number(info.Len)
	}
	w.char('>')
}

// unwrapBlock leaves out the struct that SPIR-V wants around a buffer, if that loses neither a name nor a byte.
func (w *Writer) unwrapBlock(global ir.Value) {
	m, t := w.m, w.m.Pointee(global)
	members := m.Members(t)
	if len(members) != 1 || members[0].Offset != 0 || !members[0].HasOffset {
		return
	}
	if name := members[0].Name; name == "" || name == m.Name(global) || name == string(w.names.bytes(w.values[global].name)) || w.u.Options.Minify {
		w.types[t].isUnwrapped = w.footprints.Of(t) == w.footprints.Of(members[0].Type)
	}
}

func (w *Writer) structName(t ir.Type) {
	info := &w.types[t]
	if info.name == 0 {
		info.name = w.declare(w.m.Struct(t).Name, "Struct", moduleScope)
		w.structs = append(w.structs, t)
	}
	w.name(info.name)
}

func (w *Writer) structDeclarations() {
	for i := 0; i < len(w.structs); i++ { // one struct may bring in others
		w.structDeclaration(w.structs[i])
	}
}

func (w *Writer) structDeclaration(t ir.Type) {
	w.line("struct ")
	w.structName(t)
	w.text(" {\n")
	const maxMembers = 16383 // Dawn's
	members := w.m.Members(t)
	if w.at = w.m.Root; len(members) > maxMembers {
		w.fail(diag.Limit, "the struct %q has %d members, and WGSL compilers take at most %d; split it", w.m.Struct(t).Name, len(members), maxMembers)
	}
	if len(members) > webgpu.SureMembers {
		w.u.WarnOfCompilers(w.m.Root, uint64(len(members)), "members in the struct "+strconv.Quote(w.m.Struct(t).Name), webgpu.SureMembers, "split the struct")
	}
	w.checkDepth(t)
	for i := range members {
		member := &members[i]
		w.text("  ")
		if w.types[t].stageIO {
			w.stageAttributes(member.Decorations)
		}
		if size, padded := w.memberSize(members, i); padded {
			w.attribute("@size(", size)
		}
		w.member(t, uint32(i))
		w.text(": ")
		w.typeName(member.Type)
		w.text(",\n")
	}
	if len(members) == 0 {
		w.text("  unused: u32,\n") // WGSL has no empty struct
	}
	w.text("}\n\n")
	w.checkSize()
}

// memberSize reports whether a member must take more bytes than its type does,
// so that the next one lands on its offset, and if so how many.
func (w *Writer) memberSize(members []ir.Member, i int) (size uint32, padded bool) {
	if i+1 == len(members) || !members[i].HasOffset || !members[i+1].HasOffset {
		return 0, false
	}
	member, next := &members[i], &members[i+1]
	end := uint64(member.Offset) + w.footprints.Of(member.Type).Size
	if uint64(next.Offset) == end {
		return 0, false
	}
	return next.Offset - member.Offset, uint64(next.Offset) > analysis.RoundUp(w.footprints.Of(next.Type).Align, end)
}

// checkVariable refuses a variable outside buffers whose type Dawn would.
func (w *Writer) checkVariable(t ir.Type) {
	if t >= ir.FirstDeclared {
		w.checkComposite(t)
	}
}

func (w *Writer) checkComposite(t ir.Type) {
	const maxElements = 65535
	info := w.m.Info(t)
	if info.Kind < ir.KindArray || info.Kind > ir.KindStruct || w.types[t].checked {
		return
	}
	w.types[t].checked = true
	if info.Kind == ir.KindRuntimeArray || info.Len > maxElements {
		w.fail(diag.Limit, "WGSL compilers take arrays of at most %d elements outside storage buffers; put it in one", maxElements)
	}
	w.checkVariable(info.Elem)
	for _, member := range w.m.Members(t) {
		w.checkVariable(member.Type)
	}
}

// checkDepth warns of the first type that is nested deeper than every compiler takes.
func (w *Writer) checkDepth(t ir.Type) {
	if depth := w.depthOf(t); depth > webgpu.SureTypeDepth && !w.warnedOfDepth {
		w.warnedOfDepth = true
		w.u.WarnOfCompilers(w.at, uint64(depth), "levels of types inside each other", webgpu.SureTypeDepth, "flatten the type")
	}
}

// depthOf returns WGSL's nesting depth of a type: 0 for a scalar, 1 for a vector, 2 for a matrix.
func (w *Writer) depthOf(t ir.Type) uint8 {
	if kind := w.m.Kind(t); kind >= ir.KindVector && kind <= ir.KindStruct && w.types[t].depth == 0 {
		deepest := w.depthOf(w.m.Elem(t))
		for _, member := range w.m.Members(t) {
			deepest = max(deepest, w.depthOf(member.Type))
		}
		w.types[t].depth = min(deepest, 254) + 1
	}
	return w.types[t].depth
}

// checkArguments warns if an array is built from more elements than every compiler takes.
func (w *Writer) checkArguments(v ir.Value, count int) {
	if count > webgpu.SureArrayArguments && w.m.Kind(w.m.Type(v)) == ir.KindArray {
		w.u.WarnOfCompilers(v, uint64(count), "elements", webgpu.SureArrayArguments, "keep the table in a buffer")
	}
}

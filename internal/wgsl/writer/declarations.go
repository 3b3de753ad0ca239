package writer

import (
	"math"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

func addressSpace(storage spirv.StorageClass) string {
	switch storage {
	case spirv.StorageClassFunction:
		return "function"
	case spirv.StorageClassPrivate:
		return "private"
	case spirv.StorageClassWorkgroup:
		return "workgroup"
	case spirv.StorageClassUniform:
		return "uniform"
	case spirv.StorageClassStorageBuffer:
		return "storage"
	case spirv.StorageClassPushConstant:
		return "immediate"
	}
	return ""
}

// attribute writes an attribute with one number; start ends with its parenthesis.
func (w *Writer) attribute(start string, n uint32) {
	w.text(start)
	w.number(n)
	if n > math.MaxInt32 { // a plain number must fit i32
		w.text("u")
	}
	w.text(") ")
}

func (w *Writer) globals() {
	for _, v := range w.u.Globals {
		w.at = v
		w.global(v)
	}
}

func (w *Writer) global(v ir.Value) {
	m := w.m
	storage, decorations := m.Storage(v), m.Decorations(v)
	if storage != spirv.StorageClassStorageBuffer {
		w.checkVariable(m.Pointee(v))
	}
	if w.startLine(); w.values[v].folds == yes {
		w.text("const ")
		w.name(w.values[v].name)
		w.text(" = ")
		w.compositeParts(m.Arg(v, 0), m.Pointee(v))
		w.text(";\n")
		return
	}
	switch storage {
	case spirv.StorageClassUniform, spirv.StorageClassStorageBuffer, spirv.StorageClassUniformConstant:
		group, _ := decorations.Word(spirv.DecorationDescriptorSet)
		binding, _ := decorations.Word(spirv.DecorationBinding)
		w.attribute("@group(", group)
		w.attribute("@binding(", binding)
	}
	switch space := addressSpace(storage); {
	case storage == spirv.StorageClassUniformConstant:
		w.text("var ")
	case storage == spirv.StorageClassStorageBuffer && decorations.Has(spirv.DecorationNonWritable):
		w.text("var<storage, read> ")
	case storage == spirv.StorageClassStorageBuffer:
		w.text("var<storage, read_write> ")
	case space != "":
		w.text("var<")
		w.text(space)
		w.text("> ")
	default:
		w.fail(diag.Unsupported, "WGSL has no address space like %s", storage)
	}
	w.name(w.values[v].name)
	w.text(": ")
	w.typeName(m.Pointee(v))
	if initial := m.Arg(v, 0); storage == spirv.StorageClassPrivate && !w.isZero(initial) {
		w.text(" = ")
		w.given(initial)
	}
	w.text(";\n")
}

// isTable reports whether a global is a constant that is indexed at run time.
func (w *Writer) isTable(global ir.Value) bool {
	m, initial := w.m, w.m.Arg(global, 0)
	return m.Code(initial) == spirv.OpConstantComposite && m.Decorations(global).Has(spirv.DecorationNonWritable) && w.isConstExpression(initial)
}

// isZero reports whether a variable that WGSL sets to zero needs nothing more to start as v.
func (w *Writer) isZero(v ir.Value) bool {
	code := w.m.Code(v)
	return v == 0 || code == spirv.OpConstantNull || code == spirv.OpUndef
}

func (w *Writer) overrides() {
	m := w.m
	for _, o := range w.u.Overrides {
		w.at = o.Value
		w.startLine()
		if o.HasID && o.ID <= webgpu.MaxOverrideID {
			w.attribute("@id(", o.ID)
		}
		w.text("override ")
		w.name(w.values[o.Value].name)
		w.text(": ")
		w.typeName(m.Type(o.Value))
		w.text(" = ")
		if expression := m.Arg(o.Value, 0); expression != 0 {
			w.markOverrideExpression(expression)
			w.value(expression, anything)
		} else {
			w.literal(m.Type(o.Value), m.Bits(o.Value), byDefault, anything)
		}
		w.text(";\n")
	}
}

// markOverrideExpression has the ops of an override's expression written in place, and as they are.
func (w *Writer) markOverrideExpression(v ir.Value) {
	info := &w.values[v]
	info.folds = no // or it would be left to run time
	if !w.m.Traits(v).Has(ir.Constant | ir.SpecConstant) {
		info.form = inline
		for _, arg := range w.m.Args(v) {
			w.markOverrideExpression(arg)
		}
	}
}

func (w *Writer) functions() {
	for i, function := range w.u.Functions {
		if i > 0 {
			w.char('\n')
		}
		w.function(function)
	}
	w.clock.function = moduleScope
}

func (w *Writer) function(function ir.Op) {
	m := w.m
	w.scheduleFunction(function)
	w.at, w.temporaries, w.variableBytes = function, 0, 0
	entry := w.entries.Get(function)
	if entry != 0 {
		w.entryAttributes(&w.u.Entries[entry-1])
	}
	w.line("fn ")
	w.name(w.values[function].name)
	w.parameters(m.Params(function), entry != 0)
	if result := m.ReturnType(function); result != ir.Void {
		if w.text(" -> "); entry != 0 {
			w.outputs(result)
		}
		w.typeName(result)
	}
	w.open(1)
	w.tree(m.FirstBlock(function), region{})
	w.close(1)
	w.char('\n')
	if w.variableBytes > webgpu.SureVariableBytes {
		w.u.WarnOfCompilers(function, w.variableBytes, "bytes of variables", webgpu.SureVariableBytes, "keep large data in a buffer, or split the function")
	}
}

// outputs prepares the struct that an entry function returns. A single output needs none, and has its attributes here.
func (w *Writer) outputs(t ir.Type) {
	info, members := &w.types[t], w.m.Members(t)
	if info.stageIO, info.isUnwrapped = true, len(members) == 1; info.isUnwrapped {
		w.stageAttributes(members[0].Decorations)
		w.nameMembers(t) // for the layout file
	}
}

func (w *Writer) parameters(params []ir.Value, ofEntry bool) {
	if len(params) > webgpu.MaxParameters {
		w.fail(diag.Limit, "it needs %d parameters, and WGSL allows %d; put some in a struct", len(params), webgpu.MaxParameters)
	}
	tall := ofEntry && len(params) > 1
	w.char('(')
	for i, v := range params {
		if tall {
			w.text("\n  ")
		} else {
			w.comma(i)
		}
		if ofEntry {
			w.stageAttributes(w.m.Decorations(v))
		}
		w.declareLocal(v)
		w.text(": ")
		w.typeName(w.m.Type(v))
		if tall {
			w.char(',')
		}
	}
	if tall {
		w.char('\n')
	}
	w.char(')')
}

func (w *Writer) entryAttributes(entry *unit.Entry) {
	switch entry.Stage {
	case webgpu.Vertex:
		w.text("@vertex\n")
	case webgpu.Fragment:
		w.text("@fragment\n")
	default:
		w.text("@compute @workgroup_size(")
		sizes := entry.WorkgroupSize[:]
		for len(sizes) > 1 && w.m.Code(sizes[len(sizes)-1]) == spirv.OpConstant && w.m.Bits(sizes[len(sizes)-1]) == 1 {
			sizes = sizes[:len(sizes)-1]
		}
		for i, size := range sizes {
			w.comma(i)
			if bits, ok := w.m.ScalarBits(size); ok {
				w.number(uint32(bits))
			} else {
				w.valueAs(size, ir.U32, anything)
			}
		}
		w.text(")\n")
	}
}

func (w *Writer) stageAttributes(decorations ir.Decorations) {
	if builtIn, ok := decorations.BuiltIn(); ok {
		w.text("@builtin(")
		w.text(builtin.ValueOf(builtIn).Name)
		w.text(") ")
		if decorations.Has(spirv.DecorationInvariant) && (builtIn == spirv.BuiltInPosition || builtIn == spirv.BuiltInFragCoord) {
			w.text("@invariant ")
		}
		return
	}
	location, ok := decorations.Word(spirv.DecorationLocation)
	if !ok {
		return
	}
	w.attribute("@location(", location)
	if index, ok := decorations.Word(spirv.DecorationIndex); ok && w.u.Features&webgpu.DualSourceBlending != 0 {
		w.attribute("@blend_src(", index)
	}
	w.interpolation(decorations)
}

func (w *Writer) interpolation(decorations ir.Decorations) {
	kind, sampling := "perspective", ""
	switch {
	case decorations.Has(spirv.DecorationFlat):
		w.text("@interpolate(flat) ")
		return
	case decorations.Has(spirv.DecorationSample):
		sampling = ", sample"
	case decorations.Has(spirv.DecorationCentroid):
		sampling = ", centroid"
	}
	if decorations.Has(spirv.DecorationNoPerspective) {
		kind = "linear"
	} else if sampling == "" {
		return
	}
	w.text("@interpolate(")
	w.text(kind)
	w.text(sampling)
	w.text(") ")
}

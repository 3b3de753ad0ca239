package normalize

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// keepsLengthOpen reports whether a global is an array whose length may depend on
// overrides. WGSL allows that in workgroup memory, as long as only elements are used.
func (f *SpecFixer) keepsLengthOpen(global ir.Value) bool {
	m := f.u.M
	array := m.Info(m.Pointee(global))
	if m.Storage(global) != spirv.StorageClassWorkgroup || !isLengthExpression(m, array.LenValue, 0) {
		return false
	}
	f.use(array.LenValue)
	f.useType(array.Elem)
	return true
}

func isLengthExpression(m *ir.Module, v ir.Value, depth int) bool {
	const maxDepth = 6
	operator, a, b := unit.LengthOperation(m, v)
	switch t := m.Type(v); {
	case t != ir.U32 && t != ir.S32 || depth > maxDepth:
		return false
	case operator == "":
		return m.Code(a) == spirv.OpSpecConstant || m.Code(a) == spirv.OpConstant
	case operator == "/" && (m.Code(b) != spirv.OpConstant || m.Bits(b) == 0):
		return false
	}
	return isLengthExpression(m, a, depth+1) && isLengthExpression(m, b, depth+1)
}

// fixArrayLengths gives a plain length to each array type whose length has become a constant.
// It reports whether any length is that of a specialization constant.
func (f *SpecFixer) fixArrayLengths() bool {
	m := f.u.M
	found := false
	for t := range ir.Type(m.NumTypes()) {
		found = found || m.Info(t).LenValue != 0
	}
	if !found {
		return false
	}
	for op := range m.All() {
		m.SetType(op, f.plainType(m.Type(op)))
	}
	return true
}

func (f *SpecFixer) plainType(t ir.Type) ir.Type {
	m := f.u.M
	if known := f.types.Get(t).fixed; known != 0 || t == 0 {
		return known
	}
	f.types.At(t).fixed = t
	plain := t
	switch info := *m.Info(t); info.Kind {
	case ir.KindArray, ir.KindRuntimeArray, ir.KindPointer:
		switch length, ok := f.evaluator.ArrayLength(m, t); {
		case info.LenValue == 0:
		case !ok && (f.types.Get(t).used || f.states.Get(info.LenValue).used):
			f.u.Refuse(info.LenValue, "it is the length of an array, and is not above zero; give it a value with --spec")
		case ok && !m.Traits(info.LenValue).Has(ir.SpecConstant):
			info.Len, info.LenValue = length, 0
		}
		info.Elem = f.plainType(info.Elem)
		plain = m.Intern(info)
	case ir.KindStruct:
		plain = f.plainStruct(t)
	case ir.KindFunction:
		inputs, results := m.Signature(t)
		types := slices.Concat(inputs, results)
		for i := range types {
			types[i] = f.plainType(types[i])
		}
		plain = m.FunctionType(types[:len(inputs)], types[len(inputs):])
	}
	f.types.At(t).fixed = plain
	return plain
}

func (f *SpecFixer) plainStruct(t ir.Type) ir.Type {
	m := f.u.M
	s := *m.Struct(t)
	s.Members = slices.Clone(s.Members)
	for i := range s.Members {
		s.Members[i].Type = f.plainType(s.Members[i].Type)
	}
	m.SetStruct(t, s)
	return t
}

// checkLengths refuses what does not fit an array whose length has just been
// fixed. The verifier could not tell, since another value might have fitted.
func (f *SpecFixer) checkLengths() {
	m := f.u.M
	for op := range m.Each(spirv.OpConstantComposite) {
		if f.states.Get(op).used {
			f.checkCount(op, m.Type(op), len(m.Args(op)))
		}
	}
	for op := range m.Each(spirv.OpCompositeConstruct) {
		f.checkCount(op, m.Type(op), len(m.Args(op)))
	}
	for _, code := range [...]spirv.Op{spirv.OpCompositeExtract, spirv.OpCompositeInsert} {
		for op := range m.Each(code) {
			f.checkIndexes(op, m.Type(m.Arg(op, len(m.Args(op))-1)))
		}
	}
}

const chooseLength = "choose a length that fits with --spec"

func (f *SpecFixer) checkCount(op ir.Op, t ir.Type, count int) {
	if m := f.u.M; m.Kind(t) == ir.KindArray && m.NumParts(t) != count {
		f.u.Refuse(op, "it gives %d elements to an array whose length is specialized to %d; %s", count, m.NumParts(t), chooseLength)
	}
}

func (f *SpecFixer) checkIndexes(op ir.Op, t ir.Type) {
	m := f.u.M
	for _, index := range m.Lits(op) {
		if m.Kind(t) == ir.KindArray && index >= m.Info(t).Len {
			f.u.Refuse(op, "element %d is past the end of an array whose length is specialized to %d; %s", index, m.NumParts(t), chooseLength)
			return
		}
		t = m.Part(t, index)
	}
}

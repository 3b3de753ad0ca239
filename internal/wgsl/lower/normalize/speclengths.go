package normalize

import (
	"cmp"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// keepsLengthOpen reports whether a global is an array whose lengths may depend on overrides.
// WGSL allows that in workgroup memory, as long as only elements are used.
func (f *SpecFixer) keepsLengthOpen(global ir.Value) bool {
	m := f.u.M
	t := m.Pointee(global)
	if m.Storage(global) != spirv.StorageClassWorkgroup || m.Kind(t) != ir.KindArray {
		return false
	}
	for ; m.Kind(t) == ir.KindArray; t = m.Elem(t) {
		if length := m.Info(t).LenValue; length != 0 {
			if f.use(length); !f.isExpressible(length) {
				f.fix(length, "the length of an array depends on it")
			}
		}
	}
	f.useType(t)
	return true
}

// openLengths gives each workgroup size, and each length of a workgroup array, that still depends
// on overrides an override of its own. Only an outermost array may have one, so nested ones are flattened.
//
//	shared float tile[ROWS][COLUMNS]    override tile_length = ROWS * COLUMNS;
//	tile[y][x]                          tile[y * COLUMNS + x]
func (f *SpecFixer) openLengths() {
	u, m := f.u, f.u.M
	for i := range u.Entries {
		for axis, size := range u.Entries[i].WorkgroupSize {
			if isDerived(m, size) {
				u.Entries[i].WorkgroupSize[axis] = f.overrideFor(size, "workgroup_size_"+"xyz"[axis:axis+1])
			}
		}
	}
	for _, global := range u.Globals {
		var lengths []ir.Value // down to the innermost that is open
		var element ir.Type
		for depth, t := 1, m.Pointee(global); m.Kind(t) == ir.KindArray; depth, t = depth+1, m.Elem(t) {
			if m.Info(t).LenValue != 0 {
				lengths, element = lengthsOf(m, m.Pointee(global), depth), m.Elem(t)
			}
		}
		if lengths == nil || u.Refused {
			continue
		}
		total := lengths[0]
		for _, length := range lengths[1:] {
			total = specOp(m.Before(global), spirv.OpIMul, ir.U32, total, length)
		}
		if len(lengths) > 1 {
			flattenChains(m, global, lengths)
		}
		array := ir.TypeInfo{Kind: ir.KindArray, Elem: element, LenValue: f.overrideFor(total, cmp.Or(m.Name(global), "array")+"_length")}
		m.SetType(global, m.Pointer(m.Intern(array), spirv.StorageClassWorkgroup))
	}
}

// lengthsOf returns the lengths of nested arrays, from the outermost down to a depth.
func lengthsOf(m *ir.Module, t ir.Type, depth int) (lengths []ir.Value) {
	for ; len(lengths) < depth; t = m.Elem(t) {
		lengths = append(lengths, cmp.Or(m.Info(t).LenValue, m.ConstU32(m.Info(t).Len)))
	}
	return lengths
}

// flattenChains joins the first indexes of each access chain into a variable. Each
// has enough of them, since one that stops at an inner array has fixed its length.
func flattenChains(m *ir.Module, global ir.Value, lengths []ir.Value) {
	for use := range m.Uses(global) {
		if chain := use.Op; ir.IsAccessChain(m.Code(chain)) {
			b, indexes := m.Before(chain), m.Args(chain)[1:]
			index := b.Bitcast(ir.U32, indexes[0])
			for i, length := range lengths[1:] {
				index = b.Op(spirv.OpIAdd, ir.U32, b.Op(spirv.OpIMul, ir.U32, index, length), indexes[1+i])
			}
			m.SetArgs(chain, append([]ir.Value{global, index}, indexes[len(lengths):]...)...)
		}
	}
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
	converter := ir.TypeConverter{M: m, Shape: f.fixLength, Struct: func(t ir.Type, s ir.Struct) ir.Type {
		m.SetStruct(t, s)
		return t
	}}
	converter.ConvertAll()
	return true
}

func (f *SpecFixer) fixLength(array *ir.TypeInfo) {
	m := f.u.M
	if array.LenValue == 0 {
		return
	}
	switch length, ok := f.evaluator.ArrayLength(m, m.Intern(*array)); {
	case !ok && (f.states.Get(array.LenValue).used || f.states.Get(array.LenValue).fixed):
		f.u.Refuse(array.LenValue, "it is the length of an array, and is not above zero with these specialization constants; "+
			"give the values that the host sets with --spec ID=VALUE")
	case ok && !m.Traits(array.LenValue).Has(ir.SpecConstant):
		array.Len, array.LenValue = length, 0
	}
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

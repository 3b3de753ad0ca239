package convert

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/opdef"
	"github.com/spvkit/spvkit/internal/spirv"
)

// accessName returns the attribute that holds the memory operands of an op, or "" if it has none.
func accessName(code spirv.Op) string {
	switch code {
	case spirv.OpLoad, spirv.OpStore, spirv.OpCopyMemory:
		return "memory_access"
	case spirv.OpCooperativeMatrixLoadKHR, spirv.OpCooperativeMatrixStoreKHR:
		return "memory_operand"
	}
	return ""
}

// accessScopes are the bits of a memory access that take a scope, in the order of their operands.
var accessScopes = [...]struct {
	bit  spirv.MemoryAccess
	name string
}{{spirv.MemoryAccessMakePointerAvailable, "availability_scope"}, {spirv.MemoryAccessMakePointerVisible, "visibility_scope"}}

// memoryOperands turns the memory operands of op into attributes, if these can hold
// them. It returns how many Args come before those that are left to be written in place.
func (t *textConverter) memoryOperands(op ir.Op) int {
	m, name := t.m, accessName(t.m.Code(op))
	args, lits := m.Args(op), m.Lits(op)
	if name == "" || len(lits) == 0 {
		return len(args)
	}
	fixed := opdef.Of(m.Code(op)).NumFixed
	if name == "memory_operand" {
		fixed++ // for the layout of a cooperative matrix
	}
	fixed = min(fixed, len(args))
	attrs, scopes := mlir.AttrList(slices.Clone(m.Attrs(op))), args[fixed:]
	for _, prefix := range [...]string{"", "source_"} {
		if len(lits) == 0 {
			break
		}
		access := spirv.MemoryAccess(lits[0])
		attrs.Add(prefix+name, mlir.EnumAttr(m, spirv.KindMemoryAccess, lits[0]))
		if lits = lits[1:]; access&spirv.MemoryAccessAligned != 0 && len(lits) > 0 {
			attrs.Add(prefix+"alignment", m.IntAttr(ir.U32, uint64(lits[0])))
			lits = lits[1:]
		}
		for _, scope := range accessScopes {
			if access&scope.bit == 0 || len(scopes) == 0 {
				continue
			}
			bits, ok := m.ScalarBits(scopes[0])
			if !ok || m.Kind(m.Type(scopes[0])) != ir.KindInt || !mlir.IsEnumerant(spirv.KindScope, bits) || attrs.Get(scope.name) != 0 {
				return fixed
			}
			attrs.Add(scope.name, mlir.EnumAttr(m, spirv.KindScope, uint32(bits)))
			scopes = scopes[1:]
		}
	}
	if len(scopes) == 0 {
		mlir.SortAttrs(attrs)
		m.SetAttrs(op, attrs)
		m.SetArgs(op, args[:fixed]...)
		m.SetLits(op)
	}
	return fixed
}

// memoryOperands turns attributes into the operands of a memory access.
func (d *directConverter) memoryOperands(op ir.Op, attrs *mlir.AttrList) {
	m, name := d.m, accessName(d.m.Code(op))
	if len(*attrs) == 0 {
		return
	}
	type access struct{ mask, alignment ir.Attr }
	accesses := []access{{attrs.Take(name), attrs.Take("alignment")}, {attrs.Take("source_" + name), attrs.Take("source_alignment")}}
	if accesses[1].mask == 0 || accesses[1] == accesses[0] { // one stands for both
		if accesses = accesses[:1]; accesses[0].mask == 0 {
			accesses = nil
		}
	}
	args, lits := slices.Clone(m.Args(op)), slices.Clone(m.Lits(op))
	for _, a := range accesses {
		mask := spirv.MemoryAccess(m.AttrInfo(a.mask).Bits)
		lits = mlir.AppendWords(m, append(lits, uint32(mask)), a.alignment)
		for _, scope := range accessScopes {
			if mask&scope.bit == 0 {
				continue
			}
			given := m.AttrInfo(attrs.Take(scope.name))
			if given.Kind != ir.AttrEnum || given.Text != "spirv.scope" {
				d.failf("%v needs a scope, which MLIR cannot state; add the attribute %s = #spirv.scope<Device>, or another scope", scope.bit, scope.name)
			}
			args = append(args, m.ConstU32(uint32(given.Bits)))
		}
	}
	m.SetArgs(op, args...)
	m.SetLits(op, lits...)
}

package normalize

import (
	"slices"
	"strconv"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/support"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// RefuseInstructions refuses the first use of each instruction that package support does not
// let through. Only what is used counts, never a capability that is merely declared.
func RefuseInstructions(u *unit.Unit) {
	m := u.M
	translated := support.TranslatedCodes()
	for _, code := range m.Codes() {
		if code == spirv.OpExtInst {
			refuseExtended(u)
			continue
		}
		if translated[code] {
			continue
		}
		row := support.Instruction(code)
		if row.Class != support.Refused {
			continue
		}
		for op := range m.Each(code) {
			if m.Function(op) == 0 && !isUsedInFunction(m, op) {
				continue
			}
			switch needs := code.Info().Capabilities; {
			case row.Why != "":
				u.Refuse(op, "%s", row.Why)
			case len(needs) > 0:
				u.Refuse(op, "WebGPU has nothing like the capability %s, which this instruction needs; write the shader without it", needs[0])
			default:
				u.Refuse(op, "WGSL has no instruction like it; remove it from the shader")
			}
			break
		}
	}
}

func isUsedInFunction(m *ir.Module, v ir.Value) bool {
	for use := range m.Uses(v) {
		if m.Function(use.Op) != 0 {
			return true
		}
	}
	return false
}

func refuseExtended(u *unit.Unit) {
	m := u.M
	for op := range m.Each(spirv.OpExtInst) {
		set, number := setName(m, op), m.Lit(op, 0)
		if support.Extended(set, number).Class != support.Refused || m.Function(op) == 0 {
			continue
		}
		instruction := "number " + strconv.Itoa(int(number))
		if code := spirv.ImportedSet(set).Op(number); code != spirv.OpNone {
			instruction = code.String()
		}
		u.Refuse(op, "WGSL has nothing like the instruction %s of %q; write the shader without it", instruction, set)
	}
}

// setName returns the name of the set that an OpExtInst is from.
func setName(m *ir.Module, op ir.Op) string {
	name, _ := spirv.DecodeString(m.Lits(m.Arg(op, 0)))
	return name
}

// RefuseModifiers holds execution modes, decorations and the bits of masks to package support.
// The built-ins are left to lower-stage-io, which knows which of them are used.
func RefuseModifiers(u *unit.Unit) {
	m := u.M
	for i := range u.Entries {
		for _, op := range u.Entries[i].Modes {
			mode := m.Lit(op, 0)
			if u.Entries[i].Stage != webgpu.OtherStage && (spirv.ExecutionMode(mode) != spirv.ExecutionModeEarlyFragmentTests || showsLateTests(u)) {
				refuseEnumerant(u, op, spirv.KindExecutionMode, mode)
			}
		}
	}
	refuseDecorations(u)
	for _, code := range m.Codes() {
		if kind, ok := maskOf(code); ok && m.MayHaveLits(code) {
			refuseBits(u, code, kind)
		}
	}
}

func refuseEnumerant(u *unit.Unit, op ir.Op, kind spirv.Kind, value uint32) {
	switch row := support.Enumerant(kind, value); {
	case row.Class == support.Lossy:
		u.Approximate(op, kind.Format(value)+": "+row.Why, row.Effect)
	case row.Class == support.Refused && row.Why != "":
		u.Refuse(op, "%s: %s", kind.Format(value), row.Why)
	case row.Class == support.Refused:
		u.Refuse(op, "WebGPU has nothing like the %s %s; write the shader without it", kind, kind.Format(value))
	}
}

// maskOf returns the kind of an instruction's mask and whether it has one. It is the first of its Lits.
func maskOf(code spirv.Op) (spirv.Kind, bool) {
	switch {
	case code == spirv.OpLoad, code == spirv.OpStore, code == spirv.OpCopyMemory:
		return spirv.KindMemoryAccess, true
	case code == spirv.OpFunction:
		return spirv.KindFunctionControl, true
	case code == spirv.OpLoop:
		return spirv.KindLoopControl, true
	case code == spirv.OpSelection:
		return spirv.KindSelectionControl, true
	case ir.TraitsOf(code).Has(ir.ImageAccess):
		return spirv.KindImageOperands, true
	}
	return 0, false
}

func refuseBits(u *unit.Unit, code spirv.Op, kind spirv.Kind) {
	var seen uint32
	for op := range u.M.Each(code) {
		if !u.M.HasLits(op) {
			continue
		}
		for fresh := u.M.Lit(op, 0) &^ seen; fresh != 0; fresh &= fresh - 1 {
			seen |= fresh & -fresh
			refuseEnumerant(u, op, kind, fresh&-fresh)
		}
	}
}

// refuseDecorations refuses each kind of decoration without a row, at the first thing in use that has it.
func refuseDecorations(u *unit.Unit) {
	m := u.M
	var seen uint64
	var unknown []spirv.Decoration
	for _, d := range m.AllDecorations() {
		if seen>>d.Kind&1 == 0 && support.Enumerant(spirv.KindDecoration, uint32(d.Kind)).Class == support.Refused && !slices.Contains(unknown, d.Kind) {
			unknown = append(unknown, d.Kind)
		}
		seen |= 1 << d.Kind
	}
	if unknown == nil {
		return
	}
	check := func(op ir.Op, list ir.Decorations) {
		for _, d := range list {
			if i := slices.Index(unknown, d.Kind); i >= 0 {
				unknown = slices.Delete(unknown, i, i+1)
				refuseEnumerant(u, op, spirv.KindDecoration, uint32(d.Kind))
			}
		}
	}
	var visited ir.Table[ir.Type, bool]
	var checkType func(op ir.Op, t ir.Type)
	checkType = func(op ir.Op, t ir.Type) {
		if t != 0 && !visited.Get(t) {
			visited.Set(t, true)
			check(op, m.Struct(t).Decorations)
			checkType(op, m.Elem(t))
			for _, member := range m.Members(t) {
				check(op, member.Decorations)
				checkType(op, member.Type)
			}
		}
	}
	for op := range m.All() {
		if code := m.Code(op); code == spirv.OpGlobalVariable || code == spirv.OpFunction || m.Function(op) != 0 {
			check(op, m.Decorations(op))
			checkType(op, m.Type(op))
		}
	}
}

// showsLateTests reports whether a fragment shader does anything that depends on when the depth test is.
func showsLateTests(u *unit.Unit) bool {
	m := u.M
	for _, function := range u.Functions {
		for op := range m.Walk(function) {
			if u.Stages(function)&webgpu.Fragment != 0 && hasVisibleEffect(m, op) {
				return true
			}
		}
	}
	return slices.ContainsFunc(u.Globals, func(v ir.Value) bool {
		builtIn, ok := m.Decorations(v).BuiltIn()
		return ok && m.Storage(v) == spirv.StorageClassOutput && (builtIn == spirv.BuiltInFragDepth || builtIn == spirv.BuiltInSampleMask)
	})
}

func hasVisibleEffect(m *ir.Module, op ir.Op) bool {
	switch code := m.Code(op); code {
	case spirv.OpKill, spirv.OpTerminateInvocation, spirv.OpDemoteToHelperInvocation, spirv.OpImageWrite:
		return true
	case spirv.OpStore, spirv.OpCopyMemory:
		storage := m.Storage(m.Arg(op, 0))
		return storage == spirv.StorageClassUniform || storage == spirv.StorageClassStorageBuffer
	default:
		return code.Info().Class == spirv.ClassAtomic && code != spirv.OpAtomicLoad
	}
}

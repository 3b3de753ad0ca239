package normalize

import (
	"iter"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// This file is the part of fix-spec-constants that computes, in functions, the constants that depend on an override.

// atStart yields the places for what must run before all else.
func (f *SpecFixer) atStart(cause ir.Op) iter.Seq[ir.Builder] {
	return func(yield func(ir.Builder) bool) {
		if f.prologues == nil {
			f.prologues = f.u.Prologues(cause, false)
		}
		for _, function := range f.prologues {
			if !yield(f.u.M.AtStart(f.u.M.FirstBlock(function), cause)) {
				return
			}
		}
	}
}

// computeInFunctions replaces each use of a constant that depends on an override by ordinary instructions. Each
// function computes those that it uses. If that would make the module many times as large, the rest read them from private variables.
func (f *SpecFixer) computeInFunctions() (addedVariables bool) {
	u, m := f.u, f.u.M
	for _, v := range u.Globals {
		if initial := m.Arg(v, 0); isDerived(m, initial) {
			m.SetArgs(v)
			for start := range f.atStart(v) {
				start.Store(v, initial)
			}
		}
	}
	if !m.Any(func(v ir.Value) bool { return f.states.Get(v).used }, spirv.OpSpecConstantOp, spirv.OpSpecConstantComposite, spirv.OpSpecConstantCompositeReplicateEXT) {
		return false
	}
	var shared ir.Builder
	var prologue ir.Op
	crowded := 4*m.NumOps() + 1<<12
	for _, function := range slices.Clone(u.Functions) {
		if prologue == 0 && m.NumOps() > crowded {
			prologue = u.Prologues(function, true)[0]
			shared = m.AtStart(m.FirstBlock(prologue), function)
		}
		b := m.AtStart(m.FirstBlock(function), function)
		for op := range m.Walk(function) {
			for use, v := range m.Operands(op) {
				switch {
				case !isDerived(m, v) || !f.states.Get(v).used:
				case prologue == 0:
					m.SetUse(use, f.compute(b, function, v))
				default:
					m.SetUse(use, m.Before(op).Load(f.share(shared, prologue, v)))
				}
			}
		}
	}
	return prologue != 0
}

// share returns a private variable to which the prologue stores v.
func (f *SpecFixer) share(b ir.Builder, prologue ir.Op, v ir.Value) ir.Value {
	m := f.u.M
	if f.states.Get(v).variable == 0 {
		variable := m.After(v).Variable(m.Name(v), m.Type(v), spirv.StorageClassPrivate)
		b.Store(variable, f.compute(b, prologue, v))
		f.states.At(v).variable = variable
	}
	return f.states.Get(v).variable
}

func (f *SpecFixer) compute(b ir.Builder, function ir.Op, v ir.Value) ir.Value {
	m := f.u.M
	if !isDerived(m, v) {
		return v
	}
	if state := f.states.Get(v); state.owner == function {
		return state.local
	}
	var args []ir.Value
	for _, arg := range m.Args(v) {
		args = append(args, f.compute(b, function, arg))
	}
	code, lits, parts := spirv.OpCompositeConstruct, m.Lits(v), len(args)
	switch m.Code(v) {
	case spirv.OpSpecConstantOp:
		code, lits = spirv.CoreOp(lits[0]), lits[1:]
	case spirv.OpSpecConstantCompositeReplicateEXT:
		parts = m.NumParts(m.Type(v))
	}
	local := m.Undef(m.Type(v))
	if f.u.WithinLimit(v, uint64(parts)) {
		for len(args) < parts {
			args = append(args, args[0])
		}
		local = b.OpLits(code, m.Type(v), args, lits...)
		m.SetName(local, m.Name(v))
	}
	state := f.states.At(v)
	state.local, state.owner = local, function
	return local
}

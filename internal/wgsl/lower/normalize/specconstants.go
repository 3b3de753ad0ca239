package normalize

import (
	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// SpecFixer is the pass fix-spec-constants. It leaves as specialization constants only those that can be
// overrides. It fixes those whose value WGSL needs, each with a guard, and
// computes what depends on an override in the functions that use it.
//
//	N = spec 4;  M = spec N * 2      override N = 4
//	f() { use M }                    f() { m = N * 2; use m }
type SpecFixer struct {
	u           *unit.Unit
	states      ir.Table[ir.Value, specState]
	usedTypes   ir.Table[ir.Type, bool]
	evaluator   analysis.Specializer
	expressible map[ir.Value]bool
	prologues   []ir.Op
}

// Run runs the pass.
func (f *SpecFixer) Run(u *unit.Unit) unit.Preserved {
	m, changed := u.M, false
	for i := range u.Entries {
		findWorkgroupSize(u, &u.Entries[i])
	}
	if m.MayHave(spirv.OpSpecConstant, spirv.OpSpecConstantOp, spirv.OpSpecConstantComposite, spirv.OpSpecConstantCompositeReplicateEXT) {
		f.u, f.prologues = u, nil
		f.states.Reset(m.NumOps())
		f.usedTypes.Reset(m.NumTypes())
		f.expressible = ir.EmptyMap(f.expressible)
		f.findDemands()
		f.declareOverrides()
		f.fold()
		hadLengths := f.fixArrayLengths()
		f.openLengths()
		changed = f.computeInFunctions()
		if hadLengths && !u.Refused {
			f.checkLengths()
		}
	}
	for i := range u.Entries {
		settleWorkgroupSize(u, &u.Entries[i])
	}
	return unit.PreservedUnless(changed)
}

type specState struct {
	fixed, used bool
	because     string // why it is fixed
	// override is the override that has its value, if it is computed from others and has needed one.
	override ir.Value
	// local is the op that computes it in the function owner.
	local, owner ir.Op
	// variable holds it, if functions share it.
	variable ir.Value
}

func (f *SpecFixer) isOpen(v ir.Value) bool {
	return f.u.M.Traits(v).Has(ir.SpecConstant) && !f.states.Get(v).fixed
}

// fix fixes v and all that it is computed from.
func (f *SpecFixer) fix(v ir.Value, because string) {
	m := f.u.M
	if !f.isOpen(v) {
		return
	}
	state := f.states.At(v)
	state.fixed, state.because = true, because
	for _, arg := range m.Args(v) {
		f.fix(arg, because)
	}
}

// findDemands fixes the constants that are used where WGSL needs the value itself.
func (f *SpecFixer) findDemands() {
	u, m, body := f.u, f.u.M, f.u.M.Body()
	for i := range u.Entries {
		for _, size := range u.Entries[i].WorkgroupSize {
			if f.use(size); !f.isExpressible(size) {
				f.fix(size, "the workgroup size is computed from it")
			} else if u.Entries[i].HasQuads(m) {
				f.fix(size, "it is the size of a workgroup that takes derivatives")
			}
		}
	}
	for _, v := range u.Globals {
		if !f.keepsLengthOpen(v) {
			f.useType(m.Type(v))
		}
		f.use(m.Arg(v, 0))
	}
	for _, function := range u.Functions {
		for _, v := range m.Params(function) {
			f.useType(m.Type(v))
		}
		for op := range m.Walk(function) {
			f.useType(m.Type(op))
			for use, v := range m.Operands(op) {
				if b := m.BlockOf(v); b != 0 && b != body {
					continue // computed in the function
				}
				if m.Code(v) == spirv.OpGlobalVariable && (!ir.IsAccessChain(m.Code(op)) || len(m.Args(op)) == 1) {
					f.useType(m.Type(v))
				}
				if f.use(v); f.isOpen(v) && needsLiteral(m, op, m.ArgIndex(use)) {
					f.fix(v, "WGSL needs a constant where "+m.Code(op).String()+" uses it")
				}
			}
		}
	}
}

func (f *SpecFixer) use(v ir.Value) {
	m := f.u.M
	if !m.Traits(v).Has(ir.Constant|ir.SpecConstant) && m.Code(v) != spirv.OpUndef || f.states.Get(v).used {
		return
	}
	f.states.At(v).used = true
	f.useType(m.Type(v))
	for _, arg := range m.Args(v) {
		f.use(arg)
	}
	if t := m.Type(v); m.Code(v) == spirv.OpSpecConstant && m.Kind(t) == ir.KindFloat && t != overrideType(m, t) {
		f.fix(v, "no override can hold such a float exactly")
	}
}

func (f *SpecFixer) useType(t ir.Type) {
	m := f.u.M
	if t == 0 || f.usedTypes.Get(t) {
		return
	}
	f.usedTypes.Set(t, true)
	f.use(m.Info(t).LenValue)
	f.fix(m.Info(t).LenValue, "the length of an array depends on it")
	f.useType(m.Elem(t))
	for _, member := range m.Members(t) {
		f.useType(member.Type)
	}
}

// needsLiteral reports whether the Arg of op at an index must be known when translating.
func needsLiteral(m *ir.Module, op ir.Op, index int) bool {
	info := m.Code(op).Info()
	switch {
	case index < 0:
		return false
	case m.Traits(op).Has(ir.ImageAccess):
		image, v := m.ImageOp(op), m.Arg(op, index)
		return v == image.ConstOffset || v == image.ConstOffsets || v == image.Component
	case index < int(info.LeadingIDs) && info.Operands[index].Kind != spirv.KindIdRef:
		return true // a scope or memory semantics
	}
	// Of the subgroup operations only a direction of swapping must be; a lane or a cluster's size is computed with.
	return m.Code(op) == spirv.OpGroupNonUniformQuadSwap && index == 2
}

// fold turns into ordinary constants all that no longer depend on an override.
func (f *SpecFixer) fold() {
	for _, v := range foldSpecConstants(f.u.M, &f.evaluator) {
		if state := f.states.Get(v); state.used || state.fixed {
			f.u.Refuse(v, "its value cannot be worked out; compute it in a function instead")
		}
	}
}

// foldSpecConstants evaluates the specialization constants that are computed from ordinary
// ones alone. It returns those that it could not.
func foldSpecConstants(m *ir.Module, evaluator *analysis.Specializer) (failed []ir.Value) {
	evaluator.Reset()
	for v := range m.Ops(m.Body()) {
		if !isDerived(m, v) || dependsOnSpecConstant(m, v) {
			continue
		}
		if folded := evaluator.Value(m, v); folded != 0 {
			m.Rewrite(v, m.Code(folded), m.Type(v), m.Args(folded), m.Lits(folded))
		} else {
			failed = append(failed, v)
		}
	}
	return failed
}

// isDerived reports whether v is a specialization constant that is computed from others.
func isDerived(m *ir.Module, v ir.Value) bool {
	return m.Traits(v).Has(ir.SpecConstant) && m.Code(v) != spirv.OpSpecConstant
}

func dependsOnSpecConstant(m *ir.Module, v ir.Value) bool {
	for _, arg := range m.Args(v) {
		if m.Traits(arg).Has(ir.SpecConstant) {
			return true
		}
	}
	return false
}

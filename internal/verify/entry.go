package verify

import (
	"cmp"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/sorting"
	"github.com/spvkit/spvkit/internal/spirv"
)

// entry is the entry point in focus.
type entry struct {
	op    ir.Op
	model spirv.ExecutionModel
	stage stages
	// pushConstants is the block of them that it uses, once one is found.
	pushConstants ir.Value
}

func (v *Verifier) entryPoints() {
	m := v.m
	if len(v.entries) == 0 && !m.MayHave(spirv.OpConditionalEntryPointINTEL) {
		v.focus(m.Root)
		v.need("a module without an entry point", spirv.CapabilityLinkage, spirv.CapabilityGraphARM)
	}
	if v.undeclared || v.version < spirv.Version1_4 {
		v.graph.Ignores = concernsOnlyStage
	}
	// Sorted by their literals, which are the model and the name, twins are neighbours.
	sorting.Stable(v.entries, func(a, b ir.Op) int { return slices.Compare(m.Lits(a), m.Lits(b)) })
	sorting.Stable(v.modes, func(a, b ir.Op) int { return cmp.Compare(m.Arg(a, 0), m.Arg(b, 0)) })
	for i, op := range v.entries {
		if v.focus(op); i > 0 && slices.Equal(v.lits(), m.Lits(v.entries[i-1])) {
			v.fail("there are two %s entry points named %q", spirv.ExecutionModel(v.lits()[0]), m.EntryPoint(op).Name)
		}
		v.entryPoint()
	}
	for _, op := range v.modes {
		if function := m.Arg(op, 0); !v.factsOf(function).entry {
			v.failAt(op, "it must apply to the function of an entry point, but %s is none", m.Label(function))
		}
	}
}

func (v *Verifier) entryPoint() {
	m, function := v.m, v.arg(0)
	e := entry{op: v.op, model: spirv.ExecutionModel(v.lits()[0])}
	e.stage = stageOf(e.model)
	switch f := v.factsOf(function); {
	case f.op == 0 || m.FirstBlock(function) == 0:
		v.fail("it must name a function with a body, but %s is none", m.Label(function))
	case m.ReturnType(function) != ir.Void || e.stage != kernel && len(m.Params(function)) > 0:
		v.fail("its function must take and return nothing, but is %s", v.show(m.Type(function)))
	case f.called:
		v.fail("its function is also called, which that of an entry point must not be")
	default:
		f.entry = true
	}
	v.interfaceList(&e)
	v.executionModes(&e, function)
	if v.strict() {
		v.refuseRecursion(function)
	}
	v.checkStage(&e, function)
	var steps int
	v.variables, steps = v.graph.AppendVariables(v.variables[:0], function)
	v.spend(1 + steps)
	for _, variable := range v.variables {
		v.usedVariable(&e, variable)
	}
	if e.stage != kernel && v.strict() {
		v.stageVariables(&e)
	}
}

func (v *Verifier) refuseRecursion(entry ir.Op) {
	for _, function := range v.graph.Reach(entry) {
		if !v.graph.IsRecursive(function) {
			continue
		}
		references := v.graph.References(function)
		callee := references[slices.IndexFunc(references, v.graph.IsRecursive)]
		v.failAt(function, "it calls %s, which leads back to it; SPIR-V has no recursion", v.m.Label(callee))
	}
}

// checkStage checks that the stage of an entry point may run a function and all that it calls.
// Entry points come sorted by their model, so that few of them need to go through the same function.
func (v *Verifier) checkStage(e *entry, function ir.Op) {
	m, f := v.m, v.factsOf(function)
	if f.checkedFor&^e.stage == 0 && f.checkedFor != 0 {
		return
	}
	f.checkedFor = e.stage
	for _, limit := range v.limits[f.limits.start:f.limits.end] {
		if limit.allowed&e.stage == 0 {
			v.failAt(limit.op, "the %s entry point %q reaches it, but that stage cannot run it", e.model, m.EntryPoint(e.op).Name)
		}
	}
	for _, target := range v.graph.References(function) {
		if m.Code(target) == spirv.OpFunction {
			v.checkStage(e, target)
		} else if v.graph.Ignores != nil && v.graph.Ignores(m.Storage(target)) {
			v.checkStorage(e, target)
		}
	}
}

// concernsOnlyStage reports whether, before SPIR-V 1.4, the use of a variable matters only to the stage of
// an entry point. Such variables are checked once for each stage, and not for each entry point.
func concernsOnlyStage(storage spirv.StorageClass) bool {
	return !isStageIO(storage) && storage != spirv.StorageClassPushConstant
}

func (v *Verifier) checkStorage(e *entry, variable ir.Value) {
	if storage := v.m.Storage(variable); stagesOf(storage)&e.stage == 0 && v.strict() {
		v.failAt(variable, "the %s entry point %q uses it, but that stage has no storage class %s", e.model, v.m.EntryPoint(e.op).Name, storage)
	}
}

func isStageIO(storage spirv.StorageClass) bool {
	return storage == spirv.StorageClassInput || storage == spirv.StorageClassOutput
}

// usedVariable checks a global variable that an entry point's code uses.
func (v *Verifier) usedVariable(e *entry, variable ir.Value) {
	m, storage := v.m, v.m.Storage(variable)
	v.globalOf(variable).usedBy = e.op
	if listed := v.globalOf(variable).mark == e.op; !listed && !v.undeclared && (isStageIO(storage) || v.version >= spirv.Version1_4) {
		v.failAt(e.op, "it uses the variable %s, which its interface must list", m.Label(variable))
	}
	v.checkStorage(e, variable)
	if storage == spirv.StorageClassPushConstant && v.strict() && !v.declares(spirv.CapabilityPushConstantBanksNV) {
		if e.pushConstants != 0 && e.pushConstants != variable {
			v.failAt(e.op, "it may use one block of push constants, but uses %s and %s", m.Label(e.pushConstants), m.Label(variable))
		}
		e.pushConstants = variable
	}
}

package legalize

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// selectEntryPoints fills Unit.Entries, and erases the functions and globals
// that they do not reach, so that nothing unused is ever refused.
func selectEntryPoints(u *Unit) {
	m := u.M
	var others []string
	for op := range m.Each(spirv.OpEntryPoint) {
		entry := m.EntryPoint(op)
		if u.Options.Entry == "" || u.Options.Entry == entry.Name {
			u.Entries = append(u.Entries, Entry{EntryPoint: entry, Stage: stageOf(entry.Model)})
		} else {
			others = append(others, strconv.Quote(entry.Name))
		}
	}
	switch u.refused = len(u.Entries) == 0; {
	case len(u.Entries) > 0:
	case len(others) > 0:
		u.Diagnostics = diag.Errorf(diag.Unsupported, 0, "no entry point is named %q; give --entry one of %s", u.Options.Entry, strings.Join(others, ", "))
	default:
		u.Diagnostics = diag.Errorf(diag.Unsupported, 0, "the module has no entry point; link it into a shader first")
	}

	kept := scratch[[]ir.Op](u)
	*kept = slices.AppendSeq(slices.AppendSeq((*kept)[:0], m.Each(spirv.OpExecutionMode)), m.Each(spirv.OpExecutionModeId))
	modes := *kept
	byFunction := func(op, function ir.Op) int { return int(m.Arg(op, 0)) - int(function) }
	slices.SortStableFunc(modes, func(a, b ir.Op) int { return byFunction(a, m.Arg(b, 0)) })
	for i := range u.Entries {
		entry := &u.Entries[i]
		first, _ := slices.BinarySearchFunc(modes, entry.Function, byFunction)
		end, _ := slices.BinarySearchFunc(modes, entry.Function+1, byFunction)
		entry.Modes = modes[first:end]
	}
	u.Rescan()
}

// otherStage marks what only a stage that WebGPU lacks reaches.
const otherStage = Compute << 1

func stageOf(model spirv.ExecutionModel) Stages {
	switch model {
	case spirv.ExecutionModelVertex:
		return Vertex
	case spirv.ExecutionModelFragment:
		return Fragment
	case spirv.ExecutionModelGLCompute:
		return Compute
	}
	return otherStage
}

// Rescan brings Functions, Globals and Stages up to date, and erases the
// functions and globals that no entry point reaches. The stage inputs and
// outputs that an entry point lists count as reached.
func (u *Unit) Rescan() {
	m := u.M
	u.stages.Reset(m.NumOps())
	u.unreached = ir.Zeroed(u.unreached, m.NumOps())
	for _, code := range [...]spirv.Op{spirv.OpFunction, spirv.OpGlobalVariable} {
		for op := range m.Each(code) {
			u.unreached[op] = ^Stages(0)
		}
	}
	u.Functions, u.Globals = u.Functions[:0], u.Globals[:0]
	for i := range u.Entries {
		entry := &u.Entries[i]
		u.reach(entry.Function, entry.Stage)
		for _, v := range entry.Interface {
			if storage := m.Storage(v); storage == spirv.StorageClassInput || storage == spirv.StorageClassOutput {
				u.reach(v, entry.Stage)
			}
		}
	}
	for function := range m.Each(spirv.OpFunction) {
		if u.stages.Get(function) == 0 {
			m.Erase(function)
		}
	}
	for global := range m.Each(spirv.OpGlobalVariable) {
		if u.stages.Get(global) == 0 {
			m.Erase(global)
		} else {
			u.Globals = append(u.Globals, global)
		}
	}
}

// reach marks a function or a global, and all that it refers to, as used by a stage.
func (u *Unit) reach(target ir.Op, stage Stages) {
	if u.unreached[target]&stage == 0 {
		return
	}
	u.unreached[target] &^= stage
	before := u.stages.Get(target)
	if u.stages.Set(target, before|stage); u.M.Code(target) == spirv.OpFunction {
		if u.reachFrom(target, stage); before == 0 {
			u.Functions = append(u.Functions, target)
		}
	}
}

// reachFrom reaches what the ops in a region refer to.
func (u *Unit) reachFrom(region ir.Op, stage Stages) {
	m := u.M
	for b := m.FirstBlock(region); b != 0; b = m.NextBlock(b) {
		for op := m.FirstOp(b); ; op = m.Next(op) {
			if op = ir.NextUser(m, op, u.unreached, stage); op == 0 {
				break
			}
			switch {
			case ir.IsConstruct(m.Code(op)):
				u.reachFrom(op, stage)
			case !isDebugInfo(m, op): // which keeps nothing alive
				for _, v := range m.Operands(op) {
					if u.unreached[v]&stage != 0 {
						u.reach(v, stage)
					}
				}
			}
		}
	}
}

// isDebugInfo reports whether op is an extended instruction that gives nothing, and is not written.
func isDebugInfo(m *ir.Module, op ir.Op) bool {
	return m.Code(op) == spirv.OpExtInst && m.Type(op) == ir.Void
}

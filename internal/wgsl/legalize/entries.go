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
	m, before := u.M, u.stages.Get(target)
	if before&stage != 0 {
		return
	}
	u.stages.Set(target, before|stage)
	if m.Code(target) != spirv.OpFunction {
		return
	}
	m.References(target, func(user ir.Op, global ir.Value) {
		if u.stages.Get(global)&stage == 0 && !isDebugInfo(m, user) { // which keeps nothing alive
			u.reach(global, stage)
		}
	})
	if before == 0 {
		u.Functions = append(u.Functions, target)
	}
}

// isDebugInfo reports whether op is an extended instruction that gives nothing, and is not written.
func isDebugInfo(m *ir.Module, op ir.Op) bool {
	return m.Code(op) == spirv.OpExtInst && m.Type(op) == ir.Void
}

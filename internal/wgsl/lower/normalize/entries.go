// Package normalize brings a module to the form in which every use of a resource can be
// traced: it picks the entry points, drops what they do not reach, fixes specialization
// constants, specializes calls and splits arrays of resources. It also refuses the stages,
// types and instructions that no later pass could translate.
//
// It assumes a verified module in the direct form, and nothing else.
package normalize

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/sorting"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/support"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// DropDebugInfo erases the extended instructions that have no meaning, so that they keep nothing alive.
func DropDebugInfo(u *unit.Unit) {
	m := u.M
	for op := range m.Each(spirv.OpExtInst) {
		if support.Extended(setName(m, op), m.Lit(op, 0)).Class == support.Harmless {
			m.Erase(op)
			u.Graph = nil
		}
	}
}

// RemoveUnreached works out what the entry points reach, and erases all other functions and
// global variables, so that nothing unused is ever refused or written.
func RemoveUnreached(u *unit.Unit) {
	if u.Graph != nil {
		u.Follow(u.M, u.Graph, u.Entries)
		u.Graph = nil
	} else {
		u.Compute(u.M, u.Entries)
	}
	for _, code := range [...]spirv.Op{spirv.OpFunction, spirv.OpGlobalVariable} {
		for op := range u.M.Each(code) {
			if u.Stages(op) == 0 {
				u.M.Erase(op)
			}
		}
	}
}

// EntrySelector is the pass select-entry-points. It fills Unit.Entries.
type EntrySelector struct {
	modes []ir.Op // sorted by their function
}

// Run runs the pass.
func (s *EntrySelector) Run(u *unit.Unit) unit.Preserved {
	m := u.M
	var others []string
	for op := range m.Each(spirv.OpEntryPoint) {
		entry := m.EntryPoint(op)
		if u.Options.Entry == "" || u.Options.Entry == entry.Name {
			u.Entries = append(u.Entries, unit.Entry{EntryPoint: entry, Stage: stageOf(entry.Model)})
		} else {
			others = append(others, strconv.Quote(entry.Name))
		}
	}
	switch u.Refused = len(u.Entries) == 0; {
	case len(u.Entries) > 0:
	case len(others) > 0:
		u.Diagnostics = diag.Errorf(diag.Unsupported, 0, "no entry point is named %q; give --entry one of %s", u.Options.Entry, strings.Join(others, ", "))
	default:
		u.Diagnostics = diag.Errorf(diag.Unsupported, 0, "the module has no entry point; link it into a shader first")
	}

	s.modes = slices.AppendSeq(slices.AppendSeq(s.modes[:0], m.Each(spirv.OpExecutionMode)), m.Each(spirv.OpExecutionModeId))
	modes := s.modes
	byFunction := func(op, function ir.Op) int { return int(m.Arg(op, 0)) - int(function) }
	sorting.Stable(modes, func(a, b ir.Op) int { return byFunction(a, m.Arg(b, 0)) })
	for i := range u.Entries {
		entry := &u.Entries[i]
		first, _ := slices.BinarySearchFunc(modes, entry.Function, byFunction)
		end, _ := slices.BinarySearchFunc(modes, entry.Function+1, byFunction)
		entry.Modes = modes[first:end]
	}
	if u.SizeConstant = 0; slices.ContainsFunc(u.Entries, func(entry unit.Entry) bool { return entry.Stage == webgpu.Compute }) {
		u.SizeConstant = sizeConstant(m)
	}
	return unit.PreservedNone
}

func stageOf(model spirv.ExecutionModel) webgpu.Stages {
	switch model {
	case spirv.ExecutionModelVertex:
		return webgpu.Vertex
	case spirv.ExecutionModelFragment:
		return webgpu.Fragment
	case spirv.ExecutionModelGLCompute:
		return webgpu.Compute
	}
	return webgpu.OtherStage
}

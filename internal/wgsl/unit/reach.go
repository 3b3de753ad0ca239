package unit

import (
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// Reachability is what the entry points reach. It is right when a pass starts, but for what has
// become unreachable since it was computed. A pass that keeps it so says that it has preserved it.
type Reachability struct {
	// Functions has callees before their callers. It and Globals are in the order that the WGSL will have.
	Functions []ir.Op
	Globals   []ir.Value

	stages ir.Table[ir.Op, webgpu.Stages]
	graph  analysis.CallGraph
}

// Preserved is what a pass returns: the analyses that still hold after it.
type Preserved uint8

// The analyses.
const (
	PreservedNone Preserved = iota
	PreservedReachability
)

// PreservedUnless returns that reachability is preserved, unless something has changed.
func PreservedUnless(changed bool) Preserved {
	if changed {
		return PreservedNone
	}
	return PreservedReachability
}

// Compute works it out anew.
func (r *Reachability) Compute(m *ir.Module, entries []Entry) {
	r.graph.Reset(m)
	r.Follow(m, &r.graph, entries)
}

// Follow works it out from the call graph of m as that is now. The stage inputs and outputs that an entry point lists count as reached.
func (r *Reachability) Follow(m *ir.Module, graph *analysis.CallGraph, entries []Entry) {
	graph.Rewind(m)
	r.stages.Reset(m.NumOps())
	r.Functions, r.Globals = r.Functions[:0], r.Globals[:0]
	for i := range entries {
		entry := &entries[i]
		r.Functions = append(r.Functions, graph.Reach(entry.Function)...)
		*r.stages.At(entry.Function) |= entry.Stage
		for _, v := range entry.Interface {
			if storage := m.Storage(v); storage == spirv.StorageClassInput || storage == spirv.StorageClassOutput {
				*r.stages.At(v) |= entry.Stage
			}
		}
	}
	for _, function := range slices.Backward(r.Functions) {
		stages := r.stages.Get(function)
		for _, target := range graph.References(function) {
			*r.stages.At(target) |= stages
		}
	}
	for global := range m.Each(spirv.OpGlobalVariable) {
		if r.stages.Get(global) != 0 {
			r.Globals = append(r.Globals, global)
		}
	}
}

// Stages returns the stages whose entry points reach a function or a global variable.
func (r *Reachability) Stages(op ir.Op) webgpu.Stages { return r.stages.Get(op) }

// SetStages is for a pass that adds a function or a global variable, and preserves reachability.
func (r *Reachability) SetStages(op ir.Op, stages webgpu.Stages) { r.stages.Set(op, stages) }

// Prologues returns functions at whose start a pass can put what must run before all else. Those are the entry functions, or else
// one new function that each calls first: if they are many, or if the pass wants just one.
func (u *Unit) Prologues(cause ir.Op, justOne bool) []ir.Op {
	const few = 8
	m := u.M
	var functions []ir.Op
	for _, entry := range u.Entries {
		functions = append(functions, entry.Function)
	}
	if len(functions) <= few && !justOne {
		return functions
	}
	prologue := m.Before(u.Functions[0]).OpLits(spirv.OpFunction, m.FunctionType(nil, nil), nil, 0)
	m.SetName(prologue, "initialize")
	m.AtEnd(m.AddBlock(prologue), cause).Op(spirv.OpReturn, 0)
	u.Functions = slices.Insert(u.Functions, 0, prologue)
	for i, function := range functions {
		m.AtStart(m.FirstBlock(function), cause).Op(spirv.OpFunctionCall, ir.Void, prologue)
		u.SetStages(prologue, u.Stages(prologue)|u.Entries[i].Stage)
	}
	return []ir.Op{prologue}
}

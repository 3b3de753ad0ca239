// Package facade has the state behind the public ir.Module, so that package spvkit can reach it and users cannot.
// It assumes nothing of the module, which a user's edits may have left invalid.
package facade

import (
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// A Holder is what ir.Module is defined as. Its field is not exported, so that none shows there.
type Holder struct{ content *Content }

// Content is a module in the direct form. Handles point to it, so they can tell when their module has been given another.
type Content struct {
	ir.Module
	Holder *Holder
	// Source is what it was read from, for the places of diagnostics.
	Source diag.Source
	// Fault is the first misuse of it.
	Fault diag.List
	// Erased describes the ops that a user has erased, for the message if one is used again.
	Erased map[ir.Op]string
}

// Content returns what h holds, which is nil for a zero Holder.
func (h *Holder) Content() *Content { return h.content }

// Hold gives h another content.
func (h *Holder) Hold(c *Content) { h.content, c.Holder = c, h }

// CompleteInterfaces has each entry point list the variables that it uses, as far as the module's version asks for.
func CompleteInterfaces(m *ir.Module) {
	var graph analysis.CallGraph
	graph.Reset(m)
	listsAll := m.Header(m.Root).Version >= spirv.Version1_4
	for op := range m.Each(spirv.OpEntryPoint) {
		args := slices.Clone(m.Args(op))
		listed := map[ir.Value]bool{}
		for _, v := range args {
			listed[v] = true
		}
		used, _ := graph.AppendVariables(nil, args[0])
		for _, v := range used {
			if storage := m.Storage(v); !listed[v] && (listsAll || storage == spirv.StorageClassInput || storage == spirv.StorageClassOutput) {
				args, listed[v] = append(args, v), true
			}
		}
		m.SetArgs(op, args...)
	}
}

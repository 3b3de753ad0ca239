// Package validate holds a binary to all rules of the SPIR-V specification and of a client API, as
// spirv-val does. It works on the words as they stand, and shares nothing with the decoder, which
// repairs some faults and cannot go on after others.
//
// It assumes only whole instructions, as words.Read returns them.
package validate

import (
	"cmp"
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/validate/debuginfo"
	"github.com/spvkit/spvkit/internal/validate/instruction"
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/module"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

// A Validator keeps its memory between modules. The zero Validator is ready.
type Validator struct {
	listing listing.Module
	memory  module.Memory
}

// Footprint returns the bytes of the greater part of that memory.
func (v *Validator) Footprint() int { return v.listing.Footprint() }

// Validate returns all faults of a module, in the order of its instructions. Those of the grammar, and
// those that leave its functions and blocks unclear, hide the rest.
func (v *Validator) Validate(code []uint32, options rule.Options, poller *diag.Poller) diag.List {
	m := &v.listing
	defer m.Release()
	list := m.Parse(code, poller)
	if list != nil {
		return list
	}
	sources := debuginfo.NewSources(m)
	var faults []rule.Fault
	err := v.check(sources, options, func(f rule.Fault) { faults = append(faults, f) })
	if faults == nil {
		return diag.ListOf(err)
	}
	slices.SortStableFunc(faults, func(a, b rule.Fault) int { return cmp.Compare(a.Inst.At, b.Inst.At) })
	wanted := map[*listing.Inst]bool{}
	for _, f := range faults {
		wanted[f.Inst] = true
	}
	origins, seen := sources.Origins(wanted), map[rule.Fault]bool{}
	for _, f := range faults {
		if !seen[f] { // several entry points may have led to it
			seen[f] = true
			list = append(list, diag.Diagnostic{Pos: f.Inst.Pos(), Message: f.Message, Detail: &diag.Detail{VUID: f.VUID, Origin: origins[f.Inst]}})
		}
	}
	return append(list, diag.ListOf(err)...)
}

// check applies the rules. Its error says that they have been cut short.
func (v *Validator) check(sources *debuginfo.Sources, options rule.Options, report func(rule.Fault)) (err error) {
	options.Limits = options.Limits.OrUniversal()
	options.RelaxLogicalPointer = options.RelaxLogicalPointer || options.BeforeHLSLLegalization
	c := &rule.Checker{Module: &v.listing, Options: options, Report: report}
	defer diag.Catch(&err)
	if module.Outline(c) {
		module.Check(c, &v.memory)
		instruction.Check(c)
		debuginfo.Check(c, sources)
	}
	return nil
}

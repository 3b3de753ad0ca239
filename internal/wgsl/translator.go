// Package wgsl translates a module to WGSL. It assumes that the module is verified and in the
// direct form. The work is done by the packages below it, in the order that passes.go gives:
//
//	module --> normalize --> analyze --> merge --> lower --> write --> WGSL + layout
//
// Each pass translates exactly, refuses, or asks Unit.Approximate, which needs --lossy.
package wgsl

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/wgsl/check"
	"github.com/spvkit/spvkit/internal/wgsl/hostlayout"
	"github.com/spvkit/spvkit/internal/wgsl/lower/normalize"
	"github.com/spvkit/spvkit/internal/wgsl/plan"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/writer"
	"github.com/spvkit/spvkit/layout"
)

// Translator turns modules into WGSL. The zero Translator is ready to use, and
// keeps its memory between modules. It must not be copied.
type Translator struct {
	// Unit describes the module that was translated last, and holds its warnings.
	Unit unit.Unit
	// VerifyEach has the checker run after each pass.
	VerifyEach bool
	// AfterPass, if set, is called after each pass.
	AfterPass func(name string)

	passes []pass
	usage  plan.Usage
	plan   plan.Plan
	writer writer.Writer
}

// Translate returns the WGSL for m in parts, which hold until the next call. It changes m.
func (t *Translator) Translate(m *ir.Module, options *unit.Options) ([][]byte, error) {
	if err := t.lower(m, options); err != nil {
		return nil, err
	}
	return t.writer.Write(&t.Unit)
}

// Missing returns the resources that the options of the last translation name, and that its module does not declare.
func (t *Translator) Missing() []unit.Source { return t.usage.Missing }

// Layout returns the layout file of the last translation.
func (t *Translator) Layout() layout.File { return hostlayout.Of(&t.Unit, &t.usage, t.writer.Name) }

// Footprint returns the bytes that t keeps for text.
func (t *Translator) Footprint() int { return t.writer.Footprint() }

func (t *Translator) lower(m *ir.Module, options *unit.Options) error {
	if err := m.Require(ir.DirectForm); err != nil {
		return err
	}
	if t.passes == nil {
		t.passes = t.newPasses()
	}
	u := &t.Unit
	u.Reset(m, options)
	var ensured check.Rules
	var closed []string // the gates that have refused, and the passes that could not run for that
	for _, p := range t.passes {
		if closed != nil && mustFollow(p.name, closed) {
			closed = append(closed, p.name)
			continue
		}
		u.Refused = false
		if p.run(u) != unit.PreservedReachability {
			normalize.RemoveUnreached(u)
		}
		if p.gate && u.Refused {
			closed = append(closed, p.name)
		}
		if ensured |= p.ensures; t.VerifyEach && u.Diagnostics.Err() == nil {
			if fault := check.Check(u, ensured); fault != nil {
				return m.InternalError(fault.Op, "after the pass %s, %s", p.name, fault.Message)
			}
		}
		if t.AfterPass != nil && closed == nil {
			t.AfterPass(p.name)
			m.Poll()
		}
	}
	return u.Diagnostics.Err()
}

// mustFollow reports whether a pass must run after one of some others.
func mustFollow(name string, others []string) bool {
	for _, rule := range order {
		if rule.then == name && slices.Contains(others, rule.first) {
			return true
		}
	}
	return false
}

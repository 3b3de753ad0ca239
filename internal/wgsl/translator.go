// Package wgsl translates a module to WGSL. It assumes that the module is verified and in the
// direct form. The work is done by the packages below it, in the order that passes.go gives:
//
//	module --> normalize --> analyze --> merge --> lower --> write --> WGSL + layout
//
// Each pass translates exactly, refuses, or asks Unit.Approximate, which needs --lossy.
// The stages of a pipeline go through the passes side by side.
package wgsl

import (
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/diag"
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
	// Unit describes the module that was translated last, and holds its diagnostics.
	Unit unit.Unit
	// Text is its WGSL, in parts.
	Text [][]byte
	// VerifyEach has the checker run after each pass.
	VerifyEach bool
	// AfterPass, if set, is called after each pass.
	AfterPass func(name string)

	passes  []pass
	usage   plan.Usage
	writer  writer.Writer
	ensured check.Rules
	closed  []string // the gates that have refused, and the passes that could not run for that
}

// Translate returns the WGSL for m in parts, which hold until the next call. It changes m.
// The verifier's call graph of m spares it a walk, and may be nil.
func (t *Translator) Translate(m *ir.Module, graph *analysis.CallGraph, options *unit.Options) ([][]byte, error) {
	t.Unit.Reset(m, graph, options)
	if !(pipeline{t}).translate() {
		return nil, t.Unit.Diagnostics
	}
	return t.Text, nil
}

// TranslatePipeline translates modules so that they agree, and reports whether none was refused.
// The Unit of each stage must have been Reset to its module. The first one's options say where the bindings go.
func TranslatePipeline(stages ...*Translator) bool {
	for _, t := range stages {
		t.Unit.IsStage = true
	}
	return pipeline(stages).translate()
}

// Missing returns the resources that the options of the last translation name, and that its module does not declare.
func (t *Translator) Missing() []unit.Source { return t.usage.Missing }

// Layout returns the layout file of the last translation.
func (t *Translator) Layout() layout.File { return hostlayout.Of(&t.Unit, &t.usage, &t.writer) }

// Footprint returns the bytes that t keeps for text.
func (t *Translator) Footprint() int { return t.writer.Footprint() }

// A pipeline is the modules that are translated together.
type pipeline []*Translator

func (p pipeline) isRefused() bool {
	return slices.ContainsFunc(p, func(t *Translator) bool { return t.Unit.Diagnostics.Err() != nil })
}

func (p pipeline) translate() bool {
	if p.lower(); p.isRefused() {
		return false
	}
	for _, t := range p {
		var err error
		if t.Text, err = t.writer.Write(&t.Unit); err != nil {
			t.Unit.Diagnostics = diag.ListOf(err)
		}
	}
	return !p.isRefused()
}

func (p pipeline) lower() {
	for _, t := range p {
		if t.ensured, t.closed = 0, nil; t.passes == nil {
			t.passes = t.newPasses()
		}
		if err := t.Unit.M.Require(ir.DirectForm); err != nil {
			t.Unit.Diagnostics = diag.ListOf(err)
			return
		}
	}
	defer p.keepRefusal()
	passes := p[0].passes
	for i, rounds := 0, 0; i < len(passes); i++ {
		const mostRounds = 8
		setAside, blocked := false, passes[i].together != nil && !p.runTogether(&passes[i])
		for _, t := range p {
			setAside = t.run(&t.passes[i], blocked) || setAside
		}
		if setAside && passes[i].resumeAt != "" {
			if rounds++; rounds == mostRounds {
				return
			}
			i = slices.IndexFunc(passes, func(other pass) bool { return other.name == passes[i].resumeAt }) - 1
		}
	}
}

// keepRefusal is deferred. A module that is refused already goes on only in search of more causes,
// and a pass that trips over what is left of it must not cost those that are known.
func (p pipeline) keepRefusal() {
	if p[0].VerifyEach || !p.isRefused() {
		return
	}
	switch fault := recover().(type) {
	case nil:
	case diag.Stopped:
		panic(fault)
	default:
		for _, t := range p {
			t.passes = nil
		}
	}
}

// run runs a pass on one stage if that can take it, and reports whether something was set aside.
func (t *Translator) run(pass *pass, blocked bool) (setAside bool) {
	if blocked || t.isBlocked(pass) {
		t.closed = append(t.closed, pass.name)
		return false
	}
	if pass.run != nil && pass.run(&t.Unit) != unit.PreservedReachability {
		normalize.RemoveUnreached(&t.Unit)
	}
	if t.Unit.Refused {
		setAside = t.goOn(pass)
	}
	if t.VerifyEach || t.AfterPass != nil {
		t.ensured |= pass.ensures
		t.finish(pass)
	}
	return setAside
}

// goOn prepares for the next pass after one has refused something, and reports whether that was set aside.
func (t *Translator) goOn(pass *pass) (setAside bool) {
	u := &t.Unit
	setAside = pass.refusal == setsAside && !u.IsBeyondLimit() && normalize.SetAside(u)
	if !setAside && pass.refusal != goesOn {
		t.closed = append(t.closed, pass.name)
	}
	u.Refused, u.RefusedOps = false, u.RefusedOps[:0]
	return setAside
}

// runTogether runs a pass that sees all stages, and reports whether all could take it.
func (p pipeline) runTogether(pass *pass) bool {
	for _, t := range p {
		if t.isBlocked(pass) {
			return false
		}
	}
	pass.together(p)
	return true
}

func (t *Translator) isBlocked(pass *pass) bool {
	return t.closed != nil && mustFollow(pass.name, t.closed)
}

// finish shows the module after a pass to the checker and to the caller, unless it is refused.
func (t *Translator) finish(p *pass) {
	u := &t.Unit
	if u.Diagnostics.Err() != nil {
		return
	}
	if t.VerifyEach {
		if fault := check.Check(u, t.ensured); fault != nil {
			u.Diagnostics = diag.ListOf(u.M.InternalError(fault.Op, "after the pass %s, %s", p.name, fault.Message))
			for _, other := range t.passes {
				t.closed = append(t.closed, other.name)
			}
			return
		}
	}
	if t.AfterPass != nil {
		t.AfterPass(p.name)
		u.M.Poll()
	}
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

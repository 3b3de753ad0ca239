package verify

import (
	"cmp"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// A glance passes the usual op with a few tests on bits. It is built from the same
// rules as the full check, which it leaves every doubt and every message to.

// tests is a want in a form that one AND answers: a bit for each class that a type
// must not have, and for each detail that it must have.
type tests uint32

// isChecked is the test that every want makes.
const isChecked = tests(identical)

func testsOf(w want) tests { return tests((classes|noType)&^w|w&details) | isChecked }

func testsPassed(is want) tests { return tests((classes|noType)&^is|is&details) | isChecked }

// usualForm is what a glance demands of an instruction.
type usualForm struct {
	allowedIn uint64 // as in its form, or zero if it always needs the full check
	result    tests
	operands  [4]usualOperand // the last stands for all from there on
	related   bool            // some operand has a relation
}

type usualOperand struct {
	tests tests
	// sameBits is those that its type must share with the one that it is related to. The
	// handle of a predeclared type has the scalar in its high bits, and the lanes in the others.
	sameBits uint8
	ofFirst  bool
}

func usualFormOf(f *form) usualForm {
	u, r := usualForm{allowedIn: f.allowedIn, result: testsOf(f.result)}, f.rule
	if !f.inBlock || r.stages != 0 || r.takes != valuesOnly || len(r.operands) > len(u.operands) {
		return usualForm{}
	}
	for i := range u.operands {
		w, o := classes, &u.operands[i]
		if i < len(r.operands) {
			w = cmp.Or(r.operands[i], classes)
		}
		o.tests, o.ofFirst, u.related = testsOf(w), w&ofFirst != 0, u.related || w&relations != 0
		if w&(identical|sameLanes) != 0 {
			o.sameBits |= 3
		}
		if w&(identical|sameWidth|sameComponent) != 0 {
			o.sameBits |= ^uint8(3)
		}
	}
	return u
}

// glance is ordinary for an op in block home, unless it has a doubt. If the rule has
// more to check, it leaves that to the caller, with the op in focus.
func (v *Verifier) glance(op ir.Op, home ir.Block) (more func(*Verifier), passed bool) {
	m := v.m
	code, result, args := m.Code(op), m.Type(op), m.Args(op)
	f, passes := &v.forms[code], v.types[result].passes
	if f.usual.allowedIn < v.modules || uint32(len(args))-f.ids > f.moreIDs || m.HasLits(op) && !f.freeLits ||
		f.usual.result&^passes != 0 || m.IsDecorated(op) {
		return nil, false
	}
	for i, arg := range args {
		if facts := &v.values[arg]; f.usual.operands[min(uint(i), 3)].tests&^facts.passes != 0 || !v.open[facts.home] {
			return nil, false
		}
	}
	if f.usual.related {
		for i, arg := range args {
			o, t, reference := &f.usual.operands[min(uint(i), 3)], m.Type(arg), result
			if o.ofFirst {
				reference = m.Type(args[0])
			}
			if t != reference && o.sameBits != 0 && (uint8(t^reference)&o.sameBits != 0 || !ir.IsPredeclaredNumeric(t) || !ir.IsPredeclaredNumeric(reference)) {
				return nil, false
			}
		}
	}
	if result > ir.Void {
		facts := &v.values[op]
		facts.home, facts.passes = home, passes
	}
	switch {
	case f.rule.more == nil:
	case code == spirv.OpLoad && v.types[m.Type(m.Arg(op, 0))].loads == result:
	case code == spirv.OpStore && v.types[m.Type(m.Arg(op, 0))].stores == m.Type(args[1]):
	default:
		v.op, v.code, v.result, v.args = op, code, result, args
		return f.rule.more, true
	}
	return nil, true
}

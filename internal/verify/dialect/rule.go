package dialect

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// A rule is what an op must look like. Its fields are checked in their order.
type rule struct {
	// beyond may return another rule, for a valid form of the op that MLIR lacks.
	beyond func(*checker) *rule

	before   func(*checker) // what MLIR checks after counting the operands, but before their types
	in       takes
	optional *constraint // one more operand
	rest     *constraint // any number of further operands
	out      *constraint
	place    place
	hold     relations
	check    func(*checker) // what no relation can say
	region   func(*checker) // set if the op has a region, and runs once that has been checked
}

type (
	takes     []*constraint
	relations []*relation
)

// A place is where an op may stand.
type place uint8

const (
	anywhere place = iota
	inFunction
	inModule
	inGraph
)

func (c *checker) apply(r *rule) {
	if c.defers() && computes(c.m.Code(c.op)) {
		r = &anyOperands
	}
	if r.beyond != nil {
		if other := r.beyond(c); other != nil {
			r = other
		}
	}
	c.count(r)
	if r.before != nil {
		r.before(c)
	}
	c.types(r)
	if r.place != anywhere {
		c.place(r.place)
	}
	for _, relation := range r.hold {
		c.relate(relation)
	}
	if isTerminator(c.m.Code(c.op)) {
		c.terminator()
	}
	if r.check != nil {
		r.check(c)
	}
}

// defers reports whether package verify is to judge the op at hand where MLIR is stricter than SPIR-V.
func (c *checker) defers() bool { return c.onlyStructure && !c.isDraft() }

// computes reports whether an instruction works on values, so that its rule is about its operands alone.
func computes(code spirv.Op) bool {
	switch info := code.Info(); info.Class {
	case spirv.ClassImage, spirv.ClassConversion, spirv.ClassComposite, spirv.ClassArithmetic, spirv.ClassBit, spirv.ClassRelationalAndLogical,
		spirv.ClassDerivative, spirv.ClassAtomic, spirv.ClassGroup, spirv.ClassNonUniform:
		return true
	default:
		return info.Set == spirv.SetGLSL || ir.IsAccessChain(code)
	}
}

func (c *checker) count(r *rule) {
	switch want, found := len(r.in), len(c.operands); {
	case found == want:
	case r.rest != nil || r.optional != nil:
		if found < want {
			c.opErrorf("expected %d or more operands, but found %d", want, found)
		}
	case want == 0:
		c.opErrorf("requires zero operands")
	case want == 1:
		c.opErrorf("requires a single operand")
	default:
		c.opErrorf("expected %d operands, but found %d", want, found)
	}
}

func (c *checker) types(r *rule) {
	for i := range c.operands {
		want, prefix := r.rest, "variadic of "
		switch {
		case i < len(r.in):
			want, prefix = r.in[i], ""
		case r.optional != nil:
			if want, prefix = r.optional, ""; len(c.operands) > i+1 {
				c.opErrorf("operand group starting at #%d requires 0 or 1 element, but found %d", i, len(c.operands)-i)
			}
		}
		if c.class(c.in(i))&^want.admits != 0 {
			c.opErrorf("operand #%d must be %v%v, but got %v", i, prefix, want.text, c.in(i))
		}
	}
	if r.out != nil && c.out != 0 && c.class(c.out)&^r.out.admits != 0 {
		c.opErrorf("result #0 must be %v, but got %v", r.out.text, c.out)
	}
}

func (c *checker) place(p place) {
	m := c.m
	around := m.Parent(c.op)
	for p != inModule && around != 0 && !isIsolated(m.Code(around)) && !mlir.IsForeignBody(m, around) {
		around = m.Parent(around)
	}
	switch code := m.Code(around); {
	case p == inFunction && !ir.IsFunction(code) && !mlir.IsForeignBody(m, around):
		c.opErrorf(failed + "op must appear in a function-like op's block")
	case p == inModule && !mlir.IsSymbolTable(m, around):
		c.opErrorf(failed + "op must appear in a module-like op's block")
	case p == inGraph && code != spirv.OpGraphARM:
		c.opErrorf(failed + "op must appear in a spirv.ARM.Graph op's block")
	}
}

var anyOperands = rule{rest: &anything, place: inFunction}

// anyInstruction is the rule of the instructions that have no row. Package verify knows their types.
var anyInstruction = rule{beyond: isTOSA, rest: &spirvType, out: &spirvType, check: followsGrammar}

// takesScopeValue leaves an op that MLIR got after LLVM 22 to the grammar if its scope or semantics is an SSA
// operand, which the syntax of an instruction allows.
func takesScopeValue(c *checker) *rule {
	operands := c.m.Code(c.op).Info().Operands
	for i, v := range c.m.Args(c.op) {
		if i < len(operands) && mlir.EnumOfID(operands[i].Kind) != spirv.KindNone && slices.Contains(c.operands, v) {
			return &anyInstruction
		}
	}
	return nil
}

// isDraft reports whether the op at hand is outside a spirv.module that states what it requires, and so is not from a
// binary. There some of MLIR's rules hold that are stricter than the specification's.
func (c *checker) isDraft() bool { return c.module() == 0 || c.m.Header(c.module()).Version == 0 }

func followsGrammar(c *checker) {
	m := c.m
	if want, found := int(m.Code(c.op).Info().LeadingIDs), len(m.Args(c.op)); found < want {
		c.opErrorf("expected %d or more operands, but found %d", want, found)
	}
	if i := slices.IndexFunc(m.Args(c.op), c.isUnresolved); i >= 0 {
		c.opErrorf("'%v' does not reference a symbol", m.Name(m.Arg(c.op, i)))
	}
	imageRules(c)
}

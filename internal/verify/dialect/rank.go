package dialect

import (
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
)

func isOfOtherRank(m *ir.Module, t ir.Type) bool {
	return m.Kind(t) == ir.KindVector && m.Info(t).Params != 0
}

func hasOtherRanks(m *ir.Module) bool {
	for t := range m.DeclaredTypes() {
		if isOfOtherRank(m, t) {
			return true
		}
	}
	return false
}

// ranks refuses a vector of several dimensions, which LLVM 22 takes for one of as many elements and later
// versions do not. It comes after the op's other checks, so that their faults keep LLVM 22's messages.
// Image accesses are left to the specification's rules.
func (c *checker) ranks(r *rule) {
	if c.m.Traits(c.op).Has(ir.ImageAccess) {
		return
	}
	check := func(role string, i int, prefix string, want *constraint, t ir.Type) {
		if want == nil || want == &anything || !isOfOtherRank(c.m, t) {
			return
		}
		const ranks = " of ranks 1"
		text := strings.ReplaceAll(want.text, lengths, lengths+ranks)
		if text == want.text {
			text += ranks
		}
		c.opErrorf("%v #%d must be %v%v, but got %v", role, i, prefix, text, t)
	}
	for i := range c.operands {
		switch {
		case i < len(r.in):
			check("operand", i, "", r.in[i], c.in(i))
		case r.optional != nil:
			check("operand", i, "", r.optional, c.in(i))
		default:
			check("operand", i, "variadic of ", r.rest, c.in(i))
		}
	}
	check("result", 0, "", r.out, c.out)
}

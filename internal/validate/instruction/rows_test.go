package instruction_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate"
	"github.com/spvkit/spvkit/internal/validate/casetest"
	"github.com/spvkit/spvkit/internal/validate/instruction"
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/rule"
	"github.com/spvkit/spvkit/internal/words"
)

// strays declares, ahead of all else, values and types that are wrong for most operands.
const strays = `OpName %x_empty "stray" ; OpName %void "void" ; OpName %f32_7 "seven" ; `

// Each type that a row asks for is the only fault of a valid instruction in which it is replaced.
func TestEachDemandIsBrokenAlone(t *testing.T) {
	demands := instruction.Demands()
	for _, line := range casetest.Lines(t, "../testdata/valid.cases") {
		settings, steps, found := strings.Cut(line, "] ")
		if settings += "] "; !found {
			settings, steps = "", line
		}
		code, options := casetest.Build(t, settings+strays+steps)
		var m listing.Module
		if faults := append(m.Parse(code, new(diag.Poller)), new(validate.Validator).Validate(code, options, new(diag.Poller))...); faults != nil {
			t.Fatalf("%s: %v", line, faults)
		}
		for in := range m.All() {
			demands = slices.DeleteFunc(demands, func(d instruction.Demand) bool {
				return slices.Contains(d.Ops, in.Code()) && breaksAlone(&m, options, in, d.Index)
			})
		}
	}
	for _, d := range demands {
		t.Errorf("no valid case of %v is broken alone at operand %d", d.Ops, d.Index)
	}
}

// breaksAlone reports whether some other id in the place of an operand, or of the result type, makes that the only fault.
func breaksAlone(m *listing.Module, options rule.Options, in *listing.Inst, index int) bool {
	at, about := int(in.At)+1, "the result must be"
	if index >= 0 {
		if about = ") must be"; in.IsExtended() {
			index += 2
		}
		if at += words.Size(m.Words[in.At]) - 1 - len(in.Args) + index; index >= len(in.Args) {
			return false
		}
	}
	for other := range m.Globals() {
		if other.IsType() != (index < 0) || other.ID == 0 || other.Op == spirv.OpString {
			continue
		}
		code := slices.Clone(m.Words)
		code[at] = other.ID
		faults := new(validate.Validator).Validate(code, options, new(diag.Poller))
		if len(faults) == 1 && faults[0].Pos == in.Pos() && strings.Contains(faults[0].Message, about) {
			return true
		}
	}
	return false
}

package decode

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/words"
)

// describeAll spells all that the decoder sets in each op.
func describeAll(m *ir.Module) string {
	var text strings.Builder
	for op := range m.Walk(m.Root) {
		fmt.Fprintln(&text, op, m.Code(op), m.Type(op), m.Arg(op, 0), m.Args(op), m.Lits(op), m.HasLits(op),
			m.BlockOf(op), m.Prev(op), m.Pos(op), m.ID(op), m.Name(op), m.Decorations(op))
	}
	return text.String()
}

func TestRunsEqualSingleInstructions(t *testing.T) {
	var blocks strings.Builder
	blocks.WriteString("%local = OpVariable %pointer Function\n")
	for i := range 40 { // more than one run holds
		fmt.Fprintf(&blocks, `%%a%[1]d = OpLoad %%int %%local %%b%[1]d = OpCompositeConstruct %%pair %%a%[1]d %%one
			%%c%[1]d = OpCompositeExtract %%int %%b%[1]d 1 OpStore %%local %%c%[1]d
			`, i)
	}
	valid := assemble(t, shader(`OpName %local "local" OpName %c39 "last" OpDecorate %a7 RelaxedPrecision`,
		"%pointer = OpTypePointer Function %int %pair = OpTypeVector %int 2", blocks.String()+"OpReturn"))

	var inRuns, single Decoder
	for _, d := range []*Decoder{&inRuns, &single} {
		if err := d.Decode(ir.NewModule(), valid); err != nil {
			t.Fatal(err)
		}
	}
	clear(single.usual[:])
	decode := func(d *Decoder, code []uint32) string {
		m := ir.NewModule()
		if err := d.Decode(m, code); err != nil {
			return err.Error()
		}
		return describeAll(m)
	}
	rapid.Check(t, func(t *rapid.T) {
		at := rapid.IntRange(words.HeaderSize, len(valid)-1).Draw(t, "at")
		edited := append([]uint32(nil), valid...)
		edited[at] = edited[at]&^0xffff | rapid.Uint32Range(0, 150).Draw(t, "word")
		if got, want := decode(&inRuns, edited), decode(&single, edited); got != want {
			t.Fatalf("in runs:\n%s\none by one:\n%s", got, want)
		}
	})
}

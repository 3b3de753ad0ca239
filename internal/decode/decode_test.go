package decode

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// A decoder that meets an instruction for the first time follows the grammar, and later puts it in a batch.
func TestBatchesGiveWhatTheGrammarGives(t *testing.T) {
	const declarations = "%pair = OpTypeVector %int 2 %pointer = OpTypePointer Function %int"
	var blocks strings.Builder
	blocks.WriteString(`%local = OpVariable %pointer Function
		%v0 = OpLoad %int %local
		%both = OpCompositeConstruct %pair %v0 %one
		%swapped = OpVectorShuffle %pair %both %both 1 0
		%second = OpCompositeExtract %int %swapped 1
		OpStore %local %second Volatile
	`)
	for i := range batchWords {
		fmt.Fprintf(&blocks, "%%v%d = OpIAdd %%int %%v%d %%one\n", i+1, i)
	}
	code := assemble(t, shader(`OpName %both "both" OpDecorate %second RelaxedPrecision`, declarations, blocks.String()+"OpReturn"))

	var d Decoder
	m := ir.NewModule()
	describe := func() (lines []string) {
		if err := d.Decode(m, code); err != nil {
			t.Fatal(err)
		}
		for op := range m.Walk(m.Root) {
			listed := slices.Contains(slices.Collect(m.Each(m.Code(op))), op)
			lines = append(lines, fmt.Sprint(op, m.Prev(op), m.BlockOf(op), listed, m.Describe(op), m.Type(op), m.Arg(op, 0), m.Args(op),
				m.HasLits(op), m.Lits(op), m.Pos(op), m.Decorations(op)))
			if before := m.Prev(op); m.Code(before) == spirv.OpIAdd && m.Code(op) == spirv.OpIAdd && m.Arg(op, 0) != before {
				t.Fatalf("%s does not use the sum before it", m.Describe(op))
			}
		}
		return lines
	}
	first, second := describe(), describe()
	if len(first) < batchWords || !slices.Equal(first, second) {
		t.Errorf("the first time it gives\n%s\nand the second time\n%s", strings.Join(first, "\n"), strings.Join(second, "\n"))
	}
}

func BenchmarkDecode(b *testing.B) {
	var blocks strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&blocks, `
			%%v%[1]d = OpLoad %%int %%sum %%c%[1]d = OpSLessThan %%bool %%v%[1]d %%one
			OpSelectionMerge %%m%[1]d None OpBranchConditional %%c%[1]d %%t%[1]d %%m%[1]d
			%%t%[1]d = OpLabel %%s%[1]d = OpIAdd %%int %%v%[1]d %%one %%p%[1]d = OpIMul %%int %%s%[1]d %%v%[1]d
			OpStore %%sum %%p%[1]d OpBranch %%m%[1]d %%m%[1]d = OpLabel`, i)
	}
	code := assemble(b, shader("", "%pointer = OpTypePointer Private %int %sum = OpVariable %pointer Private", blocks.String()+" OpReturn"))
	var d Decoder
	m := ir.NewModule()
	b.SetBytes(int64(4 * len(code)))
	b.ReportAllocs()
	for b.Loop() {
		if err := d.Decode(m, code); err != nil {
			b.Fatal(err)
		}
	}
}

package decode

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/ir"
)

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

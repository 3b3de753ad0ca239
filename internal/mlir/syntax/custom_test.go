package syntax

import (
	"reflect"
	"testing"

	"github.com/spvkit/spvkit/internal/mlir/opdef"
	"github.com/spvkit/spvkit/internal/spirv"
)

func TestEachOpHasOneCustomForm(t *testing.T) {
	byGrammar := reflect.ValueOf(parseInstruction).Pointer()
	for code := range spirv.NumOps {
		def, hasCode := opdef.Of(code), reflect.ValueOf(handwritten(code).parse).Pointer() != byGrammar
		if needsCode := def != nil && def.Format == nil && !def.IsInstruction; hasCode != needsCode {
			t.Errorf("%v: has code is %v, but needs code is %v", code, hasCode, needsCode)
		}
	}
}

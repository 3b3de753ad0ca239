package opname

import (
	"slices"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/spirv"
)

func TestEveryOpOfMLIRHasAnInstruction(t *testing.T) {
	names := strings.Fields(mlirOps)
	if len(names) != 306 {
		t.Errorf("%d ops are listed, want 306", len(names))
	}
	for _, name := range names {
		if Op("spirv."+name) == spirv.OpNone {
			t.Errorf("spirv.%s names no instruction", name)
		}
	}
}

func TestNamesAreDistinct(t *testing.T) {
	for code := range spirv.NumOps {
		if name := Of(code); name != "" && Op(name) != code {
			t.Errorf("%s is both %v and %v", name, code, Op(name))
		}
	}
	for _, e := range spirv.KindDecoration.Info().Enumerants {
		if d, _ := DecorationNamed(Decoration(spirv.Decoration(e.Value))); uint32(d) != e.Value {
			t.Errorf("decoration %s reads back as %v", e.Name, d)
		}
	}
}

func TestEnumsReadBack(t *testing.T) {
	if !slices.IsSortedFunc(enums(), func(a, b Enum) int { return strings.Compare(a.Attr, b.Attr) }) {
		t.Error("the enums are not sorted")
	}
	for _, e := range enums() {
		for _, enumerant := range e.Kind.Info().Enumerants {
			if got, ok := e.Parse(e.Name(enumerant.Value)); !ok || got != enumerant.Value {
				t.Errorf("%s %s reads back as %d", e.Attr, enumerant.Name, got)
			}
		}
	}
	if got := string(EnumOf(spirv.KindImageOperands).Append(nil, 10)); got != "Lod|ConstOffset" {
		t.Errorf("mask 10 is spelled %s", got)
	}
}

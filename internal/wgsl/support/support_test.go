package support

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/snapshot"
	"github.com/spvkit/spvkit/internal/spirv"
)

var classNames = [...]string{Refused: "refused", Translated: "translated", Harmless: "harmless", Lossy: "lossy"}

// rows returns the name and the row of everything of one kind.
func rows(kind string) (names []string, all []Row) {
	for code := range spirv.NumOps {
		if kind == "Instruction" && code != spirv.OpNone {
			names, all = append(names, code.String()), append(all, Instruction(code))
		}
	}
	for k := spirv.KindNone + 1; k < spirv.NumKinds; k++ {
		for _, e := range k.Info().Enumerants {
			if k.String() == kind && (e.Value != 0 || k.Info().Category != spirv.CategoryBitEnum) {
				names, all = append(names, e.Name), append(all, Enumerant(k, e.Value))
			}
		}
	}
	return names, all
}

// The listing shows whatever a newer grammar puts into a range of translated instructions.
func TestListing(t *testing.T) {
	snapshot.Sections(t, "testdata/listing.txtar", ".txt", func(t *testing.T, kind, _ string) string {
		names, all := rows(kind)
		var text strings.Builder
		for i, row := range all {
			if row.Class >= Harmless && row.Why == "" || (row.Class == Lossy) != (row.Effect != "") {
				t.Errorf("%s lacks a reason or an effect", names[i])
			}
			if row != (Row{}) {
				fmt.Fprintln(&text, classNames[row.Class], names[i])
			}
		}
		return text.String()
	})
}

// No pass looks these up, since every bit has a row and the verifier allows no others.
func TestMasksWithoutRefusals(t *testing.T) {
	for _, kind := range [...]string{"MemorySemantics", "FPFastMathMode"} {
		names, all := rows(kind)
		for i, row := range all {
			if row.Class != Translated && row.Class != Harmless {
				t.Errorf("the %s %s is %s, which refuse-modifiers must now see to", kind, names[i], classNames[row.Class])
			}
		}
	}
}

package writer

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/property"
)

func TestFloatsAreExact(t *testing.T) {
	check := func(t interface{ Errorf(string, ...any) }, f float32) {
		text := string(appendFloat(nil, f, false))
		read, err := strconv.ParseFloat(text, 64) // as compilers do
		if err != nil || math.Float32bits(float32(read)) != math.Float32bits(f) || math.Abs(read) > math.MaxFloat32 {
			t.Errorf("%x is written as %s", f, text)
		}
		if _, err := strconv.Atoi(text); err == nil {
			t.Errorf("%s reads as an integer", text)
		}
		// An integer has no negative zero.
		if whole, err := strconv.Atoi(string(appendFloat(nil, f, true))); err == nil && math.Float32bits(float32(whole)) != math.Float32bits(f) {
			t.Errorf("%x is written as %d", f, whole)
		}
	}
	// The shortest digits of the second give its neighbour if they are rounded twice.
	for _, f := range []float32{math.MaxFloat32, 7.038531e-26, math.SmallestNonzeroFloat32, float32(math.Copysign(0, -1)), 16777216} {
		check(t, f)
	}
	property.Check(t, func(t *rapid.T) { check(t, rapid.Float32().Draw(t, "f")) })
}

func TestNamesAreLegalAndDistinct(t *testing.T) {
	legal := regexp.MustCompile(`^(\pL|_[\pL0-9])[\pL0-9_]*$`)
	piece := rapid.OneOf(rapid.SampledFrom([]string{"_", "a", "1", "0", "_1", "_99999999", "let", "min", "spv_", "(", ".", "é", "\xff"}), rapid.StringN(0, 2, -1))
	property.Check(t, func(t *rapid.T) {
		w := Writer{m: ir.NewModule(), clock: clock{function: moduleScope}}
		w.names.reset(0)
		forbidden := strings.Fields(reservedWords + predeclaredWords)
		seen := map[string]bool{}
		for _, pieces := range rapid.SliceOf(rapid.SliceOfN(piece, 0, 3)).Draw(t, "names") {
			var text string
			for _, p := range pieces {
				text += p
			}
			got := string(w.names.bytes(w.declare(text, "global", moduleScope)))
			if !legal.MatchString(got) || seen[got] || slices.Contains(forbidden, got) {
				t.Fatalf("%q becomes %q", text, got)
			}
			seen[got] = true
		}
	})
}

package marshal

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/spvkit/spvkit/internal/property"
	"github.com/spvkit/spvkit/layout"
)

func TestLayoutsReadAsFromTheStandardLibrary(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		file := rapid.Make[layout.File]().Draw(t, "file")
		standard, err := json.Marshal(file)
		if err != nil {
			t.Skip("a number is not finite")
		}
		var want, got any
		if err := json.Unmarshal(standard, &want); err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(JSON(file), &got); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	})
}

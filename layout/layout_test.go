package layout_test

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/spvkit/spvkit/layout"
)

// within reports whether all that one JSON value has is in another, which may have more fields.
func within(old, now any) bool {
	switch old := old.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for key, value := range old {
			if !within(value, fields[key]) {
				return false
			}
		}
		return true
	case []any:
		items, _ := now.([]any)
		for i := range old {
			if len(items) != len(old) || !within(old[i], items[i]) {
				return false
			}
		}
		return true
	}
	return old == now
}

// The file was written by the first release. Never regenerate it.
func TestVersion1OpensWhole(t *testing.T) {
	stored, err := os.ReadFile("testdata/format1.json")
	if err != nil {
		t.Fatal(err)
	}
	var file layout.File
	decoder := json.NewDecoder(bytes.NewReader(stored))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&file); err != nil {
		t.Fatal(err)
	}
	again, _ := json.Marshal(file)
	var old, now any
	if json.Unmarshal(stored, &old) != nil || json.Unmarshal(again, &now) != nil || !within(old, now) {
		t.Errorf("the file has become %s", again)
	}
}

package snapshot

import (
	"encoding/json"
	"testing"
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

// KeepsJSON fails the test unless value, as JSON, has all that a stored file has.
func KeepsJSON(t testing.TB, stored []byte, value any) {
	t.Helper()
	text, _ := json.Marshal(value)
	var old, now any
	if json.Unmarshal(stored, &old) != nil || json.Unmarshal(text, &now) != nil || !within(old, now) {
		t.Errorf("this lacks something of the stored file: %s", text)
	}
}

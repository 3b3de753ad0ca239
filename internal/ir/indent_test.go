package ir

import (
	"strings"
	"testing"
)

func TestAppendSpaces(t *testing.T) {
	for count := range 3 * len(spaces) {
		if got := string(AppendSpaces([]byte("x"), count)); got != "x"+strings.Repeat(" ", count) {
			t.Fatalf("%d spaces: got %q", count, got)
		}
	}
}

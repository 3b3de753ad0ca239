package ir

import (
	"os/exec"
	"strings"
	"testing"
)

// A program that only turns a binary into WGSL must stay small, since browsers download it.
func TestTheRouteFromBinaryToWGSLLinksNoMLIR(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "../decode", "../verify", "../wgsl").Output()
	if err != nil {
		t.Fatal(err)
	}
	for path := range strings.FieldsSeq(string(out)) {
		if path == "math/big" || strings.Contains(path, "/internal/mlir") || strings.HasSuffix(path, "/internal/opname") {
			t.Errorf("it links %s", path)
		}
	}
}

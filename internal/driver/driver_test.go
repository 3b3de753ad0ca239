package driver

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/diag"
)

// A program that only turns a binary into WGSL must stay small, since browsers download it.
func TestOnlyWhatIsNamedIsLinked(t *testing.T) {
	program := filepath.Join(t.TempDir(), "wgslonly.exe")
	if out, err := exec.Command("go", "build", "-o", program, "./testdata/wgslonly").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	code, err := os.ReadFile(program) // which has the name of each function in it
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{
		"internal/decode.(*": true, "internal/wgsl/writer.(*": true,
		"internal/encode.(*": false, "internal/asm.": false, "internal/mlir": false, "internal/opname.": false,
		"internal/pass.": false, "internal/reflector.": false, "math/big.": false, "encoding/json.": false,
	} {
		if bytes.Contains(code, []byte(name)) != want {
			t.Errorf("it links %s: %t", name, !want)
		}
	}
	for input, want := range map[string]string{"../../examples/shade.frag.spv": "@fragment", "../../docs/kernel.mlir": "does not read that form"} {
		content, err := os.ReadFile(input)
		if err != nil {
			t.Fatal(err)
		}
		command := exec.Command(program)
		command.Stdin = bytes.NewReader(content)
		if out, _ := command.CombinedOutput(); !strings.Contains(string(out), want) {
			t.Errorf("%s gave %s", input, out)
		}
	}
}

func TestPanicIsAnInternalError(t *testing.T) {
	var j Job
	err := j.Run(func(*Job) error { panic("broken") }, func(*Job) error { t.Error("it went on"); return nil })
	if list := diag.ListOf(err); list == nil || list[0].Cause != diag.Internal || !j.Crashed {
		t.Errorf("got %v", err)
	}
}

//go:build gpu

package kernels

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// TestExample runs the commands in the example's README. Without either flag, WebGPU must reject the bindings.
func TestExample(t *testing.T) {
	t.Parallel()
	const example = "../../examples/tensors"
	bin := t.TempDir()
	output(t, nil, "go", "build", "-o", bin, "../../cmd/spvkit")
	readme, err := os.ReadFile(example + "/README.md")
	if err != nil {
		t.Fatal(err)
	}
	commands := string(regexp.MustCompile("(?s)```sh\n(.*?)```").FindSubmatch(readme)[1])
	for dropped, want := range map[string]string{"": "1280 probabilities", "--read-write all": "includes writable usage and another usage", "--alias 0.1=0.0": "aliasing"} {
		folder := t.TempDir()
		if err := os.CopyFS(folder, os.DirFS(example)); err != nil {
			t.Fatal(err)
		}
		// The tools have Dawn already.
		shell := exec.CommandContext(t.Context(), "sh", "-ec", `PATH=$0:$PATH; npm() { :; }; node() { dawn-node "$PWD" < "$1"; }`+"\n"+strings.ReplaceAll(commands, dropped, ""), bin)
		shell.Dir = folder
		if out, err := shell.CombinedOutput(); (err == nil) != (dropped == "") || !strings.Contains(string(out), want) {
			t.Errorf("without %q: %v, want %q in\n%s", dropped, err, want, out)
		}
	}
}

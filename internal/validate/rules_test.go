package validate

import (
	"bytes"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/casetest"
	"github.com/spvkit/spvkit/internal/validate/debuginfo"
	"github.com/spvkit/spvkit/internal/validate/rule"
	"github.com/spvkit/spvkit/internal/words"
)

var update = flag.Bool("update", false, "write the faults that the cases have into their files")

func caseFiles(t testing.TB) []string {
	paths, err := filepath.Glob("testdata/*.cases")
	if err != nil || paths == nil {
		t.Fatal("no cases", err)
	}
	return paths
}

// Each case has the faults that its file gives under it. A valid one has none.
func TestCases(t *testing.T) {
	var v Validator
	for _, path := range caseFiles(t) {
		want, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		for line := range strings.Lines(string(want)) {
			if line[0] != '\t' {
				got.WriteString(line)
			}
			if line = strings.TrimSuffix(line, "\n"); casetest.IsCase(line) {
				code, options := casetest.Build(t, line)
				for _, fault := range v.Validate(code, options, new(diag.Poller)) {
					if fault.Detail != nil && fault.Detail.VUID != "" {
						fault.Message += " [" + fault.Detail.VUID + "]"
					}
					fmt.Fprintf(&got, "\t%s\n", fault.Message)
				}
			}
		}
		if *update {
			err = os.WriteFile(path, []byte(got.String()), 0o666)
		} else if diff := cmp.Diff(string(want), got.String()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", path, diff)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

// statesRule matches the functions with which the code states a rule.
var statesRule = regexp.MustCompile(`^(Need|Cite|Vulkan|OpenCL|Expect|OnlyIn|NeedCapability|need|atMost|onlyIn|lanes|isType|pointsInto|pointsTo|operand|operandLike|rest|resultIs|resultLike)$`)

// Each place in the code that states a rule gives the only fault of some case.
func TestEachRuleIsBrokenAlone(t *testing.T) {
	broken := map[string]bool{}
	for _, path := range caseFiles(t) {
		for _, line := range casetest.Lines(t, path) {
			code, options := casetest.Build(t, line)
			var v Validator
			if v.listing.Parse(code, new(diag.Poller)) != nil {
				continue
			}
			var stacks [][]uintptr
			var first spirv.Op
			_ = v.check(debuginfo.NewSources(&v.listing), options, func(f rule.Fault) {
				// A few of Vulkan's rules can only be broken with a capability that it forbids too.
				if len(stacks) == 1 && first == spirv.OpCapability && f.VUID != "" {
					stacks = nil
				}
				first = f.Inst.Op
				stack := make([]uintptr, 32)
				stacks = append(stacks, stack[:runtime.Callers(0, stack)])
			})
			for frames, more := runtime.CallersFrames(slices.Concat(stacks...)), len(stacks) == 1; more; {
				var frame runtime.Frame
				frame, more = frames.Next()
				broken[fmt.Sprintf("%s/%s:%d", filepath.Base(filepath.Dir(frame.File)), filepath.Base(frame.File), frame.Line)] = true
			}
		}
	}
	sources, _ := filepath.Glob("*/*.go")
	files, rules := token.NewFileSet(), 0
	for _, path := range slices.DeleteFunc(sources, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(files, filepath.ToSlash(path), nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(node ast.Node) bool {
			if call, ok := node.(*ast.CallExpr); ok {
				if method, ok := call.Fun.(*ast.SelectorExpr); ok && statesRule.MatchString(method.Sel.Name) {
					at := files.Position(call.Lparen)
					if rules++; !broken[fmt.Sprintf("%s:%d", at.Filename, at.Line)] {
						t.Errorf("%s:%d: no case breaks this rule alone", at.Filename, at.Line)
					}
				}
			}
			return true
		})
	}
	if t.Logf("%d rules", rules); rules < 500 {
		t.Errorf("only %d rules were found", rules)
	}
}

// With SPIRV_VAL set to that program, it must give each case the same verdict, but for those in disputed.cases.
func TestVerdictsAgree(t *testing.T) {
	program := os.Getenv("SPIRV_VAL")
	if program == "" {
		t.Skip("SPIRV_VAL is not set")
	}
	for _, path := range caseFiles(t) {
		for _, line := range casetest.Lines(t, path) {
			code, options := casetest.Build(t, line)
			command := exec.Command(program, flagsOf(options)...)
			command.Stdin = bytes.NewReader(words.Bytes(code))
			said, err := command.CombinedOutput()
			valid := new(Validator).Validate(code, options, new(diag.Poller)) == nil
			if agree := valid == (err == nil); agree == (filepath.Base(path) == "disputed.cases") {
				t.Errorf("%s: %s\nvalid here: %v; spirv-val says: %s", path, line, valid, said)
			}
		}
	}
}

func flagsOf(options rule.Options) []string {
	flags := []string{"--target-env", options.Env.Name}
	spell := func(name string) string {
		name = strings.NewReplacer("LocalSizeID", "Localsizeid", "HLSL", "Hlsl", "ID", "Id", "32", "-32").Replace(name)
		return strings.ToLower(regexp.MustCompile(`[A-Z]`).ReplaceAllString(name, "-$0"))
	}
	for field, value := range reflect.ValueOf(options.Relaxations).Fields() {
		if value.Bool() {
			flags = append(flags, "-"+spell(field.Name))
		}
	}
	for field, value := range reflect.ValueOf(options.Limits).Fields() {
		if value.Uint() != 0 {
			flags = append(flags, "--max"+spell(field.Name), fmt.Sprint(value.Uint()))
		}
	}
	return flags
}

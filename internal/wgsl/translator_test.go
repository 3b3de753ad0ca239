package wgsl

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/decode"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/snapshot"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/legalize"
)

// TestSnapshots runs the archives in testdata. A section NAME is a case, as
// expand takes it, and NAME.wgsl after it is the diagnostics and the translation.
func TestSnapshots(t *testing.T) {
	var translator Translator // one for all, so that anything left over from a module shows
	snapshot.Sections(t, "testdata/*.txtar", ".wgsl", func(t *testing.T, _, input string) string {
		output, err := translator.Translate(read(t, input), new(legalize.Options))
		if err == nil {
			err = translator.Unit.Diagnostics
		}
		for line := range strings.Lines(err.Error()) {
			output = fmt.Appendf(output, "// %s\n", strings.TrimSpace(line))
		}
		return string(output)
	})
}

func read(t testing.TB, text string) *ir.Module {
	t.Helper()
	return snapshot.Module(t, expand(t, text), spirv.Version1_6)
}

var (
	declarationLine = regexp.MustCompile(`= Op(Type|Constant|SpecConstant|Undef|Variable .* (Private|Workgroup|StorageBuffer|Input))`)
	variableLine    = regexp.MustCompile(`^(%\w+) = OpVariable`)
	keptLine        = regexp.MustCompile(`^keep (%\w+) = Op\w+ (%\w+)`)
	numberID        = regexp.MustCompile(`%([uif])(\d+)\b`)
)

// expand puts the lines of a case, which semicolons may separate too, into their
// sections of testdata/frame.spvasm. Instructions go to a function with these shorthands:
//
//	x:               starts the block %x
//	%u1, %i1, %f1    are constants
//	keep %x = ...    also stores the result to a private variable named x
//	fragment         makes it a fragment shader
func expand(t testing.TB, text string) string {
	t.Helper()
	frame, err := os.ReadFile("testdata/frame.spvasm")
	if err != nil {
		t.Fatal(err)
	}
	sections := map[string][]string{"stage": {`OpEntryPoint GLCompute %main "main" $interface`, "OpExecutionMode %main LocalSize 8 1 1"}}
	add := func(section string, lines ...string) { sections[section] = append(sections[section], lines...) }
	declare := func(line string) {
		if add("globals", line); variableLine.MatchString(line) {
			add("interface", strings.Fields(line)[0])
		}
	}
	numbers := numberID.FindAllString(text, -1)
	slices.Sort(numbers)
	for _, id := range slices.Compact(numbers) {
		declare(fmt.Sprintf("%s = OpConstant %%%c %s", id, id[1], id[2:]))
	}
	for _, line := range strings.FieldsFunc(strings.ReplaceAll(text, "; ", "\n"), func(r rune) bool { return r == '\n' }) {
		switch kept := keptLine.FindStringSubmatch(line); {
		case line == "fragment":
			sections["stage"] = []string{`OpEntryPoint Fragment %main "main" $interface`, "OpExecutionMode %main OriginUpperLeft"}
		case strings.HasPrefix(line, "OpCapability"), strings.HasPrefix(line, "OpExtension"), strings.Contains(line, "OpExtInstImport"):
			add("header", line)
		case strings.HasPrefix(line, "OpName"), strings.HasPrefix(line, "OpMemberName"):
			add("names", line)
		case strings.Contains(line, "Decorate "):
			add("decorations", line)
		case declarationLine.MatchString(line):
			declare(line)
		case kept != nil:
			add("names", fmt.Sprintf("OpName %s_kept %q", kept[1], kept[1][1:]))
			declare(fmt.Sprintf("%s_pointer = OpTypePointer Private %s", kept[1], kept[2]))
			declare(fmt.Sprintf("%[1]s_kept = OpVariable %[1]s_pointer Private", kept[1]))
			add("body", line[len("keep "):], fmt.Sprintf("OpStore %[1]s_kept %[1]s", kept[1]))
		case strings.HasSuffix(line, ":"):
			add("body", "%"+line[:len(line)-1]+" = OpLabel")
		default:
			add("body", line)
		}
	}
	source := regexp.MustCompile(`(?m)^; \w+$`).ReplaceAllStringFunc(string(frame), func(mark string) string {
		return strings.Join(sections[mark[2:]], "\n")
	})
	return strings.Replace(source, "$interface", "%out "+strings.Join(sections["interface"], " "), 1)
}

// elseIfChain returns a case that picks one of n values.
func elseIfChain(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "%%is%[1]d = OpIEqual %%b %%x %%u%[1]d; OpSelectionMerge %%end%[1]d None\n", i)
		fmt.Fprintf(&text, "OpBranchConditional %%is%[1]d %%then%[1]d %%else%[1]d; then%[1]d:; OpStore %%out %%u%[1]d; OpBranch %%end%[1]d; else%[1]d:\n", i)
	}
	for i := n - 1; i >= 0; i-- {
		fmt.Fprintf(&text, "OpBranch %%end%[1]d; end%[1]d:\n", i)
	}
	return text.String()
}

func TestChainsStayFlat(t *testing.T) {
	for n, wantElse := range map[int]int{30: 29, 1000: 0} {
		text, err := new(Translator).Translate(read(t, elseIfChain(n)), new(legalize.Options))
		if err != nil {
			t.Fatal(err)
		}
		if ifs, elses := strings.Count(string(text), "if "), strings.Count(string(text), "else if"); ifs != n || elses != wantElse {
			t.Errorf("a chain of %d has %d ifs, %d of them after else; want %d", n, ifs, elses, wantElse)
		}
		if strings.Contains(string(text), strings.Repeat("  ", 5)) {
			t.Errorf("a chain of %d is nested", n)
		}
	}
}

func TestLongExpressionIsSplit(t *testing.T) {
	const length = 1000
	lines := "%sum0 = OpIMul %u %x %u2\n"
	for i := range length {
		lines += fmt.Sprintf("%%sum%d = OpISub %%u %%u1 %%sum%d\n", i+1, i)
	}
	text, err := new(Translator).Translate(read(t, lines+fmt.Sprintf("OpStore %%out %%sum%d", length)), new(legalize.Options))
	if err != nil {
		t.Fatal(err)
	}
	if strings.Count(string(text), "1u - ") != length || strings.Contains(string(text), strings.Repeat(")", maxExpressionDepth+1)) {
		t.Errorf("got\n%s", text)
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	for depth, fits := range map[int]bool{62: true, 63: false} {
		var before, after string
		for i := range depth {
			before += fmt.Sprintf("OpSelectionMerge %%end%[1]d None; OpBranchConditional %%c %%then%[1]d %%end%[1]d; then%[1]d:\n", i)
			after = fmt.Sprintf("OpStore %%out %%u1; OpBranch %%end%[1]d; end%[1]d:\n", i) + after
		}
		_, err := new(Translator).Translate(read(t, before+after), new(legalize.Options))
		if fits != (err == nil) || !fits && !strings.Contains(err.Error(), "nested deeper") {
			t.Errorf("at depth %d: %v", depth, err)
		}
	}
}

// benchmarkModule returns a function that decodes one module anew, since legalizing changes it.
func benchmarkModule(b *testing.B) func() *ir.Module {
	words := snapshot.Assemble(b, expand(b, elseIfChain(300)), spirv.Version1_6)
	b.ReportAllocs()
	b.SetBytes(int64(4 * len(words)))
	decoder, m := new(decode.Decoder), ir.NewModule()
	return func() *ir.Module {
		if err := decoder.Decode(m, words); err != nil {
			b.Fatal(err)
		}
		return m
	}
}

func BenchmarkLegalize(b *testing.B) {
	fresh, unit, options := benchmarkModule(b), new(legalize.Unit), new(legalize.Options)
	for b.Loop() {
		b.StopTimer()
		m := fresh()
		b.StartTimer()
		if err := unit.Run(m, options); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	var t Translator
	_, err := t.Translate(benchmarkModule(b)(), new(legalize.Options))
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		t.w.reset(&t.Unit)
		t.w.module()
	}
}

func TestEdgesTimesResultsIsBounded(t *testing.T) {
	const n = 3000
	var values, breaks, uses strings.Builder
	for i := range n {
		fmt.Fprintf(&values, "%%value%d = OpIAdd %%u %%x %%x\n", i)
		fmt.Fprintf(&breaks, "OpBranchConditional %%c %%done %%on%[1]d; on%[1]d:\n", i)
		fmt.Fprintf(&uses, "OpStore %%out %%value%d\n", i)
	}
	loop := "OpBranch %head; head:\n" + values.String() + "OpLoopMerge %done %step None; OpBranch %body; body:\n" +
		breaks.String() + "OpBranch %step; step:; OpBranch %head; done:\n" + uses.String()
	_, err := new(Translator).Translate(read(t, loop), new(legalize.Options))
	if list := (diag.List{}); !errors.As(err, &list) || list[0].Cause != diag.Limit {
		t.Errorf("got %v, want a limit", err)
	}
}

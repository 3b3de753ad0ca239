package verify

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/asm"
	"github.com/spvkit/spvkit/internal/decode"
	"github.com/spvkit/spvkit/internal/ir"
)

// A testCase is a paragraph of a file in testdata:
//
//	! part of the message
//	%r = OpFAdd %f %1f [%1f => %1u]
//
// With the left of each bracket the module is valid, and with the right it
// breaks the rule. Without a "!" line it is just valid. Each instruction goes to
// its section of testdata/frame.spvasm, or else into the function %main. A case
// with an OpEntryPoint replaces the frame's. A paragraph that starts with
// "; shared" is added to all later cases of its file.
type testCase struct{ name, message, text string }

func readCases(tb testing.TB, pattern string) (cases []testCase) {
	tb.Helper()
	files, _ := filepath.Glob(filepath.Join("testdata", pattern))
	if len(files) == 0 {
		tb.Fatalf("no cases match %s", pattern)
	}
	for _, file := range files {
		line, shared := 1, ""
		for paragraph := range strings.SplitSeq(readFile(tb, file), "\n\n") {
			c := testCase{name: fmt.Sprintf("%s:%d", filepath.Base(file), line), text: paragraph}
			line += strings.Count(paragraph, "\n") + 2
			if strings.HasPrefix(paragraph, "; shared") {
				shared = paragraph + "\n"
				continue
			}
			if rest, ok := strings.CutPrefix(paragraph, "! "); ok {
				c.message, c.text, _ = strings.Cut(rest, "\n")
			}
			c.text = shared + c.text
			cases = append(cases, c)
		}
	}
	return cases
}

func readFile(tb testing.TB, name string) string {
	tb.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

var bracket = regexp.MustCompile(`\[([^\]]*?) ?=> ?([^\]]*)\]`)

func (c testCase) valid(tb testing.TB) string {
	return framed(tb, bracket.ReplaceAllString(c.text, "$1"))
}
func (c testCase) broken(tb testing.TB) string {
	return framed(tb, bracket.ReplaceAllString(c.text, "$2"))
}

var sections = []*regexp.Regexp{
	regexp.MustCompile(`^; Version`),
	regexp.MustCompile(`OpCapability`),
	regexp.MustCompile(`OpExtension`),
	regexp.MustCompile(`OpExtInstImport`),
	regexp.MustCompile(`OpMemoryModel`),
	regexp.MustCompile(`OpEntryPoint`),
	regexp.MustCompile(`OpExecutionMode`),
	regexp.MustCompile(`Op(Member)?Name`),
	regexp.MustCompile(`Op(Member)?Decorate`),
	regexp.MustCompile(`OpType|Op(Spec)?Constant|OpVariable \S+ [^F]`),
}

// framed makes a whole module of the lines of a case.
func framed(tb testing.TB, text string) string {
	tb.Helper()
	frame := slices.DeleteFunc(strings.Split(readFile(tb, "testdata/frame.spvasm"), "\n"), func(line string) bool {
		replaced := func(part, by string) bool { return strings.Contains(line, part) && strings.Contains(text, by) }
		return replaced("OpEntryPoint", "OpEntryPoint") || replaced("OpExecutionMode", "OpEntryPoint") ||
			replaced("OpMemoryModel", "OpMemoryModel") || replaced("; Version", "; Version")
	})
	parts := make([]string, len(sections)+2)
	functions, main := len(sections), len(sections)+1
	inFunction := false
	for _, line := range append(frame, strings.Split(text, "\n")...) {
		section := slices.IndexFunc(sections, func(s *regexp.Regexp) bool { return s.MatchString(line) })
		inFunction = inFunction || strings.Contains(line, "OpFunction ")
		switch {
		case inFunction:
			section, inFunction = functions, !strings.Contains(line, "OpFunctionEnd")
		case section < 0:
			section = main
		}
		parts[section] += line + "\n"
	}
	parts[main] = "%main = OpFunction %void None %fn\n%entry = OpLabel\n" + parts[main] + "OpReturn\nOpFunctionEnd\n"
	return strings.Join(parts, "")
}

func read(tb testing.TB, text string) *ir.Module {
	tb.Helper()
	assembled, err := asm.Assemble([]byte(text), asm.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	m := new(ir.Module)
	if err := new(decode.Decoder).Decode(m, assembled.Words); err != nil {
		tb.Fatal(err)
	}
	return m
}

package wgsl

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/snapshot"
	"github.com/spvkit/spvkit/internal/spirv"
)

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

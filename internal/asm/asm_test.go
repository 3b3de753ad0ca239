package asm

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/property"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

func assemble(t rapid.TB, text string, o Options) []uint32 {
	t.Helper()
	result, err := Assemble([]byte(text), o)
	if err != nil {
		t.Fatal(err)
	}
	return result.Words
}

func disassemble(t rapid.TB, module []uint32, o PrintOptions) string {
	t.Helper()
	text, err := Disassemble(nil, module, o)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// The expected texts are recorded from spirv-as and spirv-dis 2026.2.
func TestMatchesKhronosTools(t *testing.T) {
	module := assemble(t, read(t, "operands.spvasm"), Options{})
	for name, o := range map[string]PrintOptions{
		"operands.default.txt":  {},
		"operands.comments.txt": {RawIDs: true, NoIndent: true, NoHeader: true, Offsets: true, Comments: true},
	} {
		if diff := cmp.Diff(read(t, name), disassemble(t, module, o)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
	if diff := cmp.Diff(module, assemble(t, read(t, "operands.default.txt"), Options{})); diff != "" {
		t.Errorf("the disassembly assembles to other words:\n%s", diff)
	}
}

func TestNesting(t *testing.T) {
	got := disassemble(t, assemble(t, read(t, "flow.spvasm"), Options{}), PrintOptions{NoHeader: true, Nested: true, Reorder: true})
	if diff := cmp.Diff(read(t, "flow.nested.txt"), got); diff != "" {
		t.Error(diff)
	}
}

func TestWords(t *testing.T) {
	for _, c := range []struct {
		text    string
		options Options
		want    []uint32 // the version, the bound and the instructions
	}{
		{"", Options{}, []uint32{0x10600, 1}},
		{"; SPIR-V\n; Version: 1.2\nOpNop", Options{}, []uint32{0x10200, 1, 0x10000}},
		{"; Version: 1.2\nOpNop", Options{Version: spirv.Version1_0}, []uint32{0x10000, 1, 0x10000}},
		{"OpNop\n; Version: 1.2", Options{}, []uint32{0x10600, 1, 0x10000}},
		{"OpStore %7 %a;comment\r\nOpStore %b %1", Options{}, []uint32{0x10600, 5, 0x3003e, 1, 2, 0x3003e, 3, 4}},
		{"OpStore %7 %a OpStore %b %01", Options{PreserveNumericIDs: true}, []uint32{0x10600, 8, 0x3003e, 7, 2, 0x3003e, 3, 1}},
		{`OpName !9 "a" -1 1.5 %a`, Options{}, []uint32{0x10600, 2, 0x60005, 9, 'a', 0xffffffff, 0x3fc00000, 1}},
		{"!0x20011 1 OpUnknown(9999, 2) 5", Options{}, []uint32{0x10600, 1, 0x20011, 1, 0x2270f, 5}},
		{"OpExtension \"a;\n \\\"\"", Options{}, []uint32{0x10600, 1, 0x3000a, 0x200a3b61, '"'}},
	} {
		module := assemble(t, c.text, c.options)
		if diff := cmp.Diff(c.want, append([]uint32{module[words.Version], module[words.Bound]}, module[words.HeaderSize:]...)); diff != "" {
			t.Errorf("%q:\n%s", c.text, diff)
		}
	}
}

func TestAssembleErrors(t *testing.T) {
	const types = "%u = OpTypeInt 8 0 %s = OpTypeInt 8 1 %h = OpTypeFloat 16\n"
	// A ^ marks where the error is.
	for text, want := range map[string]string{
		"^#version 450":                     "expected an instruction",
		"^OpFoo":                            `unknown instruction "OpFoo"`,
		"%a = ^":                            "found the end of the text",
		"^%a=OpTypeVoid":                    "a space on each side",
		"^OpTypeVoid":                       "has a result",
		"^%a = OpNop":                       "has no result",
		"^%a = OpLoad\nOpNop":               "lacks its result type",
		"^OpStore %a %b Aligned":            "expected a number",
		"OpReturn ^%a":                      "OpReturn takes no more operands",
		"OpStore %a ^b":                     "expected an id",
		"OpBranch ^%a.b":                    "is not an id",
		"OpCapability ^shader":              "did you mean Shader?",
		"OpStore %a %b ^Volatile|":          "a value of MemoryAccess",
		`OpName %a ^"open`:                  "no closing quote",
		`OpName %a ^"a"b"c"`:                "a string in double quotes",
		"%a = OpTypeVoid ^%a = OpTypeBool":  "declared twice",
		"%a = OpConstant %b ^1":             "declared before it",
		"OpSwitch %a %b ^1 %c":              "selector",
		types + "%a = OpConstant %u ^256":   "does not fit in a 8-bit unsigned",
		types + "%a = OpConstant %u ^-1":    "does not fit",
		types + "%a = OpConstant %s ^128":   "does not fit",
		types + "%a = OpConstant %s ^-129":  "does not fit",
		types + "%a = OpConstant %s ^1.0":   "is not a",
		types + "%a = OpConstant %h ^65536": "does not fit",
		types + "%a = OpConstant %h ^inf":   "is not a",
		types + "%a = OpConstant %h ^0x1.8": "is not a",
		`^%a = OpExtInstImport "GLSL"`:      "unknown extended instruction set",
		"%a = OpExtInst %t %b ^Sin":         "must be an OpExtInstImport",
		"^OpUnknown(1, 3) 1":                "declares 3 words and has 2",
		"^%a = OpTypeStruct" + strings.Repeat(" %b", words.MaxSize):      "an instruction can have",
		`%b = OpExtInstImport "GLSL.std.450" %a = OpExtInst %t %b ^Sine`: `GLSL.std.450 has no instruction "Sine"`,
	} {
		_, err := Assemble([]byte(strings.Replace(text, "^", "", 1)), Options{})
		var list diag.List
		if !errors.As(err, &list) || !strings.Contains(err.Error(), want) || list[0].Pos != diag.At(strings.Index(text, "^")) {
			t.Errorf("%.80q: got %+v, want %q at the mark", text, []diag.Diagnostic(list), want)
		}
	}
}

func TestDisassembleErrors(t *testing.T) {
	doubling := "%a0 = OpTypeBool"
	for i := range 40 {
		doubling += fmt.Sprintf(" %%a%d = OpTypeArray %%a%d %%a%[2]d", i+1, i)
	}
	for text, want := range map[string]string{
		"!0x1270f":                  "unknown opcode 9999",
		"!0x30000":                  "word count of 3",
		"!0x20000 1":                "operands end after 1",
		"!0x10011":                  "lacks an operand",
		"OpCapability !77777":       "needs a value of Capability",
		"OpExtension !0x61616161":   "has no end",
		"OpBranch !0":               "the id 0",
		"%a = OpLabel %a = OpLabel": "defined twice",
		"%a = OpConstant %b !1":     "declared before it",
		"%d = OpTypeFloat 64 %a = OpConstant %d !1": "middle of a 64-bit float",
		doubling: "grow too long",
	} {
		_, err := Disassemble(nil, assemble(t, text, Options{}), PrintOptions{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %q", text, err, want)
		}
	}
}

func TestPrintOptions(t *testing.T) {
	for _, c := range []struct {
		text    string
		options PrintOptions
		want    string
	}{
		{"OpUnknown(9999, 2) 5", PrintOptions{KeepUnknown: true}, "OpUnknown(9999, 2) 5  ; note: ID bound may be incorrect after reassembly\n"},
		{"OpDecorate %1 !9999 7", PrintOptions{KeepUnknown: true}, "OpUnknown(71, 4) 1 9999 7  ; note: ID bound may be incorrect after reassembly\n"},
		{"OpStore %1 %2 !0x40000000", PrintOptions{KeepUnknown: true}, "OpUnknown(62, 4) 1 2 1073741824  ; note: ID bound may be incorrect after reassembly\n"},
		{
			"%1 = OpTypePipe !9 OpBranch %1", PrintOptions{KeepUnknown: true},
			"OpUnknown(38, 3) 1 9  ; note: ID bound may be incorrect after reassembly\nOpBranch %PipeAccessQualifier9\n",
		},
		{"OpExtension \"\x1b[2J\u009b\"", PrintOptions{Terminal: true}, `OpExtension "\x1b[2J\u009b"` + "\n"},
		{"OpBranch %4000000000", PrintOptions{Color: true}, "OpBranch \x1b[33m%4000000000\x1b[0m\n"},
		{`OpName %1 "2" OpName %3 "2" %2 = OpLabel`, PrintOptions{}, "OpName %2 \"2\"\nOpName %2_0 \"2\"\n%2_1 = OpLabel\n"},
	} {
		c.options.NoHeader, c.options.NoIndent = true, true
		if got := disassemble(t, assemble(t, c.text, Options{PreserveNumericIDs: true}), c.options); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestPos(t *testing.T) {
	const text = "OpCapability Shader\n  OpNop"
	result, err := Assemble([]byte(text), Options{})
	if err != nil {
		t.Fatal(err)
	}
	got := []diag.Pos{result.Pos(0), result.Pos(words.Pos(5)), result.Pos(words.Pos(6)), result.Pos(words.Pos(7))}
	if diff := cmp.Diff([]diag.Pos{0, diag.At(0), diag.At(0), diag.At(strings.Index(text, "OpNop"))}, got); diff != "" {
		t.Error(diff)
	}
}

func TestEveryFloatSurvivesText(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		format := rapid.SampledFrom(floatFormats[:]).Draw(t, "format")
		exponent := rapid.Uint64Range(0, 1<<(format.width-uint32(format.fraction))-1).Draw(t, "sign and exponent")
		want := exponent<<format.fraction | rapid.Uint64Range(0, 1<<format.fraction-1).Draw(t, "fraction")
		text := format.appendLiteral(nil, []uint32{uint32(want), uint32(want >> 32)})
		if got, err := format.parse(string(text)); got != want || err != nil {
			t.Fatalf("%#x is printed as %s, and read as %#x, %v", want, text, got, err)
		}
	})
}

// Whatever is printed must assemble, and print the same again.
func TestDamagedModules(t *testing.T) {
	sound := assemble(t, read(t, "operands.spvasm")+read(t, "flow.spvasm"), Options{})
	options := PrintOptions{RawIDs: true, NoHeader: true, Comments: true, Nested: true}
	printed := 0
	for at := words.HeaderSize; at < len(sound); at++ {
		for _, word := range []uint32{0, 1, sound[at] + 1<<16, 1<<32 - 2} {
			module := slices.Clone(sound)
			module[at] = word
			if _, err := Disassemble(nil, module, PrintOptions{}); err != nil {
				continue
			}
			printed++
			text := disassemble(t, module, options)
			if again, err := Assemble([]byte(text), Options{PreserveNumericIDs: true}); err != nil {
				if !strings.Contains(err.Error(), "does not fit") { // a narrow integer with stray high bits
					t.Fatalf("word %d = %#x: %v", at, word, err)
				}
			} else if diff := cmp.Diff(text, disassemble(t, again.Words, options)); diff != "" {
				t.Fatalf("word %d = %#x:\n%s", at, word, diff)
			}
		}
	}
	if printed == 0 {
		t.Error("no damaged module was printed")
	}
}

func largeText() string {
	var text strings.Builder
	text.WriteString("%gl = OpExtInstImport \"GLSL.std.450\"\n%float = OpTypeFloat 32\n")
	for i := range 10_000 {
		fmt.Fprintf(&text, "%%c%d = OpConstant %%float %[1]d.25\n%%l%[1]d = OpLoad %%float %%p Aligned 4\n"+
			"%%m%[1]d = OpFMul %%float %%l%[1]d %%c%[1]d\n%%s%[1]d = OpExtInst %%float %%gl Sin %%m%[1]d\nOpStore %%p %%s%[1]d\n", i)
	}
	return text.String()
}

func BenchmarkAssemble(b *testing.B) {
	text := largeText()
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		assemble(b, text, Options{})
	}
}

func BenchmarkDisassemble(b *testing.B) {
	module := assemble(b, largeText(), Options{})
	b.SetBytes(int64(4 * len(module)))
	b.ReportAllocs()
	for b.Loop() {
		disassemble(b, module, PrintOptions{})
	}
}

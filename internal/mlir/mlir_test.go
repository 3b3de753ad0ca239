package mlir

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/spvkit/spvkit/internal/asm"
	"github.com/spvkit/spvkit/internal/decode"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/encode"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/snapshot"
	"github.com/spvkit/spvkit/internal/spirv"
)

// failer is what *testing.T and *rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func check(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func same(t failer, want, got string) {
	t.Helper()
	if want != got {
		t.Fatalf("(-want +got)\n%s", cmp.Diff(want, got))
	}
}

func parse(t failer, text string, o ParseOptions) *ir.Module {
	t.Helper()
	m := ir.NewModule()
	if err := Parse(m, []byte(text), o); err != nil {
		t.Fatalf("%s\nin\n%.2000s", describe(text, err), text)
	}
	return m
}

func show(t failer, m *ir.Module, o PrintOptions) string {
	t.Helper()
	text, err := Print(nil, m, o)
	check(t, err)
	return string(text)
}

// survives checks that the text of m reads back, in the custom and in the generic form, and returns it.
func survives(t failer, m *ir.Module) string {
	t.Helper()
	text := show(t, m, PrintOptions{Lines: true})
	for _, written := range []string{text, show(t, m, PrintOptions{Lines: true, Generic: true})} {
		same(t, text, show(t, parse(t, written, ParseOptions{NoImplicitModule: true}), PrintOptions{Lines: true}))
	}
	return text
}

// describe spells diagnostics as "line:column: message".
func describe(text string, err error) (lines string) {
	var list diag.List
	if !errors.As(err, &list) {
		return fmt.Sprintln(err)
	}
	for _, d := range list {
		for _, d := range append(diag.List{d}, d.Notes...) {
			before := text[:max(d.Pos.Offset(), 0)]
			lines += fmt.Sprintf("%d:%d: %s: %s\n", strings.Count(before, "\n")+1, len(before)-strings.LastIndexByte(before, '\n'), d.Severity, d.Message)
		}
	}
	return lines
}

func decoded(t failer, code []uint32) *ir.Module {
	t.Helper()
	m := ir.NewModule()
	check(t, new(decode.Decoder).Decode(m, code))
	return m
}

func textOf(t failer, code []uint32, keepAll bool) string {
	t.Helper()
	m := decoded(t, code)
	check(t, ToText(m, keepAll))
	return survives(t, m)
}

func binaryOf(t failer, text string) []uint32 {
	t.Helper()
	m := parse(t, text, ParseOptions{})
	check(t, ToDirect(m))
	code, err := new(encode.Encoder).Encode(m, m.Root)
	check(t, err)
	return code
}

func disassembly(t failer, code []uint32) string {
	t.Helper()
	text, err := asm.Disassemble(nil, code, asm.PrintOptions{})
	check(t, err)
	return string(text)
}

// golden runs each file of an archive whose name has no ".want" against the file after it.
func golden(t *testing.T, name string, run func(t *testing.T, input string) string) {
	snapshot.Sections(t, "testdata/"+name, ".want", func(t *testing.T, _, input string) string { return run(t, input) })
}

func TestPrint(t *testing.T) {
	golden(t, "print.txtar", func(t *testing.T, input string) string {
		if !strings.Contains(input, "loc(") {
			return survives(t, parse(t, input, ParseOptions{}))
		}
		return show(t, parse(t, input, ParseOptions{File: "in.mlir", Locations: true}), PrintOptions{DebugInfo: true})
	})
}

// Each paragraph of an input is a text with one fault.
func TestErrors(t *testing.T) {
	golden(t, "errors.txtar", func(t *testing.T, input string) (messages string) {
		for text := range strings.SplitSeq(input, "\n\n") {
			m := ir.NewModule()
			err := Parse(m, []byte(text), ParseOptions{})
			if err == nil {
				err = ToDirect(m)
			}
			messages += describe(text, err)
		}
		return messages
	})
}

func TestToText(t *testing.T) {
	golden(t, "totext.txtar", func(t *testing.T, input string) string {
		assembled, err := asm.Assemble([]byte(input), asm.Options{})
		check(t, err)
		plain, whole := textOf(t, assembled.Words, false), textOf(t, assembled.Words, true)
		same(t, whole, textOf(t, binaryOf(t, whole), true))
		return plain + "// with keepAll\n" + whole
	})
}

func TestToDirect(t *testing.T) {
	golden(t, "todirect.txtar", func(t *testing.T, input string) string { return textOf(t, binaryOf(t, input), false) })
}

func sample(t testing.TB) string {
	text, err := os.ReadFile("testdata/superset.mlir")
	check(t, err)
	return string(text)
}

// Users keep such text, so the sample may grow but must never be edited to make this pass.
func TestStoredSampleKeepsItsMeaning(t *testing.T) {
	text := sample(t)
	same(t, text, survives(t, parse(t, text, ParseOptions{NoImplicitModule: true})))
	got := disassembly(t, binaryOf(t, text))
	for _, want := range []string{
		`OpEntryPoint Fragment %fragment "main" %light `, `OpSource GLSL 460 %`, `OpSourceExtension "GL_EXT_ray_query"`,
		`"Light<2>"`, `1 "range"`, `OpName %type_sampler "type.sampler"`, `OpName %image_0 "image"`, `OpName %if_true "if.true"`,
		`OpDecorate %uv RelaxedPrecision`, ` Component 1`, `%twice = OpSpecConstantOp %uint IMul %count %uint_2`,
		`OpSpecConstantComposite %v2uint %count %uint_1`, `OpTypeArray %float %twice`, `%float_0_5 %uint_3`,
		`OpTypeAccelerationStructureKHR`, ` 7 3`, `%uint_2 ConstOffset %`, `%slope = OpDPdx`, `OpConstantNull`, `OpUndef %float`,
		`MakePointerVisible|NonPrivatePointer %uint_5`, `%uint_5 %uint_0`, `DontUnroll|MinIterations 1`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the binary lacks %s", want)
		}
	}
	if t.Failed() {
		t.Log(got)
	}
}

func TestTextThatIsCutShortIsRefused(t *testing.T) {
	text, m := strings.TrimSpace(sample(t)), ir.NewModule()
	for size := 1; size < len(text); size += 7 {
		if Parse(m, []byte(text[:size]), ParseOptions{}) == nil {
			t.Fatalf("the first %d bytes were accepted", size)
		}
	}
}

func TestLimits(t *testing.T) {
	const deep = diag.MaxTextNesting + 1
	aliases := func(count int, shape string) (text string) {
		for i := range count {
			text += fmt.Sprintf("!t%d = "+shape+"\n", i+1, i)
		}
		return fmt.Sprintf("!t0 = f32\n%sfunc.func private @f(!t%d)", text, count)
	}
	for name, text := range map[string]string{
		"regions":    strings.Repeat("module {", deep),
		"types":      "!t = " + strings.Repeat("!spirv.rtarray<", deep) + "f32" + strings.Repeat(">", deep),
		"attributes": "#a = " + strings.Repeat("[", deep),
		"elements":   "#a = dense<" + strings.Repeat("[", deep),
		"locations":  "#a = loc(" + strings.Repeat("fused[", deep),
		"aliases":    aliases(deep, "!spirv.rtarray<!t%d>"),
		"output":     aliases(64, "!spirv.struct<(!t%d, !t%[2]d)>"),
		"splat": `spirv.module Logical GLSL450 {
			%0 = spirv.Constant dense<1> : tensor<4000000000xi32> : !spirv.array<4000000000 x i32> }`,
	} {
		m := ir.NewModule()
		err := Parse(m, []byte(text), ParseOptions{})
		if err == nil {
			_, err = Print(nil, m, PrintOptions{})
		}
		if err == nil {
			err = ToDirect(m)
		}
		if list := (diag.List{}); !errors.As(err, &list) || list[0].Cause != diag.Limit {
			t.Errorf("%s: got %v, want a limit", name, err)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	text, m := []byte(strings.Repeat(sample(b), 200)), ir.NewModule()
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		check(b, Parse(m, text, ParseOptions{}))
	}
}

func BenchmarkPrint(b *testing.B) {
	m := parse(b, strings.Repeat(sample(b), 200), ParseOptions{})
	b.ReportAllocs()
	for b.Loop() {
		text, err := Print(nil, m, PrintOptions{})
		check(b, err)
		b.SetBytes(int64(len(text)))
	}
}

// The time for each block should not depend on their number.
func BenchmarkLongFunction(b *testing.B) {
	for _, blocks := range []int{5_000, 50_000} {
		var text strings.Builder
		text.WriteString(`spirv.module Logical GLSL450 { spirv.func @f(%x0: i32) "None" {`)
		for i := range blocks {
			fmt.Fprintf(&text, "%%c%d = spirv.Constant 1 : i32 %%y%[1]d = spirv.IAdd %%x%[1]d, %%c%[1]d : i32\n", i)
			fmt.Fprintf(&text, "spirv.Branch ^b%d(%%y%[1]d : i32) ^b%[1]d(%%x%d: i32):\n", i, i+1)
		}
		text.WriteString("spirv.Return } }")
		b.Run(fmt.Sprint(blocks), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				m := parse(b, text.String(), ParseOptions{})
				check(b, ToDirect(m))
				check(b, ToText(m, true))
				show(b, m, PrintOptions{})
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*blocks), "ns/block")
		})
	}
}

func TestAsMLIRKeepsNamesAndAddsBlocks(t *testing.T) {
	const text = `!outer = !spirv.struct<Outer, (!spirv.struct<Inner, (f32 [0])> [0])>
	spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
		spirv.func @spirv_fn_7(!spirv.ptr<!outer, StorageBuffer>, !spirv.ptr<!spirv.struct<Inner, (f32 [0])>, StorageBuffer>) "None"
	}`
	for _, c := range []struct {
		convert func(*ir.Module) error
		want    string
	}{{ToDirect, `"" false false`}, {ToDirectAsMLIR, `"spirv_fn_7" true false`}} {
		m := parse(t, text, ParseOptions{})
		check(t, c.convert(m))
		function := m.LastOp(m.Body())
		isBlock := func(i int) bool {
			return m.Struct(m.Pointee(m.Params(function)[i])).Decorations.Has(spirv.DecorationBlock)
		}
		same(t, c.want, fmt.Sprintf("%q %v %v", m.Name(function), isBlock(0), isBlock(1)))
	}
}

func TestStructsThatNameSymbolsBelongToTheirModule(t *testing.T) {
	m := parse(t, strings.Repeat(`spirv.module Logical GLSL450 {
		spirv.SpecConstant @n = 2 : i32
		spirv.GlobalVariable @g : !spirv.ptr<!spirv.struct<S, (!spirv.array<@n x f32>)>, Private>
	}`, 2), ParseOptions{})
	for module := range m.Ops(m.Body()) {
		body := m.FirstBlock(module)
		if length := m.Info(m.Part(m.Pointee(m.LastOp(body)), 0)).LenValue; length != m.FirstOp(body) {
			t.Errorf("the length is op %d, want %d", length, m.FirstOp(body))
		}
	}
}

func TestTheWrongFormIsAnInternalError(t *testing.T) {
	m := parse(t, sample(t), ParseOptions{})
	refused := func(what string, err error) {
		t.Helper()
		if err == nil || diag.ListOf(err)[0].Cause != diag.Internal {
			t.Errorf("%s of the %s: got %v, want an internal error", what, m.Form, err)
		}
	}
	refused("ToText", ToText(m.Clone(), true))
	_, err := new(encode.Encoder).Encode(m, m.Root)
	refused("Encode", err)

	check(t, ToDirect(m))
	refused("ToDirect", ToDirect(m))
	_, err = Print(nil, m, PrintOptions{})
	refused("Print", err)
}

package convert

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/asm"
	"github.com/spvkit/spvkit/internal/decode"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/encode"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/mlirtest"
	"github.com/spvkit/spvkit/internal/mlir/syntax"
	"github.com/spvkit/spvkit/internal/spirv"
)

func decoded(t mlirtest.Failer, code []uint32) *ir.Module {
	t.Helper()
	m := ir.NewModule()
	mlirtest.Check(t, new(decode.Decoder).Decode(m, code))
	return m
}

func textOf(t mlirtest.Failer, code []uint32, keepAll bool) string {
	t.Helper()
	m := decoded(t, code)
	mlirtest.Check(t, ToText(m, keepAll))
	return mlirtest.RoundTrip(t, m)
}

func binaryOf(t mlirtest.Failer, text string) []uint32 {
	t.Helper()
	m := mlirtest.Parse(t, text, syntax.ParseOptions{})
	mlirtest.Check(t, ToDirect(m))
	code, err := new(encode.Encoder).Encode(m, m.Root)
	mlirtest.Check(t, err)
	return code
}

func disassembly(t mlirtest.Failer, code []uint32) string {
	t.Helper()
	text, err := asm.Disassemble(nil, code, asm.PrintOptions{})
	mlirtest.Check(t, err)
	return string(text)
}

func TestToText(t *testing.T) {
	mlirtest.Golden(t, "totext.txtar", func(t *testing.T, input string) string {
		assembled, err := asm.Assemble([]byte(input), asm.Options{})
		mlirtest.Check(t, err)
		plain, whole := textOf(t, assembled.Words, false), textOf(t, assembled.Words, true)
		mlirtest.Same(t, whole, textOf(t, binaryOf(t, whole), true))
		return plain + "// with keepAll\n" + whole
	})
}

func TestToDirect(t *testing.T) {
	mlirtest.Golden(t, "todirect.txtar", func(t *testing.T, input string) string { return textOf(t, binaryOf(t, input), false) })
}

func TestErrors(t *testing.T) { mlirtest.Errors(t, ToDirect) }

func TestAHugeSplatIsALimit(t *testing.T) {
	const text = `spirv.module Logical GLSL450 {
		%0 = spirv.Constant dense<1> : tensor<4000000000xi32> : !spirv.array<4000000000 x i32> }`
	if err := ToDirect(mlirtest.Parse(t, text, syntax.ParseOptions{})); err == nil || diag.ListOf(err)[0].Cause != diag.Limit {
		t.Errorf("got %v, want a limit", err)
	}
}

// Users keep such text, so the sample may grow but must never be edited to make this pass.
func TestStoredSampleKeepsItsMeaning(t *testing.T) {
	text := mlirtest.Sample(t)
	got := disassembly(t, binaryOf(t, text))
	printed := mlirtest.RoundTrip(t, mlirtest.Parse(t, text, syntax.ParseOptions{NoImplicitModule: true}))
	mlirtest.Same(t, got, disassembly(t, binaryOf(t, printed)))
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

func TestAsMLIRKeepsNamesAndAddsBlocks(t *testing.T) {
	const text = `!outer = !spirv.struct<Outer, (!spirv.struct<Inner, (f32 [0])> [0])>
	spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
		spirv.func @spirv_fn_7(!spirv.ptr<!outer, StorageBuffer>, !spirv.ptr<!spirv.struct<Inner, (f32 [0])>, StorageBuffer>) "None"
	}`
	for _, c := range []struct {
		convert func(*ir.Module) error
		want    string
	}{{ToDirect, `"" false false`}, {ToDirectAsMLIR, `"spirv_fn_7" true false`}} {
		m := mlirtest.Parse(t, text, syntax.ParseOptions{})
		mlirtest.Check(t, c.convert(m))
		function := m.LastOp(m.Body())
		isBlock := func(i int) bool {
			return m.Struct(m.Pointee(m.Params(function)[i])).Decorations.Has(spirv.DecorationBlock)
		}
		mlirtest.Same(t, c.want, fmt.Sprintf("%q %v %v", m.Name(function), isBlock(0), isBlock(1)))
	}
}

func TestTheWrongFormIsAnInternalError(t *testing.T) {
	m := mlirtest.Parse(t, mlirtest.Sample(t), syntax.ParseOptions{})
	refused := func(what string, err error) {
		t.Helper()
		if err == nil || diag.ListOf(err)[0].Cause != diag.Internal {
			t.Errorf("%s of the %s: got %v, want an internal error", what, m.Form, err)
		}
	}
	refused("ToText", ToText(m.Clone(), true))
	_, err := new(encode.Encoder).Encode(m, m.Root)
	refused("Encode", err)

	mlirtest.Check(t, ToDirect(m))
	refused("ToDirect", ToDirect(m))
	_, err = syntax.Print(nil, m, syntax.PrintOptions{})
	refused("Print", err)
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
				m := mlirtest.Parse(b, text.String(), syntax.ParseOptions{})
				mlirtest.Check(b, ToDirect(m))
				mlirtest.Check(b, ToText(m, true))
				mlirtest.Print(b, m, syntax.PrintOptions{})
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*blocks), "ns/block")
		})
	}
}

package encode_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/asm"
	"github.com/spvkit/spvkit/internal/encode"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/snapshot"
	"github.com/spvkit/spvkit/internal/spirv"
)

func assembled(text string) []uint32 { return must(asm.Assemble([]byte(text), asm.Options{})).Words }

// Each archive holds a module, and what encoding it gives.
func TestFiles(t *testing.T) {
	snapshot.Files(t, "testdata/*.txtar", "want.spvasm", func(t *testing.T, _, input string) string {
		code := encoded(new(encode.Encoder), decoded(t, assembled(input)))
		decoded(t, code)
		return listing(code)
	})
}

const emptyFunction = `
OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450
%void = OpTypeVoid %signature = OpTypeFunction %void
%main = OpFunction %void None %signature %entry = OpLabel OpReturn OpFunctionEnd`

// edited returns a module with one function, to which edit has added what a binary could not have held.
func edited(t *testing.T, edit func(m *ir.Module, b ir.Builder)) *ir.Module {
	m := decoded(t, assembled(emptyFunction))
	edit(m, m.Before(m.LastOp(m.FirstBlock(m.LastOp(m.Body())))))
	return m
}

func TestUnsignedAndSignlessAreOneType(t *testing.T) {
	code := encoded(new(encode.Encoder), edited(t, func(m *ir.Module, b ir.Builder) {
		for _, scalar := range []ir.Type{ir.U32, m.Int(32, ir.Unsigned)} {
			vector := m.Vector(scalar, 2)
			b.Store(b.Variable("", m.Array(vector, 1, 0), spirv.StorageClassFunction), m.Composite(m.Array(vector, 1, 0), m.Splat(vector, 1)))
		}
	}))
	decoded(t, code)
	for name, want := range map[string]int{"OpTypeInt": 1, "OpTypeVector": 1, "OpTypeArray": 1, "OpTypePointer": 1, "OpConstant ": 1, "OpConstantComposite": 2} {
		if got := strings.Count(listing(code), name); got != want {
			t.Errorf("%s occurs %d times, want %d", name, got, want)
		}
	}
}

func TestVariableInLoopIsInitializedOnEachLap(t *testing.T) {
	code := encoded(new(encode.Encoder), edited(t, func(m *ir.Module, b ir.Builder) {
		_, body := b.Repeat(m.ConstU32(2))
		m.SetArgs(body.Variable("fresh", ir.U32, spirv.StorageClassFunction), m.ConstU32(7))
	}))
	decoded(t, code)
	before, after, _ := strings.Cut(listing(code), "OpLoopMerge")
	if !strings.Contains(before, "%fresh = OpVariable") || !strings.Contains(after, "OpStore %fresh %uint_7") {
		t.Error(listing(code))
	}
}

func TestSampledImageIsMadeInTheBlockOfItsUse(t *testing.T) {
	text := listing(encoded(new(encode.Encoder), edited(t, func(m *ir.Module, b ir.Builder) {
		image := m.Intern(ir.TypeInfo{Kind: ir.KindImage, Elem: ir.F32, Image: ir.ImageInfo{Dim: spirv.Dim2D, Usage: ir.NeedSampler}})
		combined := b.Op(spirv.OpSampledImage, m.Intern(ir.TypeInfo{Kind: ir.KindSampledImage, Elem: image}), m.Undef(image), m.Undef(ir.Sampler))
		b.Repeat(m.ConstU32(2))
		b.Op(spirv.OpImage, image, combined)
	})))
	if last := text[strings.LastIndex(text, "OpLabel"):]; !strings.Contains(last, "OpSampledImage") {
		t.Error(text)
	}
}

func TestRefusals(t *testing.T) {
	for want, edit := range map[string]func(*ir.Module, ir.Builder){
		"vce_triple":                func(m *ir.Module, _ ir.Builder) { m.Header(m.Root).Version = 0 },
		"no such instruction":       func(_ *ir.Module, b ir.Builder) { b.Op(spirv.OpFuncCall, 0) },
		"type that a binary cannot": func(m *ir.Module, b ir.Builder) { b.Op(spirv.OpUndef, m.Intern(ir.TypeInfo{Kind: ir.KindForeign})) },
		"an instruction can have": func(_ *ir.Module, b ir.Builder) {
			b.Variable(strings.Repeat("long", 1<<16), ir.U32, spirv.StorageClassFunction)
		},
		"not in the function": func(m *ir.Module, b ir.Builder) { b.Branch(m.NewBlock()) },
		"does not define it": func(m *ir.Module, b ir.Builder) {
			b.Op(spirv.OpNot, ir.U32, m.NewOp(spirv.OpUnresolved, ir.U32, nil, nil))
		},
		"holds itself": func(m *ir.Module, b ir.Builder) {
			s := m.NewStruct()
			m.SetStruct(s, ir.Struct{Members: []ir.Member{{Type: s}}})
			b.Op(spirv.OpUndef, s)
		},
	} {
		m := edited(t, edit)
		if _, err := new(encode.Encoder).Encode(m, m.Root); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// longFunction has 5,000 selections in a row, each with a phi.
func longFunction() []uint32 {
	var text strings.Builder
	text.WriteString(`OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450
		%float = OpTypeFloat 32 %bool = OpTypeBool %one = OpConstant %float 1 %signature = OpTypeFunction %float %float
		%main = OpFunction %float None %signature %v0 = OpFunctionParameter %float %b0 = OpLabel`)
	const count = 5000
	for i := range count {
		fmt.Fprintf(&text, `
			%%c%[1]d = OpFOrdLessThan %%bool %%v%[1]d %%one OpSelectionMerge %%b%[2]d None OpBranchConditional %%c%[1]d %%t%[1]d %%b%[2]d
			%%t%[1]d = OpLabel %%s%[1]d = OpFAdd %%float %%v%[1]d %%one %%p%[1]d = OpFMul %%float %%s%[1]d %%v%[1]d OpBranch %%b%[2]d
			%%b%[2]d = OpLabel %%v%[2]d = OpPhi %%float %%v%[1]d %%b%[1]d %%p%[1]d %%t%[1]d`, i, i+1)
	}
	return assembled(fmt.Sprintf("%s OpReturnValue %%v%d OpFunctionEnd", &text, count))
}

func BenchmarkEncode(b *testing.B) {
	code := longFunction()
	m := decoded(b, code)
	var e encode.Encoder
	b.SetBytes(int64(4 * len(code)))
	b.ReportAllocs()
	for b.Loop() {
		must(e.Encode(m, m.Root))
	}
}

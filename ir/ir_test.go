package ir_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/ir"
	"github.com/spvkit/spvkit/spirv"
)

// A shader is a fragment shader to build on. It loads an input, a texture and a depth texture.
type shader struct {
	ir.Builder
	m                        *ir.Module
	main                     ir.Function
	out, uv, texture, shadow ir.Value
}

func newShader() *shader {
	m := ir.NewModule()
	float := m.FloatType(32)
	s := &shader{m: m, main: m.Function("main", m.VoidType())}
	s.main.EntryPoint(spirv.ExecutionModelFragment, "main")
	s.main.Mode(spirv.ExecutionModeOriginUpperLeft)
	s.Builder = s.main.Body()
	texture := func(binding uint32, depth bool) ir.Value {
		t := m.SampledImageType(m.ImageType(ir.Image{Component: float, Dim: spirv.Dim2D, Depth: depth}))
		return s.Load(m.Variable(fmt.Sprint("t", binding), spirv.StorageClassUniformConstant, t).Bind(0, binding))
	}
	s.out = m.Variable("color", spirv.StorageClassOutput, float).Decorate(spirv.DecorationLocation, 0)
	s.uv = s.Load(m.Variable("uv", spirv.StorageClassInput, m.VectorType(float, 2)).Decorate(spirv.DecorationLocation, 0))
	s.texture, s.shadow = texture(0, false), texture(1, true)
	return s
}

func (s *shader) emit(t *testing.T, format spvkit.Format) string {
	t.Helper()
	binary, err := spvkit.Emit(t.Context(), s.m, spvkit.Options{To: spvkit.Binary})
	if err == nil {
		err = validate(binary.Output)
	}
	result, other := spvkit.Emit(t.Context(), s.m, spvkit.Options{To: format})
	if err = errors.Join(err, other); err != nil {
		t.Fatal(err)
	}
	return string(result.Output)
}

func opOf(v ir.Value) ir.Op {
	op, _ := v.Op()
	return op
}

func expectAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestMisuseNamesTheOp(t *testing.T) {
	negate := func(b ir.Builder, v ir.Value) ir.Value { return b.Op(spirv.OpFNegate, v.Type(), v) }
	for name, c := range map[string]struct {
		misuse func(s *shader)
		want   []string
	}{
		"erased operand": {func(s *shader) { v := negate(s.Builder, s.Float(1)); opOf(v).Erase(); s.Store(s.out, v) }, []string{"OpStore", "OpFNegate", "erased"}},
		"erased twice":   {func(s *shader) { op := opOf(s.uv); op.Erase(); op.Erase() }, []string{"OpLoad", "erased"}},
		"erased place":   {func(s *shader) { b := ir.Before(opOf(s.uv)); opOf(s.uv).Erase(); negate(b, s.Float(1)) }, []string{"OpFNegate", "OpLoad", "erased"}},
		"erased in use":  {func(s *shader) { negate(s.Builder, s.uv); opOf(s.uv).Erase() }, []string{"OpLoad", "OpFNegate", "uses it"}},
		"foreign value":  {func(s *shader) { s.Store(s.out, newShader().Float(1)) }, []string{"OpStore", "another module"}},
		"foreign type":   {func(s *shader) { s.Local("x", newShader().uv.Type()) }, []string{"OpVariable", "another module"}},
		"zero value":     {func(s *shader) { s.Store(s.out, ir.Value{}) }, []string{"OpStore", "missing"}},
		"zero builder":   {func(s *shader) { ir.Builder{}.Store(s.out, s.Float(1)) }, []string{"OpStore", "zero handle"}},
		"wrong type":     {func(s *shader) { s.Store(s.out, s.uv) }, []string{"OpStore"}},
		"too early":      {func(s *shader) { negate(ir.Before(opOf(s.uv)), s.uv) }, []string{"OpFNegate"}},
		"other function": {func(s *shader) { negate(s.m.Function("f", s.m.VoidType()).Body(), s.uv) }, []string{"OpFNegate"}},
		"out of scope": {func(s *shader) {
			var inner ir.Value
			s.If(s.Bool(true), func(b ir.Builder) { inner = negate(b, b.Float(1)) }, nil)
			s.Store(s.out, inner)
		}, []string{"OpStore"}},
		"few operands":     {func(s *shader) { s.Op(spirv.OpFAdd, s.uv.Type(), s.uv) }, []string{"OpFAdd", "lacks"}},
		"wrong enum":       {func(s *shader) { s.uv.Decorate(spirv.DecorationBuiltIn, spirv.Dim2D) }, []string{"OpDecorate", "BuiltIn"}},
		"break outside":    {func(s *shader) { s.Break() }, []string{"Break", "no loop"}},
		"after the end":    {func(s *shader) { s.Return(); s.Store(s.out, s.Float(1)) }, []string{"OpStore", "block has ended"}},
		"other type":       {func(s *shader) { s.uv.ReplaceAllUsesWith(s.Float(1)) }, []string{"OpLoad", "cannot be replaced"}},
		"bias with level":  {func(s *shader) { s.Sample(s.texture, s.uv, ir.Lod(s.Float(0)), ir.Bias(s.Float(1))) }, []string{"OpImageSampleExplicitLod", "Bias"}},
		"lacks its result": {func(s *shader) { s.m.Function("f", s.uv.Type()) }, []string{"OpReturn"}},
		"stale": {func(s *shader) {
			_ = spvkit.RunPasses(context.Background(), s.m, spvkit.BuiltinPass("cse"))
			s.Store(s.out, s.uv)
		}, []string{"OpStore", "built-in pass"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShader()
			c.misuse(s)
			result, err := spvkit.Emit(t.Context(), s.m, spvkit.Options{To: spvkit.Binary})
			if !errors.Is(err, spvkit.ErrInvalid) || result.Output != nil {
				t.Fatalf("got %d bytes and %v", len(result.Output), err)
			}
			expectAll(t, err.Error(), c.want...)
		})
	}
}

func kindsOf(op ir.Op) (kinds []string) {
	add := func(name string, is bool) {
		if is {
			kinds = append(kinds, name)
		}
	}
	add("sampling", is(op.AsSampling()))
	add("explicit", is(op.AsExplicitLod()))
	add("implicit", is(op.AsImplicitLod()))
	add("projective", is(op.AsProjective()))
	add("fetch", is(op.AsFetch()))
	add("gather", is(op.AsGather()))
	add("comparison", is(op.AsComparison()))
	return kinds
}

func is[T any](_ T, ok bool) bool { return ok }

func TestImageKinds(t *testing.T) {
	s := newShader()
	half, float := s.Float(0.5), s.m.FloatType(32)
	image, texel := s.Op(spirv.OpImage, s.texture.Type().Element(), s.texture), s.m.Op(spirv.OpConstantNull, s.m.VectorType(s.Int(0).Type(), 2))
	for want, v := range map[string]ir.Value{
		"sampling implicit":                       s.Sample(s.texture, s.uv, ir.ConstOffset(texel), ir.Bias(half)),
		"sampling explicit":                       s.Sample(s.texture, s.uv, ir.Grad(s.uv, s.uv)),
		"sampling explicit comparison":            s.SampleCompare(s.shadow, s.uv, half, ir.Lod(s.Float(0))),
		"sampling implicit projective comparison": s.Op(spirv.OpImageSampleProjDrefImplicitLod, float, s.shadow, s.Construct(s.m.VectorType(float, 3), s.uv, half), half),
		"fetch":             s.Fetch(image, texel, ir.Lod(s.Int(1))),
		"gather":            s.Gather(s.texture, s.uv, s.Int(2)),
		"gather comparison": s.Op(spirv.OpImageDrefGather, s.m.VectorType(float, 4), s.shadow, s.uv, half),
		"":                  image,
	} {
		if got := strings.Join(kindsOf(opOf(v)), " "); got != want {
			t.Errorf("%s is %q, want %q", v, got, want)
		}
	}
	s.emit(t, spvkit.Binary)
}

func TestImageOperandsByName(t *testing.T) {
	s := newShader()
	bias, level, offset := s.Float(1), s.Float(2), s.m.Op(spirv.OpConstantNull, s.m.VectorType(s.Int(0).Type(), 2))
	op := opOf(s.SampleCompare(s.shadow, s.uv, bias, ir.ConstOffset(offset), ir.Bias(bias)))
	implicit, _ := op.AsImplicitLod()
	if got, _ := implicit.Bias(); got != bias || implicit.SampledImage() != s.shadow || implicit.Coordinate() != s.uv {
		t.Errorf("the operands are %v", op.Operands())
	}
	implicit.Remove(spirv.ImageOperandsBias)
	implicit.Set(ir.Lod(level))
	comparison, _ := op.AsComparison()
	comparison.SetReference(level)
	if want := []ir.Value{s.shadow, s.uv, level, level, offset}; op.Code() != spirv.OpImageSampleDrefExplicitLod || !slices.Equal(op.Operands(), want) {
		t.Errorf("got %s of %v, want %v", op.Code(), op.Operands(), want)
	}
	expectAll(t, s.emit(t, spvkit.Assembly), "Lod|ConstOffset")
	if implicit.Remove(spirv.ImageOperandsLod); op.Code() != spirv.OpImageSampleDrefImplicitLod {
		t.Errorf("without a level it is %s", op.Code())
	}
}

func TestControlFlow(t *testing.T) {
	s := newShader()
	float := s.m.FloatType(32)
	twice := s.m.Function("twice", float, float)
	x := twice.Parameters()[0]
	x.SetName("x")
	twice.Body().Return(twice.Body().Op(spirv.OpFAdd, float, x, x))
	mode := s.m.SpecConstant("mode", 7, s.Int(1))
	s.Loop(func(b ir.Builder) {
		b.Switch(mode, []ir.Case{
			{Value: 1, Body: ir.Builder.Continue},
			{Value: 2, Body: func(b ir.Builder) { b.Op(spirv.OpKill, ir.Type{}) }},
		}, ir.Builder.Break)
	}, func(b ir.Builder) { b.Store(s.out, b.Call(twice, b.Extract(s.uv, 1))) })
	expectAll(t, s.emit(t, spvkit.WGSL), "@id(7) override mode", "return x + x;", "switch mode", "discard;", "twice(")
	expectAll(t, s.emit(t, spvkit.MLIR), "spirv.mlir.loop", "spirv.FunctionCall @twice")
}

func TestDeduce(t *testing.T) {
	s := newShader()
	s.Op(spirv.OpDPdxFine, s.uv.Type(), s.uv)
	s.Op(spirv.OpGroupNonUniformElect, s.m.BoolType(), spirv.ScopeSubgroup)
	s.Op(spirv.OpDemoteToHelperInvocation, ir.Type{})
	s.Local("wide", s.m.FloatType(64))
	if _, err := spvkit.Emit(t.Context(), s.m, spvkit.Options{To: spvkit.Binary}); err == nil {
		t.Error("it is valid without the capabilities")
	}
	s.m.Deduce()
	capabilities := s.m.Capabilities()
	slices.Sort(capabilities)
	_, minor := s.m.Version()
	const want = "3 [Shader Float64 DerivativeControl GroupNonUniform DemoteToHelperInvocation] [SPV_EXT_demote_to_helper_invocation]"
	if got := fmt.Sprint(minor, capabilities, s.m.Extensions()); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	s.emit(t, spvkit.Binary)
}

func TestDeduceForALibrary(t *testing.T) {
	s := shader{m: ir.NewModule()}
	s.m.Function("f", s.m.VoidType()).Body().Extended("NonSemantic.Notes", 1, s.m.VoidType())
	s.m.Op(spirv.OpUndef, s.m.VectorType(s.m.FloatType(32), 6))
	s.m.Deduce()
	expectAll(t, s.emit(t, spvkit.Assembly), "OpCapability Linkage", "SPV_KHR_non_semantic_info", "LongVectorEXT")
}

func TestRunPassesNamesThePass(t *testing.T) {
	s, ran := newShader(), false
	err := spvkit.RunPasses(t.Context(), s.m,
		ir.Pass{Name: "careless", Run: func(context.Context, *ir.Module) error { s.Store(s.out, s.uv); return nil }},
		ir.Pass{Name: "next", Run: func(context.Context, *ir.Module) error { ran = true; return nil }})
	if !errors.Is(err, spvkit.ErrInvalid) || ran {
		t.Fatalf("got %v, and the next pass ran: %v", err, ran)
	}
	expectAll(t, err.Error(), "careless", "OpStore")
}

func TestEachFormatComesBack(t *testing.T) {
	s := newShader()
	s.Store(s.out, s.Extract(s.Sample(s.texture, s.uv), 0))
	want := s.emit(t, spvkit.WGSL)
	for _, format := range []spvkit.Format{spvkit.Binary, spvkit.Assembly, spvkit.MLIR} {
		again := shader{m: parse(t, []byte(s.emit(t, format)))}
		if got := again.emit(t, spvkit.WGSL); got != want {
			t.Errorf("through %v:\n%s\nwant:\n%s", format, got, want)
		}
	}
}

package ir_test

import (
	"context"
	"fmt"
	"log"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/ir"
	"github.com/spvkit/spvkit/spirv"
)

func ExampleNewModule() {
	m := ir.NewModule()
	float := m.FloatType(32)
	depth := m.Variable("depth", spirv.StorageClassInput, float).Decorate(spirv.DecorationLocation, 0)
	fog := m.Variable("fog", spirv.StorageClassOutput, float).Decorate(spirv.DecorationLocation, 0)

	shader := m.Function("main", m.VoidType())
	shader.EntryPoint(spirv.ExecutionModelFragment, "main")
	shader.Mode(spirv.ExecutionModeOriginUpperLeft)
	b := shader.Body()
	b.Store(fog, b.GLSL(spirv.GLSLExp, float, b.Op(spirv.OpFNegate, float, b.Load(depth))))

	result, err := spvkit.Emit(context.Background(), m, spvkit.Options{To: spvkit.WGSL})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(result.Output))
	// Output:
	// @fragment
	// fn main(@location(0) depth: f32) -> @location(0) vec4f {
	//   return vec4f(exp(-depth), 0, 0, 1);
	// }
}

const textured = `
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %uv %color
OpExecutionMode %main OriginUpperLeft
OpName %albedo "albedo"
OpDecorate %albedo DescriptorSet 0
OpDecorate %albedo Binding 3
OpDecorate %uv Location 0
OpDecorate %color Location 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%float = OpTypeFloat 32
%vec2 = OpTypeVector %float 2
%vec4 = OpTypeVector %float 4
%image = OpTypeImage %float 2D 0 0 0 1 Unknown
%texture = OpTypeSampledImage %image
%resource = OpTypePointer UniformConstant %texture
%in = OpTypePointer Input %vec2
%out = OpTypePointer Output %vec4
%albedo = OpVariable %resource UniformConstant
%uv = OpVariable %in Input
%color = OpVariable %out Output
%main = OpFunction %void None %fn
%entry = OpLabel
%t = OpLoad %texture %albedo
%p = OpLoad %vec2 %uv
%c = OpImageSampleImplicitLod %vec4 %t %p
OpStore %color %c
OpReturn
OpFunctionEnd`

func ExampleModule_Ops() {
	m, err := spvkit.Parse(context.Background(), []byte(textured), spvkit.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for op := range m.Ops(spirv.OpVariable) {
		if binding, ok := op.Result().Decoration(spirv.DecorationBinding); ok {
			image, _ := op.Result().Type().Element().Image()
			fmt.Println(op.Result().Name(), binding, image.Dim)
		}
	}
	// Output: albedo 3 2D
}

// This pass flips each texture upside down. It assumes that all are 2D, without layers.
func ExamplePass() {
	flip := ir.Pass{Name: "flip", Run: func(_ context.Context, m *ir.Module) error {
		for op := range m.Ops() {
			if sample, ok := op.AsSampling(); ok {
				b, uv := ir.Before(op), sample.Coordinate()
				v := b.Op(spirv.OpFSub, uv.Type().Element(), b.Float(1), b.Extract(uv, 1))
				sample.SetCoordinate(b.Construct(uv.Type(), b.Extract(uv, 0), v))
			}
		}
		return nil
	}}
	ctx := context.Background()
	m, err := spvkit.Parse(ctx, []byte(textured), spvkit.Options{})
	if err == nil {
		err = spvkit.RunPasses(ctx, m, flip, spvkit.BuiltinPass("canonicalize"))
	}
	if err != nil {
		log.Fatal(err)
	}
	for op := range m.Ops(spirv.OpFSub, spirv.OpImageSampleImplicitLod) {
		fmt.Println(op.Code(), op.Result().Type())
	}
	// Output:
	// OpFSub f32
	// OpImageSampleImplicitLod vector<4xf32>
}

func ExampleModule_Err() {
	m := ir.NewModule()
	b := m.Function("f", m.VoidType()).Body()
	other := ir.NewModule()
	b.Store(b.Local("flag", m.BoolType()), other.Constant(other.BoolType(), 1))
	fmt.Println(m.Err())
	// Output: OpStore: an operand is of another module
}

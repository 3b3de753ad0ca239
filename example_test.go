package spvkit_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/spvkit/spvkit"
)

func ExampleConvert() {
	shader, err := os.ReadFile("examples/shade.frag.spv")
	if err != nil {
		log.Fatal(err)
	}
	result, err := spvkit.Convert(shader, spvkit.Options{WGSL: spvkit.WGSLOptions{Layout: true}})
	if err != nil {
		log.Fatal(err)
	}
	// result.Output is the WGSL.
	for _, b := range result.Layout.Bindings {
		fmt.Println(b.Group, b.Binding, b.Name)
	}
	// Output:
	// 0 0 albedo
	// 0 150 albedo_sampler
	// 0 999 material
}

const kernel = `
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Int64, Int64Atomics], []> {
  spirv.GlobalVariable @total : !spirv.ptr<i64, Workgroup>
  spirv.func @main() "None" {
    %total = spirv.mlir.addressof @total : !spirv.ptr<i64, Workgroup>
    %old = spirv.AtomicIIncrement <Workgroup> <None> %total : !spirv.ptr<i64, Workgroup>
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}`

func ExampleConvert_binary() {
	result, err := spvkit.Convert([]byte(kernel), spvkit.Options{To: spvkit.Binary, Passes: "canonicalize,cse"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("% x\n", result.Output[:4])
	// Output: 03 02 23 07
}

func ExampleError() {
	_, err := spvkit.Convert([]byte(kernel), spvkit.Options{Name: "kernel.mlir"})
	fmt.Println(errors.Is(err, spvkit.ErrInvalid), errors.Is(err, spvkit.ErrUnsupported))
	if refusal, ok := errors.AsType[*spvkit.Error](err); ok {
		d := refusal.Diagnostics[0]
		fmt.Println(d.Line, d.Message)
	}
	// Output:
	// false true
	// 6 OpAtomicIIncrement of "total" in function "main": WGSL has only 32-bit atomics; use a 32-bit scalar
}

func ExampleVerify() {
	fmt.Println(spvkit.Verify([]byte(kernel), spvkit.Options{TargetEnv: "vulkan1.1"}))
	fmt.Println(spvkit.Verify([]byte("#version 450"), spvkit.Options{Name: "sky.frag"}))
	// Output:
	// <nil>
	// sky.frag: error: this is GLSL source, not SPIR-V; compile it first, with glslang -V or glslc
}

func ExampleValidate() {
	const unsized = `
		OpCapability Shader
		OpMemoryModel Logical GLSL450
		OpEntryPoint GLCompute %main "main"
		%void = OpTypeVoid
		%type = OpTypeFunction %void
		%main = OpFunction %void None %type
		%entry = OpLabel
		OpReturn
		OpFunctionEnd`
	err := spvkit.Validate([]byte(unsized), spvkit.ValidateOptions{TargetEnv: "vulkan1.3"})
	if refusal, ok := errors.AsType[*spvkit.Error](err); ok {
		for _, d := range refusal.Diagnostics {
			fmt.Println(d.VUID)
		}
	}
	// Output:
	// VUID-StandaloneSpirv-None-10685
}

func ExampleConvertContext() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	result, err := spvkit.ConvertContext(ctx, []byte(kernel), spvkit.Options{To: spvkit.Binary})
	fmt.Println(len(result.Output) > 0, err)

	cancel() // as when the client has gone away
	_, err = spvkit.ConvertContext(ctx, []byte(kernel), spvkit.Options{To: spvkit.Binary})
	fmt.Println(errors.Is(err, context.Canceled))
	// Output:
	// true <nil>
	// true
}

// Command build-shader builds a fragment shader that samples a texture, and writes its binary for Vulkan 1.1 to standard output.
package main

import (
	"context"
	"log"
	"os"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/ir"
	"github.com/spvkit/spvkit/spirv"
)

func main() {
	m := ir.NewModule()
	float := m.FloatType(32)
	vec2, vec4 := m.VectorType(float, 2), m.VectorType(float, 4)
	texture := m.SampledImageType(m.ImageType(ir.Image{Component: float, Dim: spirv.Dim2D}))

	albedo := m.Variable("albedo", spirv.StorageClassUniformConstant, texture).Bind(0, 0)
	uv := m.Variable("uv", spirv.StorageClassInput, vec2).Decorate(spirv.DecorationLocation, 0)
	color := m.Variable("color", spirv.StorageClassOutput, vec4).Decorate(spirv.DecorationLocation, 0)

	shader := m.Function("main", m.VoidType())
	shader.EntryPoint(spirv.ExecutionModelFragment, "main")
	shader.Mode(spirv.ExecutionModeOriginUpperLeft)
	b := shader.Body()
	b.Store(color, b.Sample(b.Load(albedo), b.Load(uv)))

	result, err := spvkit.Emit(context.Background(), m, spvkit.Options{To: spvkit.Binary, TargetEnv: "vulkan1.1"})
	if err == nil {
		_, err = os.Stdout.Write(result.Output)
	}
	if err != nil {
		log.Fatal(err)
	}
}

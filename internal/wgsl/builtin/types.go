package builtin

import (
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

var numericTypeNames = [...]string{
	ir.Bool: "bool", "vec2<bool>", "vec3<bool>", "vec4<bool>",
	ir.U32: "u32", "vec2u", "vec3u", "vec4u",
	ir.S32: "i32", "vec2i", "vec3i", "vec4i",
	ir.F32: "f32", "vec2f", "vec3f", "vec4f",
	ir.F16: "f16", "vec2h", "vec3h", "vec4h",
}

// NumericTypeName spells a scalar or a vector that WGSL has, and returns "" for any other type.
func NumericTypeName(t ir.Type) string {
	if int(t) < len(numericTypeNames) {
		return numericTypeNames[t]
	}
	return ""
}

// typeName spells a number, a vector, a matrix or a texture.
func typeName(m *ir.Module, t ir.Type) string {
	switch info := m.Info(t); info.Kind {
	case ir.KindImage:
		return string(AppendTextureType(nil, m, t))
	case ir.KindMatrix:
		return "mat" + strconv.Itoa(int(info.Len)) + "x" + strings.TrimPrefix(NumericTypeName(info.Elem), "vec")
	}
	return NumericTypeName(t)
}

// ComparisonSampler returns the type sampler_comparison. It is the one type of KindSampler other than ir.Sampler.
func ComparisonSampler(m *ir.Module) ir.Type {
	return m.Intern(ir.TypeInfo{Kind: ir.KindSampler, Image: ir.ImageInfo{Depth: ir.IsDepth}})
}

// SizeAxes returns how many numbers textureDimensions gives.
func SizeAxes(image ir.ImageInfo) int {
	if image.Dim == spirv.Dim3D {
		return 3
	}
	return 2
}

// textureShape returns the part of a lowered texture's type that gives its dimension.
func textureShape(image ir.ImageInfo) string {
	switch {
	case image.Dim == spirv.Dim3D:
		return "3d"
	case image.Dim == spirv.DimCube && image.Arrayed:
		return "cube_array"
	case image.Dim == spirv.DimCube:
		return "cube"
	case image.Arrayed:
		return "2d_array"
	}
	return "2d"
}

// ViewDimension returns the GPUTextureViewDimension of a lowered texture.
func ViewDimension(image ir.ImageInfo) string {
	return strings.Replace(textureShape(image), "_", "-", 1)
}

// AppendTextureType spells a lowered image type in WGSL.
func AppendTextureType(dst []byte, m *ir.Module, t ir.Type) []byte {
	image := m.Info(t).Image
	dst = append(dst, "texture_"...)
	if image.Usage == ir.NoSampler {
		dst = append(append(dst, "storage_"...), textureShape(image)...)
		dst = append(append(dst, '<'), webgpu.FormatName(image.Format)...)
		return append(dst, [...]string{webgpu.ReadOnly: ", read>", webgpu.WriteOnly: ", write>", webgpu.ReadWrite: ", read_write>"}[image.Access]...)
	}
	if image.Depth == ir.IsDepth {
		dst = append(dst, "depth_"...)
	}
	if image.Multisampled {
		dst = append(dst, "multisampled_"...)
	}
	dst = append(dst, textureShape(image)...)
	if image.Depth == ir.IsDepth {
		return dst
	}
	return append(append(append(dst, '<'), NumericTypeName(m.Elem(t))...), '>')
}

package webgpu

import (
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// The values of ir.ImageInfo.Access in a storage texture.
const (
	ReadOnly  = uint32(spirv.AccessQualifierReadOnly) + 1
	WriteOnly = uint32(spirv.AccessQualifierWriteOnly) + 1
	ReadWrite = uint32(spirv.AccessQualifierReadWrite) + 1
)

// tier is what a device needs for one use of a texel format.
type tier uint8

const (
	never tier = iota
	core
	tier1
	tier2
	bgraStorage // for writing alone
)

func (t tier) features() Features {
	return [...]Features{tier1: TextureFormatsTier1, tier2: TextureFormatsTier2, bgraStorage: BGRA8UnormStorage}[t]
}

// A TexelFormat is a storage format as WebGPU has it (section "Texture Format Capabilities").
type TexelFormat struct {
	Name            string
	Scalar          ir.Type
	oneWay, twoWays tier // to read or to write it, and to do both
}

// BGRA8 is the format of most canvases, which SPIR-V cannot name.
const BGRA8 = spirv.ImageFormatR64i + 1

var texelFormats = [...]TexelFormat{
	spirv.ImageFormatRgba32f:      {"rgba32float", ir.F32, core, tier2},
	spirv.ImageFormatRgba16f:      {"rgba16float", ir.F32, core, tier2},
	spirv.ImageFormatR32f:         {"r32float", ir.F32, core, core},
	spirv.ImageFormatRgba8:        {"rgba8unorm", ir.F32, core, tier2},
	spirv.ImageFormatRgba8Snorm:   {"rgba8snorm", ir.F32, core, never},
	spirv.ImageFormatRg32f:        {"rg32float", ir.F32, core, never},
	spirv.ImageFormatRg16f:        {"rg16float", ir.F32, tier1, never},
	spirv.ImageFormatR11fG11fB10f: {"rg11b10ufloat", ir.F32, tier1, never},
	spirv.ImageFormatR16f:         {"r16float", ir.F32, tier1, tier2},
	spirv.ImageFormatRgba16:       {"rgba16unorm", ir.F32, tier1, never},
	spirv.ImageFormatRgb10A2:      {"rgb10a2unorm", ir.F32, tier1, never},
	spirv.ImageFormatRg16:         {"rg16unorm", ir.F32, tier1, never},
	spirv.ImageFormatRg8:          {"rg8unorm", ir.F32, tier1, never},
	spirv.ImageFormatR16:          {"r16unorm", ir.F32, tier1, never},
	spirv.ImageFormatR8:           {"r8unorm", ir.F32, tier1, tier2},
	spirv.ImageFormatRgba16Snorm:  {"rgba16snorm", ir.F32, tier1, never},
	spirv.ImageFormatRg16Snorm:    {"rg16snorm", ir.F32, tier1, never},
	spirv.ImageFormatRg8Snorm:     {"rg8snorm", ir.F32, tier1, never},
	spirv.ImageFormatR16Snorm:     {"r16snorm", ir.F32, tier1, never},
	spirv.ImageFormatR8Snorm:      {"r8snorm", ir.F32, tier1, never},
	spirv.ImageFormatRgba32i:      {"rgba32sint", ir.S32, core, tier2},
	spirv.ImageFormatRgba16i:      {"rgba16sint", ir.S32, core, tier2},
	spirv.ImageFormatRgba8i:       {"rgba8sint", ir.S32, core, tier2},
	spirv.ImageFormatR32i:         {"r32sint", ir.S32, core, core},
	spirv.ImageFormatRg32i:        {"rg32sint", ir.S32, core, never},
	spirv.ImageFormatRg16i:        {"rg16sint", ir.S32, tier1, never},
	spirv.ImageFormatRg8i:         {"rg8sint", ir.S32, tier1, never},
	spirv.ImageFormatR16i:         {"r16sint", ir.S32, tier1, tier2},
	spirv.ImageFormatR8i:          {"r8sint", ir.S32, tier1, tier2},
	spirv.ImageFormatRgba32ui:     {"rgba32uint", ir.U32, core, tier2},
	spirv.ImageFormatRgba16ui:     {"rgba16uint", ir.U32, core, tier2},
	spirv.ImageFormatRgba8ui:      {"rgba8uint", ir.U32, core, tier2},
	spirv.ImageFormatR32ui:        {"r32uint", ir.U32, core, core},
	spirv.ImageFormatRgb10a2ui:    {"rgb10a2uint", ir.U32, tier1, never},
	spirv.ImageFormatRg32ui:       {"rg32uint", ir.U32, core, never},
	spirv.ImageFormatRg16ui:       {"rg16uint", ir.U32, tier1, never},
	spirv.ImageFormatRg8ui:        {"rg8uint", ir.U32, tier1, never},
	spirv.ImageFormatR16ui:        {"r16uint", ir.U32, tier1, tier2},
	spirv.ImageFormatR8ui:         {"r8uint", ir.U32, tier1, tier2},
	BGRA8:                         {"bgra8unorm", ir.F32, bgraStorage, never},
}

// FormatOf returns WebGPU's counterpart of a format, which has no name if there is none.
func FormatOf(format spirv.ImageFormat) TexelFormat {
	if uint64(format) >= uint64(len(texelFormats)) {
		return TexelFormat{}
	}
	return texelFormats[format]
}

// FormatName returns WebGPU's name for a storage format, or "" if it has no such format.
func FormatName(format spirv.ImageFormat) string { return FormatOf(format).Name }

// FormatNamed returns the storage format that has a name in WebGPU or, in any case, in SPIR-V.
func FormatNamed(name string) (spirv.ImageFormat, bool) {
	for i, known := range texelFormats {
		if format := spirv.ImageFormat(i); known.Name != "" && (known.Name == name || strings.EqualFold(format.String(), name)) {
			return format, true
		}
	}
	return spirv.ImageFormatUnknown, false
}

// Needs returns the features that a device must have for some access to the format, and whether any has it.
func (f TexelFormat) Needs(access uint32) (Features, bool) {
	needs := f.oneWay
	if access == ReadWrite {
		needs = f.twoWays
	}
	return needs.features() | f.oneWay.features(), needs != never && (needs != bgraStorage || access == WriteOnly)
}

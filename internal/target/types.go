package target

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// A typeUse is a type in a storage class: narrow numbers need less if they are only stored.
type typeUse struct {
	typ     ir.Type
	storage spirv.StorageClass
}

// nowhere is the storage class of a value.
const nowhere = ^spirv.StorageClass(0)

// addType adds the needs of the types inside t, and then its own.
func (c *collector) addType(t ir.Type, storage spirv.StorageClass) {
	if t == 0 || t == ir.U32 || t == ir.F32 || c.seen[typeUse{t, storage}] {
		return
	}
	c.seen[typeUse{t, storage}] = true
	m, info := c.m, c.m.Info(t)
	first := len(c.needs)
	switch info.Kind {
	case ir.KindInt, ir.KindFloat:
		c.number(info, storage)
	case ir.KindPointer:
		c.addType(info.Elem, info.Storage)
		c.enum(spirv.KindStorageClass, uint32(info.Storage))
	case ir.KindImage:
		c.image(info.Image)
		c.addType(info.Elem, storage)
	case ir.KindStruct:
		c.structure(m.Struct(t), storage)
	case ir.KindFunction:
		for _, part := range signature(m, t) {
			c.addType(part, nowhere)
		}
	default:
		c.addType(info.Elem, storage)
		c.container(info)
	}
	for i := len(c.needs) - 1; i >= first && c.needs[i].typ == 0; i-- {
		c.needs[i].typ = t
	}
}

func signature(m *ir.Module, t ir.Type) []ir.Type {
	inputs, results := m.Signature(t)
	return append(inputs, results...)
}

func (c *collector) structure(s *ir.Struct, storage spirv.StorageClass) {
	for _, member := range s.Members {
		c.addType(member.Type, storage)
		if !c.asMLIR {
			c.decorations(member.Decorations)
		}
	}
	if !c.asMLIR {
		c.decorations(s.Decorations)
	}
}

func (c *collector) container(info *ir.TypeInfo) {
	switch {
	case info.Kind == ir.KindVector && (info.Len == 8 || info.Len == 16):
		c.capability(spirv.CapabilityVector16)
	case info.Kind == ir.KindVector && info.Len > 4:
		c.needs = append(c.needs, extended(spirv.CapabilityLongVectorEXT, "SPV_EXT_long_vector"))
	case info.Kind == ir.KindMatrix:
		c.capability(spirv.CapabilityMatrix)
	case info.Kind == ir.KindRuntimeArray:
		c.capability(spirv.CapabilityShader)
	case info.Op == spirv.OpTypeCooperativeMatrixKHR:
		c.needs = append(c.needs, extended(spirv.CapabilityCooperativeMatrixKHR, "SPV_KHR_cooperative_matrix"))
	case info.Op == spirv.OpTypeTensorARM:
		c.needs = append(c.needs, extended(spirv.CapabilityTensorsARM, "SPV_ARM_tensors"))
	case info.Kind == ir.KindOther:
		c.needs = append(c.needs, need{Availability: info.Op.Info().Availability})
	}
}

func (c *collector) image(image ir.ImageInfo) {
	c.enum(spirv.KindDim, uint32(image.Dim))
	c.enum(spirv.KindImageFormat, uint32(image.Format))
	storage := image.Usage == ir.NoSampler && image.Dim != spirv.DimSubpassData
	add := func(applies bool, capability spirv.Capability) {
		if applies && !c.asMLIR {
			c.capability(capability)
		}
	}
	add(storage && image.Dim == spirv.Dim1D, spirv.CapabilityImage1D)
	add(storage && image.Dim == spirv.DimRect, spirv.CapabilityImageRect)
	add(storage && image.Dim == spirv.DimBuffer, spirv.CapabilityImageBuffer)
	add(storage && image.Multisampled, spirv.CapabilityStorageImageMultisample)
	add(storage && image.Multisampled && image.Arrayed, spirv.CapabilityImageMSArray)
	add(storage && image.Dim == spirv.DimCube && image.Arrayed, spirv.CapabilityImageCubeArray)
	add(image.Dim == spirv.DimCube && image.Arrayed, spirv.CapabilitySampledCubeArray)
}

// storageCapabilities lets numbers of 8 and of 16 bits be kept in a storage class.
var storageCapabilities = [...]struct {
	storage    spirv.StorageClass
	width      uint32
	capability spirv.Capability
}{
	{spirv.StorageClassStorageBuffer, 8, spirv.CapabilityStorageBuffer8BitAccess},
	{spirv.StorageClassStorageBuffer, 16, spirv.CapabilityStorageBuffer16BitAccess},
	{spirv.StorageClassUniform, 8, spirv.CapabilityUniformAndStorageBuffer8BitAccess},
	{spirv.StorageClassUniform, 16, spirv.CapabilityUniformAndStorageBuffer16BitAccess},
	{spirv.StorageClassPushConstant, 8, spirv.CapabilityStoragePushConstant8},
	{spirv.StorageClassPushConstant, 16, spirv.CapabilityStoragePushConstant16},
	{spirv.StorageClassInput, 16, spirv.CapabilityStorageInputOutput16},
	{spirv.StorageClassOutput, 16, spirv.CapabilityStorageInputOutput16},
}

// computesWith reports whether the module declares the capability to compute with a narrow number, which lets it store
// one too.
func (c *collector) computesWith(info *ir.TypeInfo) bool {
	full := spirv.CapabilityInt8
	switch {
	case info.Kind == ir.KindFloat:
		full = spirv.CapabilityFloat16
	case info.Width == 16:
		full = spirv.CapabilityInt16
	}
	return slices.Contains(c.declared, full)
}

func (c *collector) number(info *ir.TypeInfo, storage spirv.StorageClass) {
	stored := need{}
	for _, s := range storageCapabilities {
		if s.storage == storage && s.width == info.Width {
			stored.Availability = capabilityInfo(s.capability)
			stored.Capabilities = []spirv.Capability{s.capability}
		}
	}
	isInt := info.Kind == ir.KindInt
	switch {
	case c.asMLIR:
		stored.Version = 0
	case c.computesWith(info):
		stored = need{}
	}
	switch {
	case info.Encoding == ir.BFloat:
		n := extended(spirv.CapabilityBFloat16TypeKHR, "SPV_KHR_bfloat16")
		if c.asMLIR && stored.Capabilities != nil {
			n.Capabilities = nil
		}
		c.needs = append(c.needs, n, stored)
	case info.Encoding != ir.IEEE:
		c.needs = append(c.needs, extended(spirv.CapabilityFloat8EXT, "SPV_EXT_float8"), stored)
	case stored.Capabilities != nil:
		c.needs = append(c.needs, stored)
	case info.Width == 8:
		c.capability(spirv.CapabilityInt8)
	case info.Width == 16 && isInt:
		c.capability(spirv.CapabilityInt16)
	case info.Width == 16:
		c.capability(spirv.CapabilityFloat16)
	case info.Width == 64 && isInt:
		c.capability(spirv.CapabilityInt64)
	case info.Width == 64:
		c.capability(spirv.CapabilityFloat64)
	}
}

package target

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// The needs of instructions that the specification states only in prose.

func (c *collector) version(v spirv.Version) {
	c.needs = append(c.needs, need{Availability: spirv.Availability{Version: v}})
}

// entryInterface adds the need of an entry point that lists more than its inputs and outputs.
func (c *collector) entryInterface(op ir.Op) {
	if c.m.Code(op) != spirv.OpEntryPoint {
		return
	}
	for _, v := range c.m.Args(op)[1:] {
		if s := c.m.Storage(v); s != spirv.StorageClassInput && s != spirv.StorageClassOutput {
			c.version(spirv.Version1_4)
			return
		}
	}
}

// variablePointer adds the need of an op that treats a logical pointer as a value (section 2.16.1).
func (c *collector) variablePointer(op ir.Op) {
	switch code := c.m.Code(op); code {
	case spirv.OpSelect, spirv.OpPtrEqual, spirv.OpPtrNotEqual, spirv.OpPtrDiff, spirv.OpFunctionCall, spirv.OpReturnValue,
		spirv.OpBranch, spirv.OpBranchConditional, spirv.OpSwitch:
		for _, v := range c.m.Operands(op) {
			switch storage := c.m.Storage(v); {
			case c.model == spirv.MemoryModelOpenCL:
			case storage == spirv.StorageClassStorageBuffer:
				c.capability(spirv.CapabilityVariablePointersStorageBuffer)
			case storage == spirv.StorageClassWorkgroup && code != spirv.OpFunctionCall:
				c.capability(spirv.CapabilityVariablePointers)
			}
		}
	}
}

// byOperandTypes adds what an instruction needs only for some types, which the grammar cannot say.
func (c *collector) byOperandTypes(op ir.Op, code spirv.Op) {
	m := c.m
	first := m.Type(m.Arg(op, 0))
	switch image := m.Info(m.ImageType(first)).Image; {
	case code >= spirv.OpSDot && code <= spirv.OpSUDotAccSat:
		c.dotProductInput(first)
	case code == spirv.OpDot && m.Info(m.Type(op)).Encoding == ir.BFloat:
		c.needs = append(c.needs, extended(spirv.CapabilityBFloat16DotProductKHR, "SPV_KHR_bfloat16"))
	case code == spirv.OpSelect && first == ir.Bool && m.NumParts(m.Type(op)) > 0:
		c.version(spirv.Version1_4)
	case c.asMLIR:
	case code == spirv.OpAtomicFAddEXT && m.Type(op) == ir.F32:
		c.capability(spirv.CapabilityAtomicFloat32AddEXT)
	case code == spirv.OpAtomicFAddEXT && m.Info(m.Type(op)).Width == 64:
		c.capability(spirv.CapabilityAtomicFloat64AddEXT)
	case code.Info().Class == spirv.ClassAtomic && m.Kind(m.Elem(first)) == ir.KindInt && m.Info(m.Elem(first)).Width == 64:
		c.capability(spirv.CapabilityInt64Atomics)
	case image.Format != spirv.ImageFormatUnknown || image.Dim == spirv.DimSubpassData || c.model == spirv.MemoryModelOpenCL:
	case ir.TraitsOf(code).Has(ir.StorageRead):
		c.capability(spirv.CapabilityStorageImageReadWithoutFormat)
	case ir.TraitsOf(code).Has(ir.StorageWrite):
		c.capability(spirv.CapabilityStorageImageWriteWithoutFormat)
	}
}

func (c *collector) dotProductInput(t ir.Type) {
	switch info := c.m.Info(t); {
	case info.Kind == ir.KindInt:
		c.capability(spirv.CapabilityDotProductInput4x8BitPacked)
	case info.Len == 4 && c.m.Info(info.Elem).Width == 8:
		c.capability(spirv.CapabilityDotProductInput4x8Bit)
	default:
		c.capability(spirv.CapabilityDotProductInputAll)
	}
}

// extended returns the need for a capability that only an extension has.
func extended(capability spirv.Capability, extension string) need {
	return need{Availability: spirv.Availability{Version: spirv.VersionNone, Capabilities: []spirv.Capability{capability}, Extensions: []string{extension}}}
}

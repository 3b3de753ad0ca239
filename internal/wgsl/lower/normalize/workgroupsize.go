package normalize

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// findWorkgroupSize fills the size of a compute entry point from its execution
// mode, or from a constant with the built-in WorkgroupSize, which wins over that.
func findWorkgroupSize(u *unit.Unit, entry *unit.Entry) {
	m := u.M
	if entry.Stage != webgpu.Compute {
		return
	}
	constant := u.SizeConstant
	for axis := range entry.WorkgroupSize {
		size := &entry.WorkgroupSize[axis]
		for _, op := range entry.Modes {
			switch spirv.ExecutionMode(m.Lit(op, 0)) {
			case spirv.ExecutionModeLocalSize:
				*size = m.ConstU32(m.Lit(op, 1+axis))
			case spirv.ExecutionModeLocalSizeId:
				*size = m.Arg(op, 1+axis)
			}
		}
		if constant != 0 {
			*size = sizeAlong(m, constant, axis)
		}
	}
}

// sizeConstant returns the constant that is the built-in WorkgroupSize, or zero.
func sizeConstant(m *ir.Module) (constant ir.Value) {
	for _, code := range m.Codes() {
		if code == spirv.OpConstant || !ir.TraitsOf(code).Has(ir.Constant|ir.SpecConstant) {
			continue
		}
		for v := range m.Each(code) {
			if builtIn, ok := m.Decorations(v).BuiltIn(); ok && builtIn == spirv.BuiltInWorkgroupSize {
				constant = v
			}
		}
	}
	return constant
}

func sizeAlong(m *ir.Module, constant ir.Value, axis int) ir.Value {
	if part := m.ConstantPart(constant, axis); part != 0 {
		return part
	}
	extract := uint32(spirv.OpCompositeExtract.Info().Code)
	return m.After(constant).OpLits(spirv.OpSpecConstantOp, m.Elem(m.Type(constant)), []ir.Value{constant}, extract, uint32(axis))
}

// settleWorkgroupSize refuses a size that WGSL would reject.
func settleWorkgroupSize(u *unit.Unit, entry *unit.Entry) {
	m := u.M
	if entry.Stage != webgpu.Compute {
		return
	}
	const most = 1 << 30 // far above any device, and within WGSL's 32 bits
	total := uint64(1)
	for _, size := range entry.WorkgroupSize {
		n, known := m.ScalarBits(size)
		if m.Code(size) == spirv.OpSpecConstant {
			n, known = 1, true
		}
		if total *= min(n, most+1); !known || total == 0 || total > most {
			u.Refuse(entry.Op, "the compute shader %q has no usable workgroup size; give it a LocalSize of at least 1 in each dimension", entry.Name)
			return
		}
	}
}

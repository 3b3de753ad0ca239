package normalize

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// SplitStages gives the compute shaders their own copy of each function that has a barrier, an
// atomic or a derivative, or leads to one, and that another stage reaches too. Those are lowered by the stage.
//
//	fn sync() { barrier }  @compute fn c() { sync() }  @fragment fn f() { sync() }
//	fn sync() { barrier }  fn sync_1() { barrier }  @compute fn c() { sync_1() }  ...
func SplitStages(u *unit.Unit) unit.Preserved {
	m := u.M
	if len(u.Entries) == 1 {
		return unit.PreservedReachability
	}
	copies := map[ir.Op]ir.Op{}
	for _, function := range u.Functions {
		stages, depends := u.Stages(function), false
		if stages&webgpu.Compute == 0 {
			continue
		}
		if stages != webgpu.Compute {
			for op := range m.Walk(function) {
				code := m.Code(op)
				depends = depends || code.Info().Class == spirv.ClassBarrier || ir.IsAtomic(code) || ir.TraitsOf(code).Has(ir.Derivative) ||
					code == spirv.OpFunctionCall && copies[m.Arg(op, 0)] != 0
			}
			if !depends {
				continue
			}
			copier := m.NewCopier()
			copies[function] = copier.Op(function)
			copier.Finish()
			m.After(function).Insert(copies[function])
			function = copies[function]
		}
		for op := range m.Walk(function) {
			if copied := copies[m.Arg(op, 0)]; m.Code(op) == spirv.OpFunctionCall && copied != 0 {
				m.SetArg(op, 0, copied)
			}
		}
	}
	for i := range u.Entries {
		if entry := &u.Entries[i]; entry.Stage == webgpu.Compute && copies[entry.Function] != 0 {
			entry.Function = copies[entry.Function]
		}
	}
	return unit.PreservedUnless(len(copies) > 0)
}

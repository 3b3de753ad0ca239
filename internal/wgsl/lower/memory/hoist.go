package memory

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// HoistPushConstants has a kernel load a scalar push constant once in each function whose loops use it. Kernels read
// their sizes in the innermost loops, which is free in Vulkan, but not from a uniform buffer.
//
//	loop { if i >= p.n { break } … }        let n = p.n;  loop { if i >= n { break } … }
func HoistPushConstants(u *unit.Unit) {
	m := u.M
	isPushed := func(global ir.Value) bool { return m.Storage(global) == spirv.StorageClassPushConstant }
	if u.Options.Immediates || !m.MayHave(spirv.OpLoop) || !slices.ContainsFunc(u.Globals, isPushed) ||
		slices.ContainsFunc(u.Entries, func(entry unit.Entry) bool { return entry.Stage != webgpu.Compute }) {
		return
	}
	type member struct {
		block ir.Value
		index uint64
	}
	var inLoop ir.Table[ir.Op, bool] // of constructs
	for _, function := range u.Functions {
		b, loaded := m.AtStart(m.FirstBlock(function), function), map[member]ir.Value{}
		for op := range m.Walk(function) {
			chain := m.Arg(op, 0)
			switch code := m.Code(op); {
			case code == spirv.OpLoop, code == spirv.OpSelection && inLoop.Get(m.Parent(op)):
				inLoop.Set(op, true)
			case code == spirv.OpLoad && inLoop.Get(m.Parent(op)) && isPushedScalar(m, chain):
				index, _ := m.ScalarBits(m.Arg(chain, 1))
				key := member{m.Arg(chain, 0), index}
				if loaded[key] == 0 {
					loaded[key] = b.Load(b.Access(key.block, m.Arg(chain, 1)))
					m.SetName(loaded[key], m.Members(m.Pointee(key.block))[index].Name)
				}
				m.Replace(op, loaded[key])
			}
		}
	}
}

// isPushedScalar reports whether a pointer is to a scalar member of the push constants.
func isPushedScalar(m *ir.Module, chain ir.Value) bool {
	block := m.Arg(chain, 0)
	return ir.IsAccessChain(m.Code(chain)) && m.NumArgs(chain) == 2 && m.Code(block) == spirv.OpGlobalVariable && m.Storage(block) == spirv.StorageClassPushConstant &&
		m.Members(m.Pointee(block)) != nil && !isComposite(m, m.Pointee(chain))
}

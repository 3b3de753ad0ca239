package normalize

import (
	"iter"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// drawParameters is the built-ins that WebGPU lacks, in the order of the words of their buffer.
var drawParameters = [...]spirv.BuiltIn{spirv.BuiltInBaseVertex, spirv.BuiltInBaseInstance, spirv.BuiltInDrawIndex}

// ReadDrawParameters has the shader read its base vertex, base instance and draw index from a uniform buffer that the host fills for each draw.
//
//	gl_BaseInstance    i32(draw_parameters.base_instance)
func ReadDrawParameters(u *unit.Unit) unit.Preserved {
	m := u.M
	var buffer ir.Value
	for pointer, builtIn := range inputBuiltIns(u, drawParameters[:]...) {
		for use := range m.Uses(pointer) {
			load, t := use.Op, m.Pointee(pointer)
			if m.Code(load) != spirv.OpLoad || t != ir.U32 && t != ir.S32 {
				continue
			}
			word := m.ConstU32(0)
			if !u.Options.ZeroDrawParameters {
				if buffer == 0 {
					buffer = declareDrawParameters(m, m.RootOf(pointer))
				}
				b := m.Before(load)
				word = b.Load(b.Access(buffer, m.ConstU32(uint32(slices.Index(drawParameters[:], builtIn)))))
			}
			m.Rewrite(load, spirv.OpBitcast, t, []ir.Value{word}, nil)
		}
	}
	return unit.PreservedUnless(buffer != 0)
}

func declareDrawParameters(m *ir.Module, cause ir.Op) ir.Value {
	block := ir.Struct{Name: "DrawParameters"}
	for i, name := range [len(drawParameters)]string{"base_vertex", "base_instance", "draw_index"} {
		block.Members = append(block.Members, ir.Member{Name: name, Type: ir.U32, Offset: uint32(4 * i), HasOffset: true})
	}
	t := m.NewStruct()
	m.SetStruct(t, block)
	buffer := m.Before(cause).Variable("draw_parameters", t, spirv.StorageClassUniform)
	unit.SetDrawParameters(m, buffer)
	return buffer
}

// inputBuiltIns yields the pointers to some built-in inputs: variables, and access chains to a member of a block.
func inputBuiltIns(u *unit.Unit, wanted ...spirv.BuiltIn) iter.Seq2[ir.Value, spirv.BuiltIn] {
	return func(yield func(ir.Value, spirv.BuiltIn) bool) {
		m := u.M
		for _, global := range u.Globals {
			if m.Storage(global) != spirv.StorageClassInput {
				continue
			}
			if builtIn, ok := m.Decorations(global).BuiltIn(); ok && slices.Contains(wanted, builtIn) && !yield(global, builtIn) {
				return
			}
			for i, member := range m.Members(m.Pointee(global)) {
				builtIn, ok := member.Decorations.BuiltIn()
				if !ok || !slices.Contains(wanted, builtIn) {
					continue
				}
				for use := range m.Uses(global) {
					if index, known := m.ScalarBits(m.Arg(use.Op, 1)); ir.IsAccessChain(m.Code(use.Op)) && known && index == uint64(i) && !yield(use.Op, builtIn) {
						return
					}
				}
			}
		}
	}
}

package uniformity

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// branchesAlike reports whether every branch of the module is decided by constants, by memory that nothing writes,
// and by local variables that get only such values, as the counters of loops do. All control flow is then uniform.
func branchesAlike(m *ir.Module) bool {
	s := sourceSearch{m: m}
	varies := func(branch ir.Op) bool { return !s.isUniform(m.Arg(branch, 0)) }
	return !m.Any(varies, spirv.OpBranchConditional, spirv.OpSwitch)
}

// A sourceSearch follows values back to where they come from. It is of no more use once it has met one that varies.
type sourceSearch struct {
	m        *ir.Module
	seen     ir.Table[ir.Value, bool]
	work     []ir.Value
	incoming map[ir.Block][]ir.Successor // made when first needed
}

func (s *sourceSearch) isUniform(v ir.Value) bool {
	for s.work = append(s.work[:0], v); len(s.work) > 0; {
		v, s.work = s.work[len(s.work)-1], s.work[:len(s.work)-1]
		if !s.seen.Get(v) && !s.addSources(v) {
			return false
		}
		s.seen.Set(v, true)
	}
	return true
}

// addSources reports whether v is uniform if all that it adds to the work is.
func (s *sourceSearch) addSources(v ir.Value) bool {
	m := s.m
	switch code := m.Code(v); {
	case m.Traits(v).Has(ir.Constant|ir.SpecConstant) || code == spirv.OpUndef:
		return true
	case code == spirv.OpGlobalVariable:
		return isReadOnlyGlobal(m, v)
	case code == spirv.OpResult:
		s.work = append(s.work, m.Arg(m.LastOp(m.LastBlock(m.Definer(v))), m.Index(v)))
	case code == spirv.OpArgument:
		if m.IsParameter(v) {
			return false
		}
		for _, edge := range s.edgesTo(m.BlockOf(v)) {
			s.work = append(s.work, m.Passed(edge)[m.Index(v)])
		}
	case code == spirv.OpVariable:
		for use := range m.Uses(v) {
			if m.Code(use.Op) == spirv.OpStore {
				s.work = append(s.work, m.Arg(use.Op, 1))
			} else if m.Code(use.Op) != spirv.OpLoad {
				return false
			}
		}
	case code != spirv.OpLoad && !m.Traits(v).Has(ir.Pure):
		return false
	}
	s.work = append(s.work, m.Args(v)...)
	return true
}

func (s *sourceSearch) edgesTo(b ir.Block) []ir.Successor {
	if s.incoming == nil {
		s.incoming = map[ir.Block][]ir.Successor{}
		for op := range s.m.All() {
			for _, edge := range s.m.Successors(op) {
				s.incoming[edge.Block] = append(s.incoming[edge.Block], edge)
			}
		}
	}
	return s.incoming[b]
}

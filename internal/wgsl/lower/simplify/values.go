package simplify

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// Values is the pass simplify-values. It undoes the taking apart and putting together of composites,
// and drops copies. It changes no number, and does not look through a value that the author has named.
//
//	vec4f(sum.x, sum.y, sum.z, 1)        vec4f(sum, 1)
//	vec3f(uv, layer).xy                  uv
//	vec2f(a.x * s, a.y * s)              a * s
//	v * transpose(m)                     m * v
//	a + -b                               a - b
//
// What is left without a use stays in the module, and is not written.
type Values struct {
	m *ir.Module
	// keepsNames says that a named value is opaque.
	keepsNames bool

	ops     []ir.Op
	isToDo  []bool     // by op
	sources []ir.Value // by copy: the value that replaces it
	uses    []uint8    // by value, once they are counted
	parts   []ir.Value
}

// Run runs the pass.
func (s *Values) Run(u *unit.Unit) {
	m := u.M
	s.m, s.keepsNames = m, !u.Options.Minify
	s.uses = s.uses[:0]
	dropSlangNames(m)
	for op := range m.Each(spirv.OpCopyObject) {
		if m.IsNamed(op) {
			s.handOnName(op)
		}
	}
	s.ops, s.isToDo = s.ops[:0], ir.Zeroed(s.isToDo, m.NumOps())
	for _, code := range simplified {
		for op := range m.Each(code) {
			// Most shuffles pick from what is loaded or computed, and those of an override's expression are in no block.
			if (code != spirv.OpVectorShuffle || s.mayChange(op)) && m.BlockOf(op) != 0 {
				s.ops, s.isToDo[op] = append(s.ops, op), true
			}
		}
	}
	for _, op := range s.ops {
		if s.isToDo[op] {
			s.simplify(op, 0)
		}
	}
	s.dropCopies()
	subtractNegations(m)
}

// dropSlangNames takes away the name that Slang's library gives the result of every texture function.
func dropSlangNames(m *ir.Module) {
	const slang = 40 // in Khronos's registry of generators
	if m.Header(m.Root).Generator>>16 != slang {
		return
	}
	for call := range m.Each(spirv.OpWGSLCall) {
		if m.Name(call) == "sampled" {
			m.SetName(call, "")
		}
	}
}

// subtractNegations turns a + -b into a - b, which IEEE 754 defines as that very sum.
func subtractNegations(m *ir.Module) {
	if !m.MayHave(spirv.OpFNegate) {
		return
	}
	for sum := range m.Each(spirv.OpFAdd) {
		if b := m.Arg(sum, 1); m.Code(b) == spirv.OpFNegate && !m.IsNamed(b) && m.BlockOf(sum) != 0 {
			m.SetCode(sum, spirv.OpFSub)
			m.SetArg(sum, 1, m.Arg(b, 0))
		}
	}
}

// mayChange reports whether an operand of a shuffle is a constructor, or may become one.
func (s *Values) mayChange(shuffle ir.Op) bool {
	for _, v := range s.m.Args(shuffle) {
		if code := s.m.Code(v); s.isToDo[v] || mayBeBuilt[code] || code == spirv.OpCopyObject {
			return true
		}
	}
	return false
}

func (s *Values) dropCopies() {
	m := s.m
	if !m.MayHave(spirv.OpCopyObject) {
		return
	}
	s.sources = ir.Zeroed(s.sources, m.NumOps())
	s.ops = s.ops[:0]
	for op := range m.Each(spirv.OpCopyObject) {
		if v := s.followCopies(op); v != op && m.BlockOf(op) != 0 {
			s.sources[op], s.ops = v, append(s.ops, op)
		}
	}
	m.ReplaceOperands(s.sources)
	for _, op := range s.ops {
		m.Erase(op)
	}
}

// sourceOf returns what v is a copy of, or else v.
func (s *Values) sourceOf(v ir.Value) ir.Value {
	if s.m.Code(v) == spirv.OpCopyObject {
		return s.followCopies(v)
	}
	return v
}

func (s *Values) followCopies(v ir.Value) ir.Value {
	for m := s.m; s.isCopy(v); v = m.Arg(v, 0) {
		// A long chain is not followed again, and a cycle, which a block that is never reached may have, shrinks to one op.
		if next := m.Arg(v, 0); s.isCopy(next) {
			m.SetArg(v, 0, m.Arg(next, 0))
		}
	}
	return v
}

func (s *Values) isCopy(v ir.Value) bool {
	n := s.m.Node(v)
	return n.Code() == spirv.OpCopyObject && n.First() != v && s.m.Type(n.First()) == n.Type()
}

// simplified has the instructions that have rules.
var simplified = [...]spirv.Op{
	spirv.OpCompositeExtract, spirv.OpCompositeInsert, spirv.OpCompositeConstruct, spirv.OpVectorShuffle,
	spirv.OpTranspose, spirv.OpVectorTimesMatrix, spirv.OpMatrixTimesVector, spirv.OpMatrixTimesMatrix,
}

// maxDepth bounds each recursion through an expression.
const maxDepth = 32

// simplify applies the rules to op, after those of its operands that are still to do.
func (s *Values) simplify(op ir.Op, depth int) {
	m := s.m
	s.isToDo[op] = false
	for i, v := range m.Args(op) {
		source := s.sourceOf(v)
		if int(source) < len(s.isToDo) && s.isToDo[source] && depth < maxDepth {
			s.simplify(source, depth+1)
			source = s.sourceOf(source)
		}
		if source != v {
			m.SetArg(op, i, source)
		}
	}
	switch first := m.Arg(op, 0); m.Code(op) {
	case spirv.OpCompositeExtract:
		s.extract(op)
	case spirv.OpCompositeInsert:
		s.insert(op)
	case spirv.OpCompositeConstruct:
		s.construct(op)
	case spirv.OpVectorShuffle:
		if second := m.Arg(op, 1); s.isBuilt(first) || second != first && s.isBuilt(second) {
			s.shuffle(op)
		}
	case spirv.OpTranspose:
		if s.is(first, spirv.OpTranspose) {
			s.become(op, m.Arg(first, 0))
		}
	default:
		s.product(op)
	}
}

// is reports whether v is made by an instruction, and may be looked through.
func (s *Values) is(v ir.Value, code spirv.Op) bool {
	return s.m.Code(v) == code && (!s.keepsNames || !s.m.IsNamed(v))
}

// become makes op a copy of a value.
func (s *Values) become(op ir.Op, v ir.Value) {
	if s.m.MakeCopy(op, v); s.m.IsNamed(op) {
		s.handOnName(op)
	}
}

// handOnName gives the name of a copy to what it copies, if that is computed beside it and has none.
func (s *Values) handOnName(op ir.Op) {
	if m, v := s.m, s.followCopies(op); !m.IsNamed(v) && (m.Traits(v).Has(ir.Pure) || m.Code(v) == spirv.OpWGSLCall) && m.BlockOf(v) == m.BlockOf(op) {
		m.SetName(v, m.Name(op))
	}
}

func (s *Values) extract(op ir.Op) {
	m := s.m
	v, path := m.Arg(op, 0), m.Lits(op)
	if s.is(v, spirv.OpCopyLogical) && m.Type(op) < ir.FirstDeclared { // the part has one type in both
		v = s.sourceOf(m.Arg(v, 0))
	}
	for len(path) > 0 {
		var part ir.Value
		switch isVector := m.Kind(m.Type(v)) == ir.KindVector; {
		case m.Code(v) == spirv.OpConstantNull, m.Code(v) == spirv.OpConstantComposite:
			part = m.ConstantPart(v, int(path[0]))
		case !s.is(v, spirv.OpCompositeConstruct):
		case !isVector:
			part = m.Arg(v, int(path[0]))
		default:
			s.rebuild(op, []lane{s.laneOf(v, path[0])})
			return
		}
		if part == 0 {
			break
		}
		v, path = part, path[1:]
	}
	switch {
	case len(path) == 0:
		s.become(op, v)
	case v != m.Arg(op, 0):
		m.Rewrite(op, spirv.OpCompositeExtract, m.Type(op), []ir.Value{v}, path)
	case m.Code(m.Next(op)) == spirv.OpStore && ir.IsAccessChain(m.Code(m.Prev(op))):
		s.joinLaneStores(op)
	}
}

func (s *Values) construct(op ir.Op) {
	m, t := s.m, s.m.Type(op)
	if m.Kind(t) == ir.KindVector {
		s.vectorize(op)
		s.regroup(op)
		return
	}
	switch whole := s.wholeOf(m.Args(op)); {
	case m.Type(whole) == t:
		s.become(op, whole)
	case m.Kind(t) == ir.KindArray && m.Kind(m.Type(whole)) == ir.KindArray: // of another stride, as DXC copies one from a buffer
		m.Rewrite(op, spirv.OpCopyLogical, t, []ir.Value{whole}, nil)
	case m.Kind(t) == ir.KindMatrix:
		s.findTranspose(op)
	}
}

// wholeOf returns the value whose parts, all of them and in order, some values are; or zero.
func (s *Values) wholeOf(parts []ir.Value) (whole ir.Value) {
	m := s.m
	for i, part := range parts {
		if i == 0 {
			whole = m.Arg(part, 0)
		}
		if !s.is(part, spirv.OpCompositeExtract) || m.Arg(part, 0) != whole || m.NumParts(m.Type(whole)) != len(parts) || !slices.Equal(m.Lits(part), []uint32{uint32(i)}) {
			return 0
		}
	}
	return whole
}

// product takes transposes out of a product, which HLSL's compilers have because they swap rows and columns.
// Each number of the result is the sum of the same products either way.
func (s *Values) product(op ir.Op) {
	m := s.m
	t, left, right := m.Type(op), m.Arg(op, 0), m.Arg(op, 1)
	switch code := m.Code(op); {
	case code == spirv.OpVectorTimesMatrix && s.is(right, spirv.OpTranspose):
		m.Rewrite(op, spirv.OpMatrixTimesVector, t, []ir.Value{m.Arg(right, 0), left}, nil)
	case code == spirv.OpMatrixTimesVector && s.is(left, spirv.OpTranspose):
		m.Rewrite(op, spirv.OpVectorTimesMatrix, t, []ir.Value{right, m.Arg(left, 0)}, nil)
	case code == spirv.OpMatrixTimesMatrix && s.is(left, spirv.OpTranspose) && s.is(right, spirv.OpTranspose):
		swapped := m.Before(op).Op(code, s.transposed(t), m.Arg(right, 0), m.Arg(left, 0))
		m.Rewrite(op, spirv.OpTranspose, t, []ir.Value{swapped}, nil)
	}
}

func (s *Values) transposed(matrix ir.Type) ir.Type {
	m := s.m
	return m.Matrix(m.Vector(m.Scalar(matrix), m.NumParts(matrix)), m.Lanes(m.Elem(matrix)))
}

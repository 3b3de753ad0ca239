package simplify

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// Values is the pass simplify-values. It undoes the taking apart and putting together of composites,
// and drops copies. It does no arithmetic, and does not look through a value that the author has named.
//
//	vec4f(sum.x, sum.y, sum.z, 1)        vec4f(sum, 1)
//	vec3f(uv, layer).xy                  uv
//	vec2f(a.x * s, a.y * s)              a * s
//	v * transpose(m)                     m * v
//
// What is left without a use stays in the module, and is not written.
type Values struct {
	m *ir.Module
	// keepsNames says that a named value is opaque.
	keepsNames bool

	same     ir.Table[ir.Value, ir.Value] // of an op that gives just what another value does
	replaced []uint8                      // by value: 1 if it is in same
	uses     []uint8                      // by value, once they are counted
	parts    []ir.Value
}

// Run runs the pass.
func (s *Values) Run(u *unit.Unit) {
	m := u.M
	s.m, s.keepsNames = m, !u.Options.Minify
	s.replaced, s.uses = ir.Zeroed(s.replaced, m.NumOps()), s.uses[:0]
	for _, function := range u.Functions {
		s.region(function)
	}
}

var simplified = ir.CodeSet{
	spirv.OpCopyObject: true, spirv.OpCompositeExtract: true, spirv.OpCompositeInsert: true, spirv.OpCompositeConstruct: true,
	spirv.OpVectorShuffle: true, spirv.OpTranspose: true, spirv.OpVectorTimesMatrix: true, spirv.OpMatrixTimesVector: true, spirv.OpMatrixTimesMatrix: true,
}

// region goes through the ops in an order in which a value comes before its users.
func (s *Values) region(region ir.Op) {
	m := s.m
	for b := range m.Blocks(region) {
		for op := m.FirstOp(b); op != 0; op = m.Next(op) {
			var stale bool
			if op, stale = m.NextOfOrUser(op, &simplified, s.replaced); op == 0 {
				break
			}
			if stale {
				s.replaceOperands(op)
			}
			if code := m.Code(op); ir.IsConstruct(code) {
				s.region(op)
			} else if simplified[code] {
				s.simplify(op, code)
			}
		}
	}
}

func (s *Values) replaceOperands(op ir.Op) {
	for use, v := range s.m.Operands(op) {
		if int(v) < len(s.replaced) && s.replaced[v] != 0 {
			s.m.SetUse(use, s.same.Get(v))
		}
	}
}

func (s *Values) simplify(op ir.Op, code spirv.Op) {
	m := s.m
	switch first := m.Arg(op, 0); code {
	case spirv.OpCopyObject:
		s.become(op, first)
	case spirv.OpCompositeExtract:
		s.extract(op)
	case spirv.OpCompositeInsert:
		s.insert(op)
	case spirv.OpCompositeConstruct:
		s.construct(op)
	case spirv.OpVectorShuffle:
		s.shuffle(op)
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

// become has the users of op take another value. It stays as a copy, for any user that the walk has passed.
func (s *Values) become(op ir.Op, v ir.Value) {
	m := s.m
	if m.Code(op) != spirv.OpCopyObject {
		m.Rewrite(op, spirv.OpCopyObject, m.Type(op), []ir.Value{v}, nil)
	}
	if m.IsNamed(op) && !m.IsNamed(v) && m.Traits(v).Has(ir.Pure) && m.BlockOf(v) == m.BlockOf(op) {
		m.SetName(v, m.Name(op))
	}
	if m.Type(v) == m.Type(op) {
		s.same.Set(op, v)
		s.replaced[op] = 1
	}
}

func (s *Values) extract(op ir.Op) {
	m := s.m
	v, path := m.Arg(op, 0), m.Lits(op)
	for len(path) > 0 {
		var part ir.Value
		switch isVector := m.Kind(m.Type(v)) == ir.KindVector; {
		case m.Code(v) == spirv.OpConstantNull, m.Code(v) == spirv.OpConstantComposite:
			part = m.ConstantPart(v, int(path[0]))
		case s.is(v, spirv.OpCopyLogical) && m.Type(op) < ir.FirstDeclared:
			v = m.Arg(v, 0) // the part has one type in both
			continue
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
	case m.Code(m.Next(op)) == spirv.OpStore:
		s.joinLaneStores(op)
	}
}

func (s *Values) construct(op ir.Op) {
	m := s.m
	if m.Kind(m.Type(op)) == ir.KindVector {
		s.vectorize(op)
		s.regroup(op)
	} else if whole := s.wholeOf(m.Type(op), m.Args(op)); whole != 0 {
		s.become(op, whole)
	} else if m.Kind(m.Type(op)) == ir.KindMatrix {
		s.findTranspose(op)
	}
}

// wholeOf returns the value of type t whose parts, in order, some values are, or zero.
func (s *Values) wholeOf(t ir.Type, parts []ir.Value) (whole ir.Value) {
	m := s.m
	for i, part := range parts {
		if i == 0 {
			whole = m.Arg(part, 0)
		}
		if !s.is(part, spirv.OpCompositeExtract) || m.Arg(part, 0) != whole || m.Type(whole) != t || !slices.Equal(m.Lits(part), []uint32{uint32(i)}) {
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

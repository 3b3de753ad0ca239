package quad

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/lower/lanes"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// ExchangeDerivatives lowers the derivatives of compute shaders. WebGPU does not say which invocations
// share a subgroup's quad, so the values go through workgroup memory:
//
//	dFdxFine(v)    quad_values[i] = v; barrier; d = quad_values[i | 1] - quad_values[i & ~1]; barrier
//
// Where only some quads come to one, repair-barriers has the workgroup run in lockstep.
func ExchangeDerivatives(u *unit.Unit) unit.Preserved {
	m := u.M
	if !slices.ContainsFunc(u.Entries, func(entry unit.Entry) bool { return entry.HasQuads(m) }) {
		return unit.PreservedReachability
	}
	var ops []ir.Op
	widest := 1
	for _, function := range u.Functions {
		for op := range m.Walk(function) {
			if u.Stages(function) == webgpu.Compute && m.Traits(op).Has(ir.Derivative) {
				ops, widest = append(ops, op), max(widest, m.Lanes(m.Type(op)))
			}
		}
	}
	if len(ops) == 0 {
		return unit.PreservedReachability
	}
	globals := m.AtStart(m.Body(), ops[0])
	e := exchange{u: u, m: m, index: globals.Variable("quad_index", ir.U32, spirv.StorageClassPrivate), width: globals.Variable("quad_width", ir.U32, spirv.StorageClassPrivate)}
	e.values = globals.Variable("quad_values", m.Array(m.Vector(ir.F32, widest), e.prepare(), 0), spirv.StorageClassWorkgroup)
	for _, op := range ops {
		e.lower(op)
	}
	return unit.PreservedNone
}

type exchange struct {
	u *unit.Unit
	m *ir.Module
	// The invocations lie in rows of a width, in the order of their index. Each has a place in values.
	index, width, values ir.Value

	last struct { // the derivative before, whose exchange serves the next if that is of the same value
		op, of ir.Value
		quad   quad
	}
}

// A quad is the values of four invocations, by row and column, and where among them this invocation is.
type quad struct {
	values          [2][2]ir.Value
	isRight, isDown ir.Value
}

// prepare has each entry point with quads set the index and the width. It returns how many invocations the largest has.
func (e *exchange) prepare() (most uint32) {
	m := e.m
	for i := range e.u.Entries {
		entry := &e.u.Entries[i]
		if !entry.HasQuads(m) {
			continue
		}
		x, y, z := uint32(e.u.DefaultOf(entry.WorkgroupSize[0])), uint32(e.u.DefaultOf(entry.WorkgroupSize[1])), uint32(e.u.DefaultOf(entry.WorkgroupSize[2]))
		width := uint32(2) // four in a line are two rows of two
		if most = max(most, x*y*z); entry.Mode(m, spirv.ExecutionModeDerivativeGroupQuadsKHR) != 0 {
			if width = x; x%2 != 0 || y%2 != 0 {
				e.u.Refuse(entry.Op, "a workgroup of %d by %d is no whole number of quads; make its width and its height even", x, y)
			}
		} else if x*y*z%4 != 0 {
			e.u.Refuse(entry.Op, "a workgroup of %d is no whole number of quads; make it a multiple of 4", x*y*z)
		}
		b := m.AtStart(m.FirstBlock(entry.Function), entry.Op)
		b.Store(e.index, unit.BuiltInParameter(m, entry.Function, spirv.BuiltInLocalInvocationIndex, "local_index"))
		b.Store(e.width, m.ConstU32(width))
	}
	return most
}

// share returns the value that v has in each invocation of the quad.
func (e *exchange) share(b lanes.Builder, v ir.Value) (q quad) {
	m, t := e.m, e.m.Elem(e.m.Pointee(e.values))
	count, one := m.Lanes(m.Type(v)), m.ConstU32(1)
	if v = b.Float32(v); count < m.Lanes(t) {
		v = b.Construct(t, v, m.Null(m.Vector(ir.F32, m.Lanes(t)-count)))
	}
	index, width := b.Load(e.index), b.Load(e.width)
	b.Store(b.Access(e.values, index), v)
	unit.Barrier(b.Builder, builtin.WorkgroupBarrier, false)

	column, row := b.Arithmetic(spirv.OpBitwiseAnd, index, one), b.Arithmetic(spirv.OpBitwiseAnd, b.Arithmetic(spirv.OpUDiv, index, width), one)
	top := b.Arithmetic(spirv.OpISub, b.Arithmetic(spirv.OpISub, index, column), b.Arithmetic(spirv.OpIMul, row, width))
	for y, left := range [...]ir.Value{top, b.Arithmetic(spirv.OpIAdd, top, width)} {
		for x, at := range [...]ir.Value{left, b.Arithmetic(spirv.OpIAdd, left, one)} {
			q.values[y][x] = b.First(b.Load(b.Access(e.values, at)), count)
		}
	}
	unit.Barrier(b.Builder, builtin.WorkgroupBarrier, false)
	q.isRight, q.isDown = b.Op(spirv.OpIEqual, ir.Bool, column, one), b.Op(spirv.OpIEqual, ir.Bool, row, one)
	return q
}

func (e *exchange) lower(op ir.Op) {
	m, code := e.m, e.m.Code(op)
	b := lanes.Builder{Builder: m.Before(op)}
	if m.Arg(op, 0) != e.last.of || m.BlockOf(op) != m.BlockOf(e.last.op) {
		e.last.quad = e.share(b, m.Arg(op, 0))
	}
	e.last.op, e.last.of = op, m.Arg(op, 0)

	// A fine derivative is taken in the invocation's own row or column, and any other in the first.
	q, isFine := &e.last.quad, code == spirv.OpDPdxFine || code == spirv.OpDPdyFine || code == spirv.OpFwidthFine
	slope := func(first, second, otherFirst, otherSecond, inOther ir.Value) ir.Value {
		d := b.Arithmetic(spirv.OpFSub, second, first)
		if !isFine {
			return d
		}
		return b.Op(spirv.OpSelect, m.Type(d), inOther, b.Arithmetic(spirv.OpFSub, otherSecond, otherFirst), d)
	}
	dx := slope(q.values[0][0], q.values[0][1], q.values[1][0], q.values[1][1], q.isDown)
	dy := slope(q.values[0][0], q.values[1][0], q.values[0][1], q.values[1][1], q.isRight)
	result := dx
	switch code {
	case spirv.OpDPdy, spirv.OpDPdyFine, spirv.OpDPdyCoarse:
		result = dy
	case spirv.OpFwidth, spirv.OpFwidthFine, spirv.OpFwidthCoarse:
		result = b.Arithmetic(spirv.OpFAdd, b.Arithmetic(spirv.OpGLFAbs, dx), b.Arithmetic(spirv.OpGLFAbs, dy))
	}
	m.Rewrite(op, spirv.OpCopyObject, m.Type(op), []ir.Value{b.Convert(result, m.Scalar(m.Type(op)))}, nil)
}

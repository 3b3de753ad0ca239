package width

import (
	"math"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// reductions has how each combines two 64-bit numbers, and the bits of the one that changes nothing.
var reductions = map[spirv.Op]struct {
	combine  spirv.Op
	identity uint64
}{
	spirv.OpGroupNonUniformIAdd: {spirv.OpIAdd, 0}, spirv.OpGroupNonUniformIMul: {spirv.OpIMul, 1},
	spirv.OpGroupNonUniformUMin: {spirv.OpGLUMin, math.MaxUint64}, spirv.OpGroupNonUniformUMax: {spirv.OpGLUMax, 0},
	spirv.OpGroupNonUniformSMin: {spirv.OpGLSMin, math.MaxInt64}, spirv.OpGroupNonUniformSMax: {spirv.OpGLSMax, 1 << 63},
	spirv.OpGroupNonUniformFAdd: {spirv.OpFAdd, 0}, spirv.OpGroupNonUniformFMul: {spirv.OpFMul, 0x3ff << 52},
	spirv.OpGroupNonUniformFMin: {spirv.OpGLFMin, 0x7ff << 52}, spirv.OpGroupNonUniformFMax: {spirv.OpGLFMax, 0xfff << 52},
}

// acrossLanes expands a subgroup operation on one 64-bit number, or with such a lane, unless it can be done on the two words.
func (e *expander) acrossLanes(in instruction) ir.Value {
	m := e.M
	if !isAcrossLanes(in.code) {
		return 0
	}
	subgroup, last := m.ConstU32(uint32(spirv.ScopeSubgroup)), len(in.args)-1
	switch reduction, reduces := reductions[in.code]; {
	case (last >= 2 || in.code == spirv.OpSubgroupReadInvocationKHR) && isWide(m, m.Type(in.args[last])):
		in.args = append(slices.Clone(in.args[:last]), e.count(in.args[last]))
		return e.emit(in)
	case in.code == spirv.OpGroupNonUniformAllEqual || in.code == spirv.OpSubgroupAllEqualKHR:
		v, equal := in.args[last], spirv.OpIEqual
		if m.Kind(m.Scalar(m.Type(v))) == ir.KindFloat {
			equal = spirv.OpFOrdEqual
		}
		same := e.is(equal, v, e.to(m.Type(v), spirv.OpGroupNonUniformBroadcastFirst, subgroup, v))
		if m.Type(same) != ir.Bool {
			same = e.Op(spirv.OpAll, ir.Bool, same)
		}
		return e.Op(spirv.OpGroupNonUniformAll, ir.Bool, subgroup, same)
	case !reduces || spirv.GroupOperation(in.lits[0]) > spirv.GroupOperationClusteredReduce:
		return 0
	default:
		return e.reduce(in, reduction.combine, m.Constant(in.t, reduction.identity))
	}
}

// reduce goes through the active lanes, and combines those that count. It tells them by their rank among the active ones.
func (e *expander) reduce(in instruction, combine spirv.Op, identity ir.Value) ir.Value {
	m, scope, v := e.M, in.args[0], in.args[1]
	key := e.OpLits(spirv.OpGroupNonUniformIAdd, ir.U32, []ir.Value{scope, m.ConstU32(1)}, uint32(spirv.GroupOperationExclusiveScan))
	counts := spirv.OpIEqual
	switch spirv.GroupOperation(in.lits[0]) {
	case spirv.GroupOperationReduce:
		key = m.ConstU32(0)
	case spirv.GroupOperationInclusiveScan:
		counts = spirv.OpULessThanEqual
	case spirv.GroupOperationExclusiveScan:
		counts = spirv.OpULessThan
	default:
		key = e.OpLits(spirv.OpGroupNonUniformUMin, ir.U32, []ir.Value{scope, key, in.args[2]}, in.lits...)
	}
	active := e.Op(spirv.OpGroupNonUniformBallot, m.Vector(ir.U32, 4), scope, m.ConstBool(true))
	sum := m.AtStart(m.FirstBlock(m.Function(e.current)), e.current).Variable("", in.t, spirv.StorageClassFunction)
	e.Store(sum, identity)
	lane, body := e.Repeat(e.Arithmetic(spirv.OpIAdd, e.Op(spirv.OpGroupNonUniformBallotFindMSB, ir.U32, scope, active), m.ConstU32(1)))
	loop := *e
	loop.Builder.Builder = body
	included := loop.Arithmetic(spirv.OpLogicalAnd, loop.Op(spirv.OpGroupNonUniformBallotBitExtract, ir.Bool, scope, active, lane),
		loop.is(counts, loop.Op(spirv.OpGroupNonUniformShuffle, ir.U32, scope, key, lane), key))
	before := loop.Load(sum)
	loop.Store(sum, loop.choose(included, loop.do(combine, before, loop.Op(spirv.OpGroupNonUniformShuffle, in.t, scope, v, lane)), before))
	return e.Load(sum)
}

func isAcrossLanes(code spirv.Op) bool {
	return code.Info().Class == spirv.ClassNonUniform || code.Info().Class == spirv.ClassGroup
}

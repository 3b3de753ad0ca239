package subgroup

import (
	"math"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
)

// reduction is one way to combine the values of a subgroup.
type reduction struct {
	scalar ir.Type // as what it reads integers, if that matters
	// whole is WGSL's function for all lanes, and inclusive and exclusive its scans, if it has them.
	whole, inclusive, exclusive builtin.Function
	helper                      builtin.Function // for any range of lanes
}

const firstReduction = spirv.OpGroupNonUniformIAdd

var (
	sum     = reduction{0, builtin.SubgroupAdd, builtin.SubgroupInclusiveAdd, builtin.SubgroupExclusiveAdd, builtin.ScanAdd}
	product = reduction{0, builtin.SubgroupMul, builtin.SubgroupInclusiveMul, builtin.SubgroupExclusiveMul, builtin.ScanMul}
	and     = reduction{whole: builtin.SubgroupAnd, helper: builtin.ScanAnd}
	or      = reduction{whole: builtin.SubgroupOr, helper: builtin.ScanOr}
	xor     = reduction{whole: builtin.SubgroupXor, helper: builtin.ScanXor}
)

var reductions = [...]reduction{
	spirv.OpGroupNonUniformIAdd - firstReduction:       sum,
	spirv.OpGroupNonUniformFAdd - firstReduction:       sum,
	spirv.OpGroupNonUniformIMul - firstReduction:       product,
	spirv.OpGroupNonUniformFMul - firstReduction:       product,
	spirv.OpGroupNonUniformSMin - firstReduction:       {scalar: ir.S32, whole: builtin.SubgroupMin, helper: builtin.ScanMin},
	spirv.OpGroupNonUniformUMin - firstReduction:       {scalar: ir.U32, whole: builtin.SubgroupMin, helper: builtin.ScanMin},
	spirv.OpGroupNonUniformFMin - firstReduction:       {whole: builtin.SubgroupMin, helper: builtin.ScanMin},
	spirv.OpGroupNonUniformSMax - firstReduction:       {scalar: ir.S32, whole: builtin.SubgroupMax, helper: builtin.ScanMax},
	spirv.OpGroupNonUniformUMax - firstReduction:       {scalar: ir.U32, whole: builtin.SubgroupMax, helper: builtin.ScanMax},
	spirv.OpGroupNonUniformFMax - firstReduction:       {whole: builtin.SubgroupMax, helper: builtin.ScanMax},
	spirv.OpGroupNonUniformBitwiseAnd - firstReduction: and,
	spirv.OpGroupNonUniformBitwiseOr - firstReduction:  or,
	spirv.OpGroupNonUniformBitwiseXor - firstReduction: xor,
	spirv.OpGroupNonUniformLogicalAnd - firstReduction: and,
	spirv.OpGroupNonUniformLogicalOr - firstReduction:  or,
	spirv.OpGroupNonUniformLogicalXor - firstReduction: xor,
}

// identity returns the bits of the value that combining with changes nothing, for the reductions whose scans WGSL lacks.
func (r reduction) identity(scalar *ir.TypeInfo) uint64 {
	sign := 1
	if r.whole == builtin.SubgroupMax {
		sign = -1
	}
	switch {
	case r.whole == builtin.SubgroupOr, r.whole == builtin.SubgroupXor, r.scalar == ir.U32 && sign < 0:
		return 0
	case scalar.Kind == ir.KindFloat:
		return analysis.FloatBits(math.Inf(sign), scalar.Width)
	case r.scalar == ir.S32 && sign < 0:
		return 1 << 31
	case r.scalar == ir.S32:
		return math.MaxInt32
	}
	return math.MaxUint32
}

func (l *lowering) reduce(code spirv.Op, v ir.Value, cluster []ir.Value) ir.Value {
	t, operation := l.m.Type(v), spirv.GroupOperation(l.m.Lit(l.op, 0))
	if int(code-firstReduction) >= len(reductions) || operation > spirv.GroupOperationClusteredReduce {
		l.u.Refuse(l.op, "WGSL has no subgroup operation like it; use a reduction, a scan or a shuffle")
		return 0
	}
	r := reductions[code-firstReduction]
	if r.scalar != 0 {
		v = l.withScalar(v, r.scalar)
	}
	switch hasScans := r.inclusive != builtin.None; {
	case operation == spirv.GroupOperationReduce:
		v = l.call(r.whole, l.m.Type(v), v)
	case operation == spirv.GroupOperationInclusiveScan && hasScans:
		v = l.call(r.inclusive, t, v)
	case operation == spirv.GroupOperationExclusiveScan && hasScans:
		v = l.call(r.exclusive, t, v)
	default:
		v = l.scan(r, v, operation, l.clusterSize(cluster))
	}
	return l.before().Bitcast(t, v)
}

// scan emulates the scans and clustered reductions that WGSL lacks.
func (l *lowering) scan(r reduction, v ir.Value, operation spirv.GroupOperation, cluster ir.Value) ir.Value {
	start, end := l.m.ConstU32(0), l.scanEnd(operation)
	if operation == spirv.GroupOperationClusteredReduce {
		start = l.inCluster(start, cluster)
		end = l.emit(spirv.OpIAdd, ir.U32, start, cluster)
	}
	// Only an exclusive scan can have no lane to combine, so only that needs the identity.
	t, empty := l.m.Type(v), v
	if operation == spirv.GroupOperationExclusiveScan {
		empty = l.m.Splat(t, r.identity(l.m.Info(l.m.Scalar(t))))
	}
	return l.call(r.helper, t, v, empty, start, end, l.clusterSize(nil))
}

// scanEnd returns the first lane that an operation leaves out.
func (l *lowering) scanEnd(operation spirv.GroupOperation) ir.Value {
	switch operation {
	case spirv.GroupOperationInclusiveScan:
		return l.emit(spirv.OpIAdd, ir.U32, l.lane(), l.m.ConstU32(1))
	case spirv.GroupOperationExclusiveScan:
		return l.lane()
	}
	return l.clusterSize(nil)
}

func (l *lowering) readBallot(code spirv.Op, args []ir.Value) ir.Value {
	ballot := l.withScalar(args[0], ir.U32)
	h := builtin.BallotCount
	switch code {
	case spirv.OpGroupNonUniformInverseBallot:
		return l.call(builtin.BallotBit, ir.Bool, ballot, l.lane())
	case spirv.OpGroupNonUniformBallotBitExtract:
		return l.call(builtin.BallotBit, ir.Bool, ballot, l.withScalar(args[1], ir.U32))
	case spirv.OpGroupNonUniformBallotFindLSB:
		h = builtin.BallotFirst
	case spirv.OpGroupNonUniformBallotFindMSB:
		h = builtin.BallotLast
	}
	end := l.scanEnd(spirv.GroupOperation(l.m.Lit(l.op, 0)))
	return l.call(h, ir.U32, l.call(builtin.BallotBelow, l.m.Type(ballot), ballot, end))
}

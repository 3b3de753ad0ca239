package legalize

import (
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

func isSubgroupOperation(code spirv.Op) bool {
	_, isOld := modernSubgroupOperation(code)
	return isOld || code.Info().Class == spirv.ClassNonUniform || code == spirv.OpGroupNonUniformRotateKHR
}

// modernSubgroupOperation returns what an instruction of the early extensions, which have no scope, became.
func modernSubgroupOperation(code spirv.Op) (modern spirv.Op, isOld bool) {
	switch code {
	case spirv.OpSubgroupBallotKHR:
		return spirv.OpGroupNonUniformBallot, true
	case spirv.OpSubgroupFirstInvocationKHR:
		return spirv.OpGroupNonUniformBroadcastFirst, true
	case spirv.OpSubgroupReadInvocationKHR:
		return spirv.OpGroupNonUniformBroadcast, true
	case spirv.OpSubgroupAllKHR:
		return spirv.OpGroupNonUniformAll, true
	case spirv.OpSubgroupAnyKHR:
		return spirv.OpGroupNonUniformAny, true
	case spirv.OpSubgroupAllEqualKHR:
		return spirv.OpGroupNonUniformAllEqual, true
	}
	return code, false
}

// subgroup lowers an operation on a subgroup or a quad.
func (a *arithmetic) subgroup(code spirv.Op, t ir.Type, args []ir.Value) ir.Value {
	m := a.m
	code, isOld := modernSubgroupOperation(code)
	if !isOld && code != spirv.OpGroupNonUniformQuadAllKHR && code != spirv.OpGroupNonUniformQuadAnyKHR && code != spirv.OpGroupNonUniformPartitionEXT {
		if scope, _ := m.ScalarBits(args[0]); spirv.Scope(scope) != spirv.ScopeSubgroup {
			a.u.Refuse(a.op, "WGSL has group operations only for subgroups; use the scope Subgroup")
			return 0
		}
		args = args[1:]
	}
	if a.u.Stages(m.Function(a.op))&Vertex != 0 {
		a.u.Refuse(a.op, "WGSL has no subgroup operations in vertex shaders; remove it")
		return 0
	}
	a.u.Features |= Subgroups
	switch code {
	case spirv.OpGroupNonUniformElect:
		return a.across("subgroupElect", t)
	case spirv.OpGroupNonUniformAll:
		return a.across("subgroupAll", t, args[0])
	case spirv.OpGroupNonUniformAny:
		return a.across("subgroupAny", t, args[0])
	case spirv.OpGroupNonUniformAllEqual:
		return a.across("subgroupAll", t, a.equalsFirst(a.asNumber(args[0])))
	case spirv.OpGroupNonUniformBallot:
		return a.before().Bitcast(t, a.across("subgroupBallot", m.Vector(ir.U32, 4), args[0]))
	case spirv.OpGroupNonUniformInverseBallot, spirv.OpGroupNonUniformBallotBitExtract, spirv.OpGroupNonUniformBallotBitCount,
		spirv.OpGroupNonUniformBallotFindLSB, spirv.OpGroupNonUniformBallotFindMSB:
		return a.before().Bitcast(t, a.readBallot(code, args))
	}
	v := a.exchange(code, a.asNumber(args[0]), args[1:])
	if v != 0 && m.Scalar(t) == ir.Bool {
		return a.emit(spirv.OpINotEqual, t, v, m.Null(m.Type(v)))
	}
	return v
}

// across inserts a call that involves other invocations.
func (a *arithmetic) across(function string, t ir.Type, args ...ir.Value) ir.Value {
	return a.u.Call(a.before(), function, Reads|Derives|Varies, t, args...)
}

// asNumber returns v, with 0 and 1 for booleans, which WGSL does not exchange.
func (a *arithmetic) asNumber(v ir.Value) ir.Value {
	m := a.m
	if m.Scalar(m.Type(v)) != ir.Bool {
		return v
	}
	t := m.WithScalar(m.Type(v), ir.U32)
	return a.emit(spirv.OpSelect, t, v, m.Splat(t, 1), m.Null(t))
}

func (a *arithmetic) equalsFirst(v ir.Value) ir.Value {
	t, equal := a.m.Type(v), spirv.OpIEqual
	if a.m.Kind(a.m.Scalar(t)) == ir.KindFloat {
		equal = spirv.OpFOrdEqual
	}
	same := a.emit(equal, a.m.WithScalar(t, ir.Bool), v, a.across("subgroupBroadcastFirst", t, v))
	if a.m.Lanes(t) > 1 {
		return a.emit(spirv.OpAll, ir.Bool, same)
	}
	return same
}

// exchange lowers the operations that move or combine numbers.
func (a *arithmetic) exchange(code spirv.Op, v ir.Value, rest []ir.Value) ir.Value {
	const maxLanes = 128
	m, t := a.m, a.m.Type(v)
	var operand ir.Value
	if len(rest) > 0 {
		operand = a.withScalar(rest[0], ir.U32)
	}
	bits, isConstant := m.ScalarBits(m.Arg(a.op, len(m.Args(a.op))-1))
	// WGSL rejects a lane that it knows to be out of range.
	shuffle := func(function string, lane ir.Value) ir.Value {
		if !isConstant || bits >= maxLanes {
			lane = a.emit(spirv.OpBitwiseAnd, ir.U32, lane, m.ConstU32(maxLanes-1))
		}
		return a.across(function, t, v, lane)
	}
	switch code {
	case spirv.OpGroupNonUniformBroadcastFirst:
		return a.across("subgroupBroadcastFirst", t, v)
	case spirv.OpGroupNonUniformBroadcast:
		if isConstant {
			return a.across("subgroupBroadcast", t, v, m.ConstU32(uint32(bits%maxLanes)))
		}
		return shuffle("subgroupShuffle", operand)
	case spirv.OpGroupNonUniformShuffle:
		return shuffle("subgroupShuffle", operand)
	case spirv.OpGroupNonUniformShuffleXor:
		if !isConstant { // WGSL wants the same mask or distance in all invocations
			return shuffle("subgroupShuffle", a.emit(spirv.OpBitwiseXor, ir.U32, a.lane(), operand))
		}
		return shuffle("subgroupShuffleXor", operand)
	case spirv.OpGroupNonUniformShuffleUp:
		if !isConstant {
			return shuffle("subgroupShuffle", a.emit(spirv.OpISub, ir.U32, a.lane(), operand))
		}
		return shuffle("subgroupShuffleUp", operand)
	case spirv.OpGroupNonUniformShuffleDown:
		if !isConstant {
			return shuffle("subgroupShuffle", a.emit(spirv.OpIAdd, ir.U32, a.lane(), operand))
		}
		return shuffle("subgroupShuffleDown", operand)
	case spirv.OpGroupNonUniformRotateKHR:
		return a.across("subgroupShuffle", t, v, a.inCluster(a.emit(spirv.OpIAdd, ir.U32, a.lane(), operand), a.clusterSize(rest[1:])))
	case spirv.OpGroupNonUniformQuadBroadcast:
		if isConstant {
			return a.across("quadBroadcast", t, v, m.ConstU32(uint32(bits%4)))
		}
		return a.across("subgroupShuffle", t, v, a.inCluster(operand, m.ConstU32(4)))
	case spirv.OpGroupNonUniformQuadSwap:
		return a.across([...]string{"quadSwapX", "quadSwapY", "quadSwapDiagonal"}[min(bits, 2)], t, v)
	case spirv.OpGroupNonUniformQuadAllKHR:
		return a.scan(reductions[spirv.OpGroupNonUniformLogicalAnd-firstReduction], v, spirv.GroupOperationClusteredReduce, m.ConstU32(4))
	case spirv.OpGroupNonUniformQuadAnyKHR:
		return a.scan(reductions[spirv.OpGroupNonUniformLogicalOr-firstReduction], v, spirv.GroupOperationClusteredReduce, m.ConstU32(4))
	}
	return a.reduce(code, v, rest)
}

func (a *arithmetic) clusterSize(given []ir.Value) ir.Value {
	if len(given) > 0 {
		return a.withScalar(given[0], ir.U32)
	}
	return a.builtIn(spirv.BuiltInSubgroupSize, "subgroup_size")
}

func (a *arithmetic) lane() ir.Value {
	return a.builtIn(spirv.BuiltInSubgroupLocalInvocationId, "subgroup_invocation_id")
}

// inCluster returns the lane at an index, taken modulo size, in this invocation's cluster.
func (a *arithmetic) inCluster(index, size ir.Value) ir.Value {
	mask := a.emit(spirv.OpISub, ir.U32, size, a.m.ConstU32(1))
	start := a.emit(spirv.OpBitwiseAnd, ir.U32, a.lane(), a.emit(spirv.OpNot, ir.U32, mask))
	return a.emit(spirv.OpBitwiseOr, ir.U32, start, a.emit(spirv.OpBitwiseAnd, ir.U32, index, mask))
}

// builtIn reads a built-in input of type u32, which the entry points keep in a private variable.
func (a *arithmetic) builtIn(builtIn spirv.BuiltIn, name string) ir.Value {
	m := a.m
	if a.builtIns[builtIn] == 0 {
		if a.builtIns == nil {
			a.builtIns = map[spirv.BuiltIn]ir.Value{}
		}
		a.builtIns[builtIn] = m.AtStart(m.Body(), a.op).Variable(name, ir.U32, spirv.StorageClassPrivate)
		for _, entry := range a.u.Entries {
			if entry.Stage != Vertex {
				input := builtInParameter(m, entry.Function, builtIn, "")
				m.AtStart(m.FirstBlock(entry.Function), a.op).Store(a.builtIns[builtIn], input)
			}
		}
	}
	return a.before().Load(a.builtIns[builtIn])
}

// reduction is one way to combine the values of a subgroup.
type reduction struct {
	name     string  // as in subgroupAdd
	scalar   ir.Type // as what it reads integers, if that matters
	combine  string  // of sum and x
	identity string
}

const firstReduction = spirv.OpGroupNonUniformIAdd

var reductions = [...]reduction{
	spirv.OpGroupNonUniformIAdd - firstReduction:       {"Add", 0, "sum + x", "$T()"},
	spirv.OpGroupNonUniformFAdd - firstReduction:       {"Add", 0, "sum + x", "$T()"},
	spirv.OpGroupNonUniformIMul - firstReduction:       {"Mul", 0, "sum * x", "$T(1)"},
	spirv.OpGroupNonUniformFMul - firstReduction:       {"Mul", 0, "sum * x", "$T(1)"},
	spirv.OpGroupNonUniformSMin - firstReduction:       {"Min", ir.S32, "min(sum, x)", "$T(0x7fffffff)"},
	spirv.OpGroupNonUniformUMin - firstReduction:       {"Min", ir.U32, "min(sum, x)", "~$T()"},
	spirv.OpGroupNonUniformFMin - firstReduction:       {"Min", 0, "min(sum, x)", "$T(bitcast<f32>(0x7f800000u | (end >> 8u)))"},
	spirv.OpGroupNonUniformSMax - firstReduction:       {"Max", ir.S32, "max(sum, x)", "~$T(0x7fffffff)"},
	spirv.OpGroupNonUniformUMax - firstReduction:       {"Max", ir.U32, "max(sum, x)", "$T()"},
	spirv.OpGroupNonUniformFMax - firstReduction:       {"Max", 0, "max(sum, x)", "$T(bitcast<f32>(0xff800000u | (end >> 8u)))"},
	spirv.OpGroupNonUniformBitwiseAnd - firstReduction: {"And", 0, "sum & x", "~$T()"},
	spirv.OpGroupNonUniformBitwiseOr - firstReduction:  {"Or", 0, "sum | x", "$T()"},
	spirv.OpGroupNonUniformBitwiseXor - firstReduction: {"Xor", 0, "sum ^ x", "$T()"},
	spirv.OpGroupNonUniformLogicalAnd - firstReduction: {"And", 0, "sum & x", "~$T()"},
	spirv.OpGroupNonUniformLogicalOr - firstReduction:  {"Or", 0, "sum | x", "$T()"},
	spirv.OpGroupNonUniformLogicalXor - firstReduction: {"Xor", 0, "sum ^ x", "$T()"},
}

func (a *arithmetic) reduce(code spirv.Op, v ir.Value, cluster []ir.Value) ir.Value {
	t, operation := a.m.Type(v), spirv.GroupOperation(a.m.Lit(a.op, 0))
	if int(code-firstReduction) >= len(reductions) || operation > spirv.GroupOperationClusteredReduce {
		a.u.Refuse(a.op, "WGSL has no subgroup operation like it; use a reduction, a scan or a shuffle")
		return 0
	}
	r := reductions[code-firstReduction]
	if r.scalar != 0 {
		v = a.withScalar(v, r.scalar)
	}
	switch hasScans := r.name == "Add" || r.name == "Mul"; {
	case operation == spirv.GroupOperationReduce:
		v = a.across("subgroup"+r.name, a.m.Type(v), v)
	case operation == spirv.GroupOperationInclusiveScan && hasScans:
		v = a.across("subgroupInclusive"+r.name, t, v)
	case operation == spirv.GroupOperationExclusiveScan && hasScans:
		v = a.across("subgroupExclusive"+r.name, t, v)
	default:
		v = a.scan(r, v, operation, a.clusterSize(cluster))
	}
	return a.before().Bitcast(t, v)
}

// scanTemplate combines the active lanes from start to end. All invocations take part in each shuffle.
const scanTemplate = `(value: $T, start: u32, end: u32, size: u32) -> $T {
  let lanes = subgroupBallot(true);
  var sum = $identity;
  for (var i = 0u; i < size; i++) {
    let x = subgroupShuffle(value, i);
    sum = select(sum, $combine, i >= start && i < end && ((lanes[i / 32u] >> (i % 32u)) & 1u) != 0u);
  }
  return sum;
}`

// scan emulates the scans and clustered reductions that WGSL lacks.
func (a *arithmetic) scan(r reduction, v ir.Value, operation spirv.GroupOperation, cluster ir.Value) ir.Value {
	start, end := a.m.ConstU32(0), a.scanEnd(operation)
	if operation == spirv.GroupOperationClusteredReduce {
		start = a.inCluster(start, cluster)
		end = a.emit(spirv.OpIAdd, ir.U32, start, cluster)
	}
	text := strings.Replace(strings.Replace(scanTemplate, "$identity", r.identity, 1), "$combine", r.combine, 1)
	name := a.declare(helperTemplate{"scan_" + strings.ToLower(r.name), text}, a.m.Type(v))
	return a.across(name, a.m.Type(v), v, start, end, a.clusterSize(nil))
}

// scanEnd returns the first lane that an operation leaves out.
func (a *arithmetic) scanEnd(operation spirv.GroupOperation) ir.Value {
	switch operation {
	case spirv.GroupOperationInclusiveScan:
		return a.emit(spirv.OpIAdd, ir.U32, a.lane(), a.m.ConstU32(1))
	case spirv.GroupOperationExclusiveScan:
		return a.lane()
	}
	return a.clusterSize(nil)
}

var (
	ballotBit = helperTemplate{"ballot_bit", `(ballot: vec4u, i: u32) -> bool {
  return ((ballot[i / 32u] >> (i % 32u)) & 1u) != 0u;
}`}
	ballotBelow = helperTemplate{"ballot_below", `(ballot: vec4u, end: u32) -> vec4u {
  let kept = vec4u(max(vec4i(i32(end)) - vec4i(0, 32, 64, 96), vec4i()));
  return select(ballot & ((vec4u(1) << kept) - 1u), ballot, kept >= vec4u(32));
}`}
	ballotCount = helperTemplate{"ballot_count", `(ballot: vec4u) -> u32 {
  return dot(countOneBits(ballot), vec4u(1));
}`}
	ballotFirst = helperTemplate{"ballot_first", `(ballot: vec4u) -> u32 {
  let at = firstTrailingBit(ballot) | vec4u(0, 32, 64, 96);
  return min(min(at.x, at.y), min(at.z, at.w));
}`}
	ballotLast = helperTemplate{"ballot_last", `(ballot: vec4u) -> u32 {
  let at = vec4i(firstLeadingBit(ballot) | vec4u(0, 32, 64, 96));
  return u32(max(max(at.x, at.y), max(at.z, at.w)));
}`}
)

func (a *arithmetic) readBallot(code spirv.Op, args []ir.Value) ir.Value {
	ballot := a.withScalar(args[0], ir.U32)
	h := ballotCount
	switch code {
	case spirv.OpGroupNonUniformInverseBallot:
		return a.helper(ballotBit, ir.Bool, ballot, a.lane())
	case spirv.OpGroupNonUniformBallotBitExtract:
		return a.helper(ballotBit, ir.Bool, ballot, a.withScalar(args[1], ir.U32))
	case spirv.OpGroupNonUniformBallotFindLSB:
		h = ballotFirst
	case spirv.OpGroupNonUniformBallotFindMSB:
		h = ballotLast
	}
	end := a.scanEnd(spirv.GroupOperation(a.m.Lit(a.op, 0)))
	return a.helper(h, ir.U32, a.helper(ballotBelow, a.m.Type(ballot), ballot, end))
}

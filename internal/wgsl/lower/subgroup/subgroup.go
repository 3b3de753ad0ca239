// Package subgroup turns subgroup and quad instructions into WGSL's functions, or emulates
// them. It assumes that entry functions take their inputs as parameters, since it may add some.
package subgroup

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// Lower runs the pass lower-subgroups.
//
//	OpGroupNonUniformIAdd Reduce %x    subgroupAdd(x)
//	OpGroupNonUniformRotateKHR %x %d   subgroupShuffle(x, (lane + d) & (size - 1))
func Lower(u *unit.Unit) unit.Preserved {
	m := u.M
	l := lowering{u: u, m: m}
	for _, code := range m.Codes() {
		if !IsOperation(code) {
			continue
		}
		for l.op = range m.Each(code) {
			switch v := l.subgroup(code, m.Type(l.op), m.Args(l.op)); {
			case v == m.Prev(l.op) && v != 0:
				m.Become(l.op, v)
			case v != 0:
				m.Replace(l.op, v)
			}
		}
	}
	return unit.PreservedUnless(l.builtIns != nil)
}

type lowering struct {
	u        *unit.Unit
	m        *ir.Module
	op       ir.Op // the one being lowered
	builtIns map[spirv.BuiltIn]ir.Value
}

func (l *lowering) before() ir.Builder { return l.m.Before(l.op) }

func (l *lowering) emit(code spirv.Op, t ir.Type, args ...ir.Value) ir.Value {
	return l.before().Op(code, t, args...)
}

func (l *lowering) call(function builtin.Function, t ir.Type, args ...ir.Value) ir.Value {
	return l.u.Call(l.before(), function, t, args...)
}

// withScalar returns the integer v as one with the signedness of scalar.
func (l *lowering) withScalar(v ir.Value, scalar ir.Type) ir.Value {
	return l.before().Bitcast(l.m.WithScalar(l.m.Type(v), scalar), v)
}

// IsOperation reports whether an instruction works on a subgroup or a quad.
func IsOperation(code spirv.Op) bool {
	if code < spirv.OpGroupNonUniformElect {
		return false
	}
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
func (l *lowering) subgroup(code spirv.Op, t ir.Type, args []ir.Value) ir.Value {
	m := l.m
	code, isOld := modernSubgroupOperation(code)
	if !isOld && code != spirv.OpGroupNonUniformQuadAllKHR && code != spirv.OpGroupNonUniformQuadAnyKHR && code != spirv.OpGroupNonUniformPartitionEXT {
		if scope, _ := m.ScalarBits(args[0]); spirv.Scope(scope) != spirv.ScopeSubgroup {
			l.u.Refuse(l.op, "WGSL has group operations only for subgroups; use the scope Subgroup")
			return 0
		}
		args = args[1:]
	}
	if l.u.Stages(m.Function(l.op))&webgpu.Vertex != 0 {
		l.u.Refuse(l.op, "WGSL has no subgroup operations in vertex shaders; remove it")
		return 0
	}
	l.u.Features |= webgpu.Subgroups
	switch code {
	case spirv.OpGroupNonUniformElect:
		return l.call(builtin.SubgroupElect, t)
	case spirv.OpGroupNonUniformAll:
		return l.call(builtin.SubgroupAll, t, args[0])
	case spirv.OpGroupNonUniformAny:
		return l.call(builtin.SubgroupAny, t, args[0])
	case spirv.OpGroupNonUniformAllEqual:
		return l.call(builtin.SubgroupAll, t, l.equalsFirst(l.asNumber(args[0])))
	case spirv.OpGroupNonUniformBallot:
		return l.before().Bitcast(t, l.call(builtin.SubgroupBallot, m.Vector(ir.U32, 4), args[0]))
	case spirv.OpGroupNonUniformInverseBallot, spirv.OpGroupNonUniformBallotBitExtract, spirv.OpGroupNonUniformBallotBitCount,
		spirv.OpGroupNonUniformBallotFindLSB, spirv.OpGroupNonUniformBallotFindMSB:
		return l.before().Bitcast(t, l.readBallot(code, args))
	}
	v := l.exchange(code, l.asNumber(args[0]), args[1:])
	if v != 0 && m.Scalar(t) == ir.Bool {
		return l.emit(spirv.OpINotEqual, t, v, m.Null(m.Type(v)))
	}
	return v
}

// asNumber returns v, with 0 and 1 for booleans, which WGSL does not exchange.
func (l *lowering) asNumber(v ir.Value) ir.Value {
	m := l.m
	if m.Scalar(m.Type(v)) != ir.Bool {
		return v
	}
	t := m.WithScalar(m.Type(v), ir.U32)
	return l.emit(spirv.OpSelect, t, v, m.Splat(t, 1), m.Null(t))
}

func (l *lowering) equalsFirst(v ir.Value) ir.Value {
	t, equal := l.m.Type(v), spirv.OpIEqual
	if l.m.Kind(l.m.Scalar(t)) == ir.KindFloat {
		equal = spirv.OpFOrdEqual
	}
	same := l.emit(equal, l.m.WithScalar(t, ir.Bool), v, l.call(builtin.SubgroupBroadcastFirst, t, v))
	if l.m.Lanes(t) > 1 {
		return l.emit(spirv.OpAll, ir.Bool, same)
	}
	return same
}

// exchange lowers the operations that move or combine numbers.
func (l *lowering) exchange(code spirv.Op, v ir.Value, rest []ir.Value) ir.Value {
	const maxLanes = 128
	m, t := l.m, l.m.Type(v)
	var operand ir.Value
	if len(rest) > 0 {
		operand = l.withScalar(rest[0], ir.U32)
	}
	bits, isConstant := m.ScalarBits(m.Arg(l.op, len(m.Args(l.op))-1))
	// WGSL rejects a lane that it knows to be out of range.
	shuffle := func(function builtin.Function, lane ir.Value) ir.Value {
		if !isConstant || bits >= maxLanes {
			lane = l.emit(spirv.OpBitwiseAnd, ir.U32, lane, m.ConstU32(maxLanes-1))
		}
		return l.call(function, t, v, lane)
	}
	switch code {
	case spirv.OpGroupNonUniformBroadcastFirst:
		return l.call(builtin.SubgroupBroadcastFirst, t, v)
	case spirv.OpGroupNonUniformBroadcast:
		if isConstant {
			return l.call(builtin.SubgroupBroadcast, t, v, m.ConstU32(uint32(bits%maxLanes)))
		}
		return shuffle(builtin.SubgroupShuffle, operand)
	case spirv.OpGroupNonUniformShuffle:
		return shuffle(builtin.SubgroupShuffle, operand)
	case spirv.OpGroupNonUniformShuffleXor:
		if !isConstant { // WGSL wants the same mask or distance in all invocations
			return shuffle(builtin.SubgroupShuffle, l.emit(spirv.OpBitwiseXor, ir.U32, l.lane(), operand))
		}
		return shuffle(builtin.SubgroupShuffleXor, operand)
	case spirv.OpGroupNonUniformShuffleUp:
		if !isConstant {
			return shuffle(builtin.SubgroupShuffle, l.emit(spirv.OpISub, ir.U32, l.lane(), operand))
		}
		return shuffle(builtin.SubgroupShuffleUp, operand)
	case spirv.OpGroupNonUniformShuffleDown:
		if !isConstant {
			return shuffle(builtin.SubgroupShuffle, l.emit(spirv.OpIAdd, ir.U32, l.lane(), operand))
		}
		return shuffle(builtin.SubgroupShuffleDown, operand)
	case spirv.OpGroupNonUniformRotateKHR:
		return l.call(builtin.SubgroupShuffle, t, v, l.inCluster(l.emit(spirv.OpIAdd, ir.U32, l.lane(), operand), l.clusterSize(rest[1:])))
	case spirv.OpGroupNonUniformQuadBroadcast:
		if isConstant {
			return l.call(builtin.QuadBroadcast, t, v, m.ConstU32(uint32(bits%4)))
		}
		// WGSL wants a constant, and a shuffle need not reach helper invocations, nor have quads in a row.
		result := l.call(builtin.QuadBroadcast, t, v, m.ConstU32(0))
		for i := range uint32(3) {
			lane := m.ConstU32(i + 1)
			result = l.emit(spirv.OpSelect, t, l.emit(spirv.OpIEqual, ir.Bool, operand, lane), l.call(builtin.QuadBroadcast, t, v, lane), result)
		}
		return result
	case spirv.OpGroupNonUniformQuadSwap:
		return l.call([...]builtin.Function{builtin.QuadSwapX, builtin.QuadSwapY, builtin.QuadSwapDiagonal}[min(bits, 2)], t, v)
	case spirv.OpGroupNonUniformQuadAllKHR:
		return l.scan(and, v, spirv.GroupOperationClusteredReduce, m.ConstU32(4))
	case spirv.OpGroupNonUniformQuadAnyKHR:
		return l.scan(or, v, spirv.GroupOperationClusteredReduce, m.ConstU32(4))
	}
	return l.reduce(code, v, rest)
}

func (l *lowering) clusterSize(given []ir.Value) ir.Value {
	if len(given) > 0 {
		return l.withScalar(given[0], ir.U32)
	}
	return l.builtIn(spirv.BuiltInSubgroupSize)
}

func (l *lowering) lane() ir.Value {
	return l.builtIn(spirv.BuiltInSubgroupLocalInvocationId)
}

// inCluster returns the lane at an index, taken modulo size, in this invocation's cluster.
func (l *lowering) inCluster(index, size ir.Value) ir.Value {
	mask := l.emit(spirv.OpISub, ir.U32, size, l.m.ConstU32(1))
	start := l.emit(spirv.OpBitwiseAnd, ir.U32, l.lane(), l.emit(spirv.OpNot, ir.U32, mask))
	return l.emit(spirv.OpBitwiseOr, ir.U32, start, l.emit(spirv.OpBitwiseAnd, ir.U32, index, mask))
}

// builtIn reads a built-in input of type u32, which the entry points keep in a private variable.
func (l *lowering) builtIn(builtIn spirv.BuiltIn) ir.Value {
	m := l.m
	if l.builtIns[builtIn] == 0 {
		if l.builtIns == nil {
			l.builtIns = map[spirv.BuiltIn]ir.Value{}
		}
		l.builtIns[builtIn] = m.AtStart(m.Body(), l.op).Variable(builtin.ValueOf(builtIn).Alias, ir.U32, spirv.StorageClassPrivate)
		for _, entry := range l.u.Entries {
			if entry.Stage != webgpu.Vertex {
				input := unit.BuiltInParameter(m, entry.Function, builtIn, "")
				m.AtStart(m.FirstBlock(entry.Function), l.op).Store(l.builtIns[builtIn], input)
			}
		}
	}
	return l.before().Load(l.builtIns[builtIn])
}

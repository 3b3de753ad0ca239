package verify

import "github.com/spvkit/spvkit/internal/spirv"

const (
	scope       = int32Scalar
	ballot      = intVector | unsigned | bits32 | lanes4
	invocation  = intScalar
	groupValues = scalars | vectors
)

// The rules of group and subgroup instructions.
var (
	groupVote     = rule{result: boolScalar, operands: []want{scope, boolScalar}, more: (*Verifier).groupScope}
	groupAllEqual = rule{result: boolScalar, operands: []want{scope, groupValues}, more: (*Verifier).groupScope}
	groupMove     = rule{result: groupValues, operands: []want{scope, same, invocation, intScalar}, more: (*Verifier).groupMove}
	groupBallot   = rule{result: ballot, operands: []want{scope, boolScalar}, more: (*Verifier).groupScope}
	ballotBit     = rule{result: boolScalar, operands: []want{scope, ballot, invocation}, more: (*Verifier).groupScope}
	ballotCount   = rule{result: intScalar | unsigned, operands: []want{scope, ballot}, more: (*Verifier).groupScope}
	groupInts     = rule{result: ints, operands: []want{scope, same}, more: (*Verifier).groupArithmetic}
	groupFloats   = rule{result: floats, operands: []want{scope, same}, more: (*Verifier).groupArithmetic}
	groupBools    = rule{result: bools, operands: []want{scope, same}, more: (*Verifier).groupArithmetic}

	// The instructions of the first subgroup extensions have no scope.
	subgroupVote     = rule{result: boolScalar, operands: []want{boolScalar}}
	subgroupAllEqual = rule{result: boolScalar, operands: []want{groupValues}}
	subgroupBallot   = rule{result: intVector | bits32 | lanes4, operands: []want{boolScalar}}
	subgroupMove     = rule{result: groupValues, operands: []want{same, invocation}}
)

func (v *Verifier) groupScope() {
	if value, constant := v.m.ScalarBits(v.arg(0)); constant {
		if s := spirv.Scope(value); s != spirv.ScopeSubgroup && s != spirv.ScopeWorkgroup {
			v.fail("the scope must be Subgroup or Workgroup, but is %s", s)
		}
	}
}

func (v *Verifier) groupMove() {
	v.groupScope()
	switch v.code {
	case spirv.OpGroupNonUniformBroadcast, spirv.OpGroupNonUniformQuadBroadcast:
		if !v.since(spirv.Version1_5) {
			v.constantOperand(2, "before SPIR-V 1.5 the invocation")
		}
	case spirv.OpGroupNonUniformQuadSwap:
		v.constantOperand(2, "the direction")
		if direction, _ := v.m.ScalarBits(v.arg(2)); direction > 2 {
			v.fail("the direction must be 0, 1 or 2, but is %d", direction)
		}
	}
}

func (v *Verifier) groupArithmetic() {
	v.groupScope()
	switch operation := spirv.GroupOperation(v.lits()[0]); {
	case operation <= spirv.GroupOperationExclusiveScan:
	case v.numArgs < 3:
		v.fail("%s needs a cluster size or a partition", operation)
	case operation == spirv.GroupOperationClusteredReduce:
		v.expectOperand(2, intScalar)
		v.constantOperand(2, "the cluster size")
	default:
		v.expectOperand(2, intVector|lanes4)
	}
}

func (v *Verifier) constantOperand(i int, what string) {
	if !v.isConstant(v.arg(i)) {
		v.fail("%s must be a constant, but %s is none", what, v.m.Label(v.arg(i)))
	}
}

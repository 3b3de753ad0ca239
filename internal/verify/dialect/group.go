package dialect

import (
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// scope returns the execution scope of the op at hand, taking one that is no plain constant for Subgroup.
func (c *checker) scope() spirv.Scope {
	if bits, ok := c.m.ScalarBits(c.m.Arg(c.op, 0)); ok {
		return spirv.Scope(bits)
	}
	return spirv.ScopeSubgroup
}

func groupScope(c *checker) {
	if s := c.scope(); s != spirv.ScopeWorkgroup && s != spirv.ScopeSubgroup {
		c.opErrorf("execution scope must be 'Workgroup' or 'Subgroup'")
	}
}

func subgroupScope(c *checker) {
	if s := c.scope(); s != spirv.ScopeSubgroup && (s != spirv.ScopeWorkgroup || c.isDraft()) {
		c.opErrorf(failed + "execution_scope must be Scope of value Subgroup")
	}
}

func quadSwap(c *checker) {
	subgroupScope(c)
	c.relate(&givesValue)
}

// takesDirection widens a quad swap, whose direction has been a property since LLVM 22.
func takesDirection(c *checker) *rule {
	if len(c.operands) == 1 && len(c.m.Args(c.op)) == 3 {
		return &directedSwap
	}
	return nil
}

func groupBroadcast(c *checker) {
	groupScope(c)
	if n := c.lanes(c.in(1)); n > 3 {
		c.opErrorf("localid is a vector and can be with only  2 or 3 components, actual number is %d", n)
	}
}

func subgroupBroadcast(c *checker) {
	groupScope(c)
	if !c.isConstant(c.operands[1]) && c.version() < spirv.Version1_5 {
		c.opErrorf("id must be the result of a constant op")
	}
}

// version returns the later of the version that the module declares and that of its target environment.
func (c *checker) version() spirv.Version {
	m, module := c.m, c.module()
	if module == 0 {
		return spirv.Version1_0
	}
	allowed := mlir.Field(m, mlir.Field(m, mlir.TargetEnv(m, module), "triple"), "version")
	return max(m.Header(module).Version, spirv.Version(m.AttrInfo(allowed).Bits))
}

func shuffle(c *checker) {
	groupScope(c)
	if !c.is(c.in(1), isUnsigned) && c.isDraft() {
		c.opErrorf("second operand must be a singless/unsigned integer")
	}
}

func reduction(c *checker) {
	groupScope(c)
	if spirv.GroupOperation(c.m.Lit(c.op, 0)) == spirv.GroupOperationClusteredReduce && len(c.operands) < 2 {
		c.opErrorf("cluster size operand must be provided for 'ClusteredReduce' group operation")
	}
	c.clusterSize(1)
}

// takesPartition widens a reduction, whose last operand may be a ballot instead of a cluster size.
func takesPartition(c *checker) *rule {
	if spirv.GroupOperation(c.m.Lit(c.op, 0)) > spirv.GroupOperationClusteredReduce && c.is(c.in(1), isVector) {
		return &partitionedReduction
	}
	return nil
}

func rotation(c *checker) {
	groupScope(c)
	c.clusterSize(2)
}

// clusterSize checks the operand at index i, if there is one.
func (c *checker) clusterSize(i int) {
	if i >= len(c.operands) {
		return
	}
	switch size, known := c.integer(c.operands[i]); {
	case !c.isConstant(c.operands[i]):
		c.opErrorf("cluster size operand must come from a constant op")
	case known && (size <= 0 || size&(size-1) != 0):
		c.opErrorf("cluster size operand must be a power of two")
	}
}

package check

import (
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

func (c *checker) overrides(op ir.Op) {
	for _, v := range c.m.Operands(op) {
		if c.m.Traits(v).Has(ir.SpecConstant) && !c.seenValues[v] {
			c.seenValues[v] = true
			c.require(slices.ContainsFunc(c.u.Overrides, func(o unit.Override) bool { return o.Value == v }), op, "%s is no override", c.m.Label(v))
		}
	}
}

func (c *checker) references(op ir.Op) {
	m, code := c.m, c.m.Code(op)
	for use, v := range m.Operands(op) {
		if !m.IsReference(m.Type(v)) {
			continue
		}
		i := m.ArgIndex(use)
		c.require(!ir.IsTerminator(code) && code != spirv.OpSelect && (code != spirv.OpStore || i == 0), op, "it keeps or chooses a pointer or a handle")
		if code == spirv.OpFunctionCall {
			c.require(m.IsWholeLocal(v) && !slices.Contains(m.Args(op)[:i], v), op, "a pointer argument is no whole local variable, or is given twice")
		}
	}
}

func (c *checker) arithmetic(op ir.Op) {
	switch kind := c.m.Kind(c.m.Type(op)); c.m.Code(op) {
	case spirv.OpFUnordEqual, spirv.OpFUnordNotEqual, spirv.OpFUnordLessThan, spirv.OpFUnordLessThanEqual, spirv.OpFUnordGreaterThan,
		spirv.OpFUnordGreaterThanEqual, spirv.OpFOrdNotEqual, spirv.OpIsNan, spirv.OpIsInf, spirv.OpSMod, spirv.OpFMod, spirv.OpQuantizeToF16,
		spirv.OpGLNMin, spirv.OpGLNMax, spirv.OpGLNClamp, spirv.OpGLMatrixInverse, spirv.OpGLModf, spirv.OpGLModfStruct, spirv.OpGLFrexp,
		spirv.OpGLFrexpStruct, spirv.OpIAddCarry, spirv.OpISubBorrow, spirv.OpUMulExtended, spirv.OpSMulExtended, spirv.OpSDot, spirv.OpUDot,
		spirv.OpSUDot, spirv.OpOuterProduct, spirv.OpCopyLogical, spirv.OpExtInst:
		c.lowered(op, true)
	case spirv.OpSelect:
		c.lowered(op, kind == ir.KindStruct || kind == ir.KindArray || kind == ir.KindMatrix)
	case spirv.OpGLNormalize, spirv.OpGLReflect, spirv.OpGLRefract, spirv.OpGLFaceForward:
		c.lowered(op, kind != ir.KindVector)
	}
}

func (c *checker) subgroup(op ir.Op) {
	c.lowered(op, c.m.Code(op).Info().Class == spirv.ClassNonUniform)
	if unit.Callee(c.m, op).IsAcrossLanes() {
		c.require(c.u.Features&webgpu.Subgroups != 0 && c.u.Stages(c.m.Function(op))&webgpu.Vertex == 0, op, "its stage or its device has no subgroups")
	}
}

func (c *checker) barrier(op ir.Op) {
	c.lowered(op, c.m.Code(op) == spirv.OpControlBarrier || c.m.Code(op) == spirv.OpMemoryBarrier)
	if unit.Callee(c.m, op).Info().Effects&builtin.NeedsUniform != 0 {
		c.require(c.u.Stages(c.m.Function(op)) == webgpu.Compute, op, "a stage other than compute reaches this barrier")
	}
}

func (c *checker) kill(op ir.Op) {
	c.lowered(op, c.m.Code(op) == spirv.OpKill || c.m.Code(op) == spirv.OpTerminateInvocation)
}

func (c *checker) initializer(global ir.Value) {
	if initial := c.m.Arg(global, 0); initial != 0 && c.m.Code(initial) != spirv.OpSpecConstant {
		c.constant(global, initial)
	}
}

func (c *checker) constant(global, v ir.Value) {
	if c.seenValues[v] {
		return
	}
	c.seenValues[v] = true
	isConstant := c.m.Traits(v).Has(ir.Constant) || c.m.Code(v) == spirv.OpUndef
	c.require(isConstant && !analysis.IsNonFinite(c.m, v), global, "WGSL cannot spell its initializer outside a function")
	for _, part := range c.m.Args(v) {
		c.constant(global, part)
	}
}

func (c *checker) noStageVariable(global ir.Value) {
	storage := c.m.Storage(global)
	c.require(storage != spirv.StorageClassInput && storage != spirv.StorageClassOutput, global, "it is still an %s variable", storage)
}

func (c *checker) entryFunctions() {
	m := c.m
	for _, entry := range c.u.Entries {
		for _, param := range m.Params(entry.Function) {
			builtIn, isBuiltIn := m.Decorations(param).BuiltIn()
			c.require(builtin.ValueOf(builtIn).In&entry.Stage != 0 && isBuiltIn || m.Decorations(param).Has(spirv.DecorationLocation),
				entry.Function, "a parameter is no input of its stage")
		}
		result := m.ReturnType(entry.Function)
		c.require(m.Kind(result) == ir.KindStruct || result == ir.Void && entry.Stage != webgpu.Vertex, entry.Function, "it does not return its outputs in a struct")
		for _, member := range m.Members(result) {
			builtIn, isBuiltIn := member.Decorations.BuiltIn()
			c.require(builtin.ValueOf(builtIn).Out&entry.Stage != 0 && isBuiltIn || member.Decorations.Has(spirv.DecorationLocation),
				entry.Function, "a member of its result is no output of its stage")
		}
	}
}

package rule

import (
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
)

// Word checks an operand that is a scope or memory semantics, and returns its value if that is known.
func (c *Checker) Word(what string, operand *listing.Inst) (value uint32, known bool) {
	c.Expect(what, operand.Type, is.Int32, nil)
	wide, known := operand.Value()
	c.Need(known || !c.Has(spirv.CapabilityShader) || operand.IsConstant() && c.Has(spirv.CapabilityCooperativeMatrixNV),
		"in a shader, %s must be a constant that cannot be specialized", what)
	return uint32(wide), known
}

// Scope checks an operand that is a scope.
func (c *Checker) Scope(operand *listing.Inst) (scope spirv.Scope, known bool) {
	value, known := c.Word("the scope", operand)
	c.Need(!known || spirv.KindScope.Enumerant(value) != nil, "%d is no scope", value)
	return spirv.Scope(value), known
}

// withWorkgroups are the stages whose invocations can wait for each other.
const withWorkgroups = listing.Workgroups | listing.TessellationControl

// ExecutionScope checks the operand that says which invocations take part in the current instruction.
func (c *Checker) ExecutionScope(operand *listing.Inst) {
	scope, known := c.Scope(operand)
	if !known || scope == spirv.ScopeSubgroup {
		return
	}
	if c.In.Op.Info().Class == spirv.ClassNonUniform || c.In.Op == spirv.OpGroupNonUniformRotateKHR {
		c.Vulkan("None-04642", c.Env.Release == 10, "the scope of a group operation must be Subgroup, but is %v", scope)
		c.Need(scope == spirv.ScopeWorkgroup, "the scope of a group operation must be Subgroup or Workgroup, but is %v", scope)
	}
	c.Vulkan("None-04636", scope == spirv.ScopeWorkgroup, "the execution scope must be Subgroup or Workgroup, but is %v", scope)
	if c.IsVulkan() && c.In.Op == spirv.OpControlBarrier {
		c.OnlyIn("OpControlBarrier-04682", c.In.Stages()&^listing.Callable, withWorkgroups, "a barrier for the workgroup")
	}
	if c.IsVulkan() {
		c.OnlyIn("None-04637", c.In.Stages(), withWorkgroups, "the execution scope Workgroup")
	}
}

// MemoryScope checks the operand that says to which invocations an access is ordered.
func (c *Checker) MemoryScope(operand *listing.Inst) {
	scope, known := c.Scope(operand)
	switch stages := c.In.Stages(); {
	case !known:
	case scope == spirv.ScopeQueueFamily:
		c.NeedCapability("the scope QueueFamily", spirv.CapabilityVulkanMemoryModel)
	case scope == spirv.ScopeDevice && c.Has(spirv.CapabilityVulkanMemoryModel):
		c.NeedCapability("the scope Device", spirv.CapabilityVulkanMemoryModelDeviceScope)
	case !c.IsVulkan():
	case scope == spirv.ScopeCrossDevice:
		c.Vulkan("None-04638", false, "the memory scope cannot be CrossDevice")
	case scope == spirv.ScopeSubgroup:
		c.Vulkan("SubgroupVoteKHR-07951", c.Env.Release > 10 || c.HasAny(spirv.CapabilitySubgroupBallotKHR, spirv.CapabilitySubgroupVoteKHR),
			"in Vulkan 1.0, the memory scope Subgroup needs the capability SubgroupBallotKHR or SubgroupVoteKHR")
	case scope == spirv.ScopeShaderCallKHR:
		c.OnlyIn("None-04640", stages, listing.Rays, "the memory scope ShaderCallKHR")
	case scope == spirv.ScopeWorkgroup:
		c.OnlyIn("None-07321", stages, withWorkgroups, "the memory scope Workgroup")
		c.Vulkan("ExecutionModel-07320", stages&listing.TessellationControl == 0 || c.MemoryModel != spirv.MemoryModelGLSL450,
			"a tessellation control shader can use the memory scope Workgroup only under the Vulkan memory model")
	}
}

package module

import (
	"slices"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
)

// resources checks the decorations that Vulkan asks of buffers, images and samplers.
func (c checker) resources() {
	nests := map[*inst]bool{} // the structs that hold a block
	for in := range c.Globals() {
		if in.Op == spirv.OpTypeStruct {
			c.Check(in)
			nests[in] = slices.ContainsFunc(in.Members, func(t *inst) bool { return t.Innermost.IsBlock() || nests[t.Innermost] })
			c.Need(!nests[in] || !in.IsBlock(), "a block cannot hold another")
			c.builtInMembers(in)
		}
		if in.IsGlobalVariable() && !in.Unsound {
			c.resource(in)
		}
	}
}

func (c checker) builtInMembers(t *inst) {
	for i, member := range t.Members {
		c.Need(t.MemberDecorated(i, spirv.DecorationBuiltIn) == t.IsBuiltInBlock(), "either all of its members or none must be built-ins")
		c.Need(!member.IsBuiltInBlock(), "member %d is a struct of built-ins, which no struct can hold", i)
	}
}

func (c checker) resource(in *inst) {
	class, t := in.Type.Class, c.DataType(in)
	if t.Is(is.Arrays) {
		t = t.Elem
	}
	block, bufferBlock := t.Decorated(spirv.DecorationBlock), t.Decorated(spirv.DecorationBufferBlock)
	if c.Check(in); t.Is(is.Struct) {
		switch class {
		case spirv.StorageClassPushConstant, spirv.StorageClassStorageBuffer:
			c.Vulkan("PushConstant-06675", block, "in %v, its type %s must be decorated Block", class, t)
		case spirv.StorageClassUniform:
			c.Vulkan("Uniform-06676", block || bufferBlock, "in Uniform, its type %s must be decorated Block or BufferBlock", t)
		}
	}
	isBuffer := class == spirv.StorageClassUniform || class == spirv.StorageClassStorageBuffer
	isMeant := in.UsedIn() != 0 || in.Decorated(spirv.DecorationBinding, spirv.DecorationDescriptorSet)
	if c.Check(in); isMeant && (isBuffer || class == spirv.StorageClassUniformConstant) && !in.Decorated(spirv.DecorationBuiltIn) {
		c.Vulkan("UniformConstant-06677", in.Decorated(spirv.DecorationBinding) && in.Decorated(spirv.DecorationDescriptorSet), "a resource must have a DescriptorSet and a Binding")
	}
}

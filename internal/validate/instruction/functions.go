package instruction

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

var functionRows = []row{
	{"Line", nil, func(c *checker) { c.Need(c.arg(0).Op == spirv.OpString, "its file %s must be an OpString", c.arg(0)) }},
	{"Function", nil, function},
	{"FunctionCall", nil, call},
	{"Return", nil, func(c *checker) {
		c.Need(c.In.Function().Inst.Type.Is(is.Void), "the function must return a value")
	}},
	{"ReturnValue", wants{is.Any, is.Data}, func(c *checker) { c.operandLike(0, is.Same, c.In.Function().Inst.Type) }},
	{"Phi", wants{is.Data}, phi},
	{"BranchConditional", wants{is.Any, is.Bool}, func(c *checker) {
		c.Need(len(c.args) == 3 || len(c.args) == 5, "it must have two weights or none")
		c.Need(c.word(1) != c.word(2) || c.Version < spirv.Version1_6 && c.In.Stages()&listing.Reconverges == 0,
			"from SPIR-V 1.6, and under MaximallyReconvergesKHR, its two labels must differ")
	}},
	{"Switch", wants{is.Any, is.Int}, func(c *checker) {
		c.atMost(len(c.In.Block.Successors)-1, c.Limits.SwitchBranches, "cases")
		for i := range c.Refs(c.In) {
			if i > 1 {
				c.literal(c.word(i-1), c.typ(0))
			}
		}
	}},
	{"LoopMerge", nil, loopControl},
	{"AbortKHR", nil, func(c *checker) {
		c.Need(c.logicallyMatch(c.arg(0), c.typ(1), false), "its message must have the shape of %s, but is %s", c.arg(0), c.typ(1))
	}},
}

func function(c *checker) {
	signature, params := c.arg(1), c.In.Function().Params
	c.localVariables = 0
	c.isType(1, is.Signature)
	c.resultLike(is.Same, signature.Elem)
	c.Need(len(params) == len(signature.Members), "it has %d parameters, but its type has %d", len(params), len(signature.Members))
	for i, param := range params {
		c.Need(param.Type == signature.Member(i), "its parameter %s is %s, but its type says %s", param, param.Type, signature.Member(i))
	}
}

func call(c *checker) {
	callee := c.arg(0)
	parameters := c.Ref(callee, 1).Members
	c.Need(callee.Op == spirv.OpFunction, "%s is no function", callee)
	c.resultLike(is.Same, callee.Type)
	if !c.Need(len(c.args)-1 == len(parameters), "it has %d arguments, but %s takes %d", len(c.args)-1, callee, len(parameters)) {
		return
	}
	for i, t := range parameters {
		argument := c.arg(i + 1)
		if !c.BeforeHLSLLegalization || !t.Is(is.TypedPointer) || !c.logicallyMatch(t.Elem, argument.Type.Elem, false) || !c.decoratedAsMuch(argument.Type, t) {
			c.operandLike(i+1, is.Same, t)
		}
		if !t.Is(is.Pointer) || !t.Holds(listing.LogicalPointer) || !c.HasLogicalPointers() || c.RelaxLogicalPointer {
			continue
		}
		varies := c.CanVary(t)
		c.Need(varies || rule.Named(t.Class, "UniformConstant Function Private Workgroup AtomicCounter TileImageEXT TileAttachmentQCOM"),
			"it cannot pass %s, a pointer into %v; one into StorageBuffer needs the capability VariablePointersStorageBuffer", argument, t.Class)
		c.Need(varies || argument.IsVariable() || argument.Op == spirv.OpFunctionParameter || t.Class == spirv.StorageClassUniformConstant,
			"the pointer %s must be a whole variable or a parameter", argument)
	}
}

// decoratedAsMuch reports whether the type a has all decorations of b.
func (c *checker) decoratedAsMuch(a, b *inst) bool {
	c.Spend(len(b.Decorations()))
	return !slices.ContainsFunc(b.Decorations(), func(d listing.Decoration) bool {
		value, found := a.Find(d.Member, d.Kind)
		return !found || value != d.Value()
	})
}

func phi(c *checker) {
	c.Need(!c.result.Is(is.Image|is.Sampler|is.SampledImage) || c.BeforeHLSLLegalization || c.Has(spirv.CapabilityBindlessTextureNV),
		"it cannot choose between images or samplers")
	predecessors := c.In.Block.Predecessors
	c.Need(len(c.args) == 2*len(predecessors), "it must have a value for each of the block's %d predecessors", len(predecessors))
	seen := make([]bool, len(c.args)/2)
	for i := 0; c.has(i) && !c.Failed(); i += 2 {
		c.operand(i, is.Same)
		from := cmp.Or(c.In.Function().Target(c.arg(i+1)), &c.In.Function().Head)
		at, found := slices.BinarySearchFunc(predecessors, from, func(a, b *listing.Block) int { return a.Index - b.Index })
		if c.Need(found && !seen[at], "%s is no predecessor of the block, or is listed twice", c.arg(i+1)) {
			seen[at] = true
		}
	}
}

func loopControl(c *checker) {
	control := spirv.LoopControl(c.word(2))
	c.Need(control&spirv.LoopControlDontUnroll == 0 || control&(spirv.LoopControlUnroll|spirv.LoopControlPeelCount|spirv.LoopControlPartialCount) == 0,
		"DontUnroll cannot go with Unroll, PeelCount or PartialCount")
	before := control & (spirv.LoopControlDependencyLength | spirv.LoopControlMinIterations | spirv.LoopControlMaxIterations)
	c.Need(control&spirv.LoopControlIterationMultiple == 0 || c.word(3+bits.OnesCount32(uint32(before))) > 0, "IterationMultiple must be above zero")
}

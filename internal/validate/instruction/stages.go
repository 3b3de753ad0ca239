package instruction

import (
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
)

const derivatives = "DPdx DPdy Fwidth DPdxFine DPdyFine FwidthFine DPdxCoarse DPdyCoarse FwidthCoarse"

var stageRows = []row{
	{derivatives, wants{is.Floats | is.Bits32, is.Same}, needsDerivatives},
	{`Kill TerminateInvocation DemoteToHelperInvocation IsHelperInvocationEXT BeginInvocationInterlockEXT EndInvocationInterlockEXT
		ColorAttachmentReadEXT DepthAttachmentReadEXT StencilAttachmentReadEXT`, nil, func(c *checker) { c.onlyIn(listing.Fragment) }},
	{"IsHelperInvocationEXT", wants{is.Bool}, nil},
	{"BeginInvocationInterlockEXT EndInvocationInterlockEXT", nil, func(c *checker) {
		e := c.In.Function().Entry
		c.Need(e == nil || e.Count(spirv.ExecutionModePixelInterlockOrderedEXT, spirv.ExecutionModePixelInterlockUnorderedEXT,
			spirv.ExecutionModeSampleInterlockOrderedEXT, spirv.ExecutionModeSampleInterlockUnorderedEXT,
			spirv.ExecutionModeShadingRateInterlockOrderedEXT, spirv.ExecutionModeShadingRateInterlockUnorderedEXT) > 0, "its entry point needs an execution mode of interlock")
	}},
	{"EmitVertex EndPrimitive EmitStreamVertex EndStreamPrimitive", wants{is.Any, intConstant}, func(c *checker) { c.onlyIn(listing.Geometry) }},
	{"EmitMeshTasksEXT", wants{is.Any, is.Uint32, is.Uint32, is.Uint32}, func(c *checker) {
		if c.onlyIn(listing.Task); c.has(3) {
			c.variableIn(3, spirv.StorageClassTaskPayloadWorkgroupEXT)
		}
	}},
	{"SetMeshOutputsEXT", wants{is.Any, is.Uint32, is.Uint32}, meshOutputs},
	{"ReadClockKHR", nil, func(c *checker) {
		scope, known := c.Scope(c.arg(0))
		c.Vulkan("OpReadClockKHR-04652", !known || scope == spirv.ScopeSubgroup || scope == spirv.ScopeDevice, "a clock is of the Subgroup or of the Device")
		c.OpenCL(!known || scope >= spirv.ScopeDevice && scope <= spirv.ScopeSubgroup, "a clock is of the Subgroup, the Workgroup or the Device")
		c.handle("the result", c.result)
	}},
}

// handle checks a 64-bit number that may come as two halves.
func (c *checker) handle(what string, t *inst) {
	c.Need(t.Is(is.Int|is.Bits64|is.Unsigned) || t.Is(is.IVec2|is.Unsigned), "%s must be u64 or vec2<u32>, but is %s", what, t)
}

// variableIn checks that the operand at index i is a whole variable in one of the storage classes.
func (c *checker) variableIn(i int, classes ...spirv.StorageClass) {
	c.Need(c.arg(i).IsVariable(), "%s must be a variable", c.arg(i))
	c.pointsInto(i, classes...)
}

func needsDerivatives(c *checker) {
	c.onlyIn(listing.Fragment | listing.Compute | listing.Mesh | listing.Task)
	c.Need(c.In.Stages()&listing.NoDerivativeGroups == 0, "outside a fragment shader, derivatives need the execution mode DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR")
}

func meshOutputs(c *checker) {
	c.onlyIn(listing.Mesh)
	for i, mode := range [...]spirv.ExecutionMode{spirv.ExecutionModeOutputVertices, spirv.ExecutionModeOutputPrimitivesEXT} {
		if count, known := c.arg(i).Value(); known && c.In.Function().Entry != nil {
			most := c.In.Function().Entry.Mode(mode).Arg(2)
			c.Need(count <= uint64(most), "it sets a count of %d, but %v is %d", count, mode, most)
		}
	}
}

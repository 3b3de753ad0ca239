package module

import (
	"math/bits"
	"slices"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

// modeStages has the execution modes that are only for some stages.
var modeStages = [...]struct {
	stages listing.Stages
	modes  string
}{
	{listing.Geometry, "Invocations InputPoints InputLines InputLinesAdjacency InputTrianglesAdjacency OutputLineStrip OutputTriangleStrip"},
	{listing.Geometry | listing.Meshes, "OutputPoints"},
	{listing.Tessellation, "SpacingEqual SpacingFractionalEven SpacingFractionalOdd VertexOrderCw VertexOrderCcw PointMode Quads Isolines"},
	{listing.Geometry | listing.Tessellation, "Triangles"},
	{listing.Geometry | listing.Tessellation | listing.Meshes, "OutputVertices"},
	{listing.Meshes, "OutputLinesEXT OutputTrianglesEXT OutputPrimitivesEXT"},
	{listing.Fragment | listing.Compute, "QuadDerivativesKHR"},
	{listing.Fragment, `PixelCenterInteger OriginUpperLeft OriginLowerLeft EarlyFragmentTests DepthReplacing DepthGreater DepthLess
		DepthUnchanged NonCoherentColorAttachmentReadEXT NonCoherentDepthAttachmentReadEXT NonCoherentStencilAttachmentReadEXT
		PixelInterlockOrderedEXT PixelInterlockUnorderedEXT SampleInterlockOrderedEXT SampleInterlockUnorderedEXT
		ShadingRateInterlockOrderedEXT ShadingRateInterlockUnorderedEXT PostDepthCoverage EarlyAndLateFragmentTestsAMD
		StencilRefReplacingEXT StencilRefUnchangedFrontAMD StencilRefGreaterFrontAMD StencilRefLessFrontAMD StencilRefUnchangedBackAMD
		StencilRefGreaterBackAMD StencilRefLessBackAMD RequireFullQuadsKHR NonCoherentTileAttachmentReadQCOM`},
	{listing.Compute, "TileShadingRateQCOM"},
	{listing.Kernel, "LocalSizeHint LocalSizeHintId VecTypeHint ContractionOff"},
	{listing.Kernel | listing.Workgroups, "LocalSize LocalSizeId"},
}

func (c checker) executionModes() {
	stages := map[*inst]listing.Stages{}
	for _, e := range c.Entries {
		stages[e.Function] |= e.Stage()
	}
	type use struct{ function, mode, target uint32 }
	seen := map[use]bool{}
	for _, in := range c.Preamble {
		if in.Op != spirv.OpExecutionMode && in.Op != spirv.OpExecutionModeId || in.Unsound {
			continue
		}
		function, mode := c.Ref(in, 0), spirv.ExecutionMode(in.Arg(1))
		c.Check(in)
		c.Need(stages[function] != 0, "%s is no entry point", function)
		c.Need(takesIDs(spirv.KindExecutionMode, in.Arg(1)) == (in.Op == spirv.OpExecutionModeId),
			"OpExecutionModeId is for the modes that take ids, and OpExecutionMode for the rest; %v has the wrong one", mode)
		for _, row := range modeStages {
			if stages[function]&^row.stages != 0 && rule.Named(mode, row.modes) {
				c.OnlyIn("", stages[function], row.stages, mode.String())
			}
		}
		key := use{function.ID, in.Arg(1), 0}
		if len(in.Args) > 2 && rule.Named(mode, `DenormPreserve DenormFlushToZero SignedZeroInfNanPreserve RoundingModeRTE RoundingModeRTZ
			FPFastMathDefault RoundingModeRTPINTEL RoundingModeRTNINTEL FloatingPointModeALTINTEL FloatingPointModeIEEEINTEL`) {
			key.target = in.Arg(2) // each of these is for one width or type
		}
		c.Need(!seen[key], "%s has the mode %v a second time", function, mode)
		seen[key] = true
		c.modeOperands(in, mode, stages[function])
	}
}

// takesIDs reports whether an enumerant has parameters that are ids.
func takesIDs(kind spirv.Kind, value uint32) bool {
	return slices.ContainsFunc(kind.Enumerant(value).Parameters, func(p spirv.Operand) bool { return listing.IsID(p.Kind) })
}

func (c checker) modeOperands(in *inst, mode spirv.ExecutionMode, stages listing.Stages) {
	for i, operand := range c.Refs(in) {
		c.Need(i == 0 || operand.IsConstant() || mode == spirv.ExecutionModeFPFastMathDefault, "the operand %s of %v must be a constant", operand, mode)
	}
	switch mode {
	case spirv.ExecutionModeOriginLowerLeft:
		c.Vulkan("OriginLowerLeft-04653", false, "the origin must be OriginUpperLeft")
	case spirv.ExecutionModePixelCenterInteger:
		c.Vulkan("PixelCenterInteger-04654", false, "pixel centres are at half-integers, so PixelCenterInteger cannot be used")
	case spirv.ExecutionModeLocalSizeId:
		c.Vulkan("", c.Env.Release >= 13 || c.AllowLocalSizeID, "LocalSizeId needs Vulkan 1.3, or maintenance4 and --allow-localsizeid")
	case spirv.ExecutionModeOutputVertices:
		c.Vulkan("MeshEXT-07330", stages&listing.Mesh == 0 || in.Arg(2) > 0, "a mesh must have room for a vertex")
	case spirv.ExecutionModeOutputPrimitivesEXT:
		c.Vulkan("MeshEXT-07331", stages&listing.Mesh == 0 || in.Arg(2) > 0, "a mesh must have room for a primitive")
	case spirv.ExecutionModeTileShadingRateQCOM:
		c.Need(bits.OnesCount32(in.Arg(2)) == 1 && bits.OnesCount32(in.Arg(3)) == 1, "the rates in x and y must be powers of two")
	case spirv.ExecutionModeFPFastMathDefault:
		c.Need(c.Ref(in, 2).IsType() && c.Ref(in, 2).Is(is.Float), "the target of FPFastMathDefault must be a float type")
		flags, known := c.Ref(in, 3).Value()
		const all = spirv.FPFastMathModeNotNaN | spirv.FPFastMathModeNotInf | spirv.FPFastMathModeNSZ | spirv.FPFastMathModeAllowRecip |
			spirv.FPFastMathModeAllowContract | spirv.FPFastMathModeAllowReassoc | spirv.FPFastMathModeAllowTransform
		c.Need(known && c.Ref(in, 3).Type.Is(is.Int32) && flags&^uint64(all) == 0,
			"the default must be a 32-bit constant with flags of FPFastMathMode other than Fast")
		c.fastMathFlags(spirv.FPFastMathMode(flags))
	}
}

func (c checker) fastMathFlags(flags spirv.FPFastMathMode) {
	const both = spirv.FPFastMathModeAllowContract | spirv.FPFastMathModeAllowReassoc
	c.Need(flags&spirv.FPFastMathModeAllowTransform == 0 || flags&both == both, "AllowTransform needs AllowContract and AllowReassoc")
}

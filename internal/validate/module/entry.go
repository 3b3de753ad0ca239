package module

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

// modeChoices has the sets of execution modes of which an entry point takes at most one, or exactly one.
var modeChoices = [...]struct {
	stages   listing.Stages
	required bool
	modes    string
}{
	{listing.Fragment, true, "OriginUpperLeft OriginLowerLeft"},
	{listing.Fragment, false, "DepthGreater DepthLess DepthUnchanged"},
	{listing.Fragment, false, `PixelInterlockOrderedEXT PixelInterlockUnorderedEXT SampleInterlockOrderedEXT SampleInterlockUnorderedEXT
		ShadingRateInterlockOrderedEXT ShadingRateInterlockUnorderedEXT`},
	{listing.Fragment, false, "StencilRefUnchangedFrontAMD StencilRefLessFrontAMD StencilRefGreaterFrontAMD"},
	{listing.Fragment, false, "StencilRefUnchangedBackAMD StencilRefLessBackAMD StencilRefGreaterBackAMD"},
	{listing.Tessellation, false, "SpacingEqual SpacingFractionalEven SpacingFractionalOdd"},
	{listing.Tessellation, false, "Triangles Quads Isolines"},
	{listing.Tessellation, false, "VertexOrderCw VertexOrderCcw"},
	{listing.Geometry, true, "InputPoints InputLines InputLinesAdjacency Triangles InputTrianglesAdjacency"},
	{listing.Geometry, true, "OutputPoints OutputLineStrip OutputTriangleStrip"},
	{listing.Mesh, true, "OutputPoints OutputLinesEXT OutputTrianglesEXT"},
	{listing.Mesh, true, "OutputVertices"},
	{listing.Mesh, true, "OutputPrimitivesEXT"},
}

func (c checker) entryPoints() {
	type identity struct {
		model spirv.ExecutionModel
		name  string
	}
	seen := map[identity]bool{}
	var stages listing.Stages
	size := c.workgroupSizeBuiltIn()
	for _, e := range c.Entries {
		c.Check(e.Inst)
		c.Need(e.Function.Op == spirv.OpFunction, "%s is no function", e.Function)
		c.Cite("None-04633", e.Function.Type.Is(is.Void), "an entry point must return void")
		c.Cite("None-04633", e.In(listing.Kernel) || len(c.Ref(e.Function, 1).Members) == 0, "a shader's entry point can have no parameters")
		c.Need(!e.Function.Callee().IsCalled(), "its function is also called")
		c.Need(!e.Function.Decorated(spirv.DecorationLinkageAttributes), "its function cannot have a linkage")
		c.Need(!seen[identity{e.Model, e.Name}] || e.Inst.Op != spirv.OpEntryPoint, "another entry point has the same name and stage")
		seen[identity{e.Model, e.Name}], stages = true, stages|e.Stage()
		c.Cite("MeshEXT-07102", stages&(listing.Mesh|listing.Task) == 0 || stages&(listing.MeshNV|listing.TaskNV) == 0,
			"a module cannot have mesh or task shaders of both the EXT and the NV kind")
		c.modesOf(e)
		c.workgroupSize(e, size)
	}
	c.Check(listing.None)
	c.Need(c.Entries != nil || c.HasAny(spirv.CapabilityLinkage, spirv.CapabilityGraphARM), "the module has no entry point, and not the capability Linkage")
	if c.IsVulkan() {
		c.recursion()
	}
}

func (c checker) modesOf(e *listing.Entry) {
	for _, choice := range modeChoices {
		if !e.In(choice.stages) {
			continue
		}
		count := 0
		for _, mode := range e.Modes {
			if rule.Named(spirv.ExecutionMode(mode.Arg(1)), choice.modes) {
				count++
			}
		}
		c.Spend(len(e.Modes))
		if c.Check(e.Inst); count > 1 {
			c.Need(false, "it can have only one of the execution modes %s", strings.Join(strings.Fields(choice.modes), ", "))
		} else if count == 0 && choice.required {
			c.Need(false, "it needs the execution mode %s", strings.ReplaceAll(choice.modes, " ", " or "))
		}
	}
	c.Check(e.Inst)
	c.Need(e.Count(spirv.ExecutionModeFPFastMathDefault) == 0 || e.Count(spirv.ExecutionModeContractionOff, spirv.ExecutionModeSignedZeroInfNanPreserve) == 0,
		"FPFastMathDefault cannot go with ContractionOff or SignedZeroInfNanPreserve")
	c.Vulkan("TileShadingQCOM-10686", !c.Has(spirv.CapabilityTileShadingQCOM) || e.In(listing.Compute|listing.Fragment),
		"only compute and fragment shaders can have the capability TileShadingQCOM")
}

// workgroupSizeBuiltIn returns what is decorated as the built-in WorkgroupSize, or None.
func (c checker) workgroupSizeBuiltIn() *inst {
	size := listing.None
	for _, in := range c.Decorated {
		if b, found := in.Find(listing.Whole, spirv.DecorationBuiltIn); found && spirv.BuiltIn(b) == spirv.BuiltInWorkgroupSize {
			size = in
		}
	}
	return size
}

// dimensions checks the size of a workgroup that an instruction gives from its operand at index first on, and returns it if it is known.
func (c checker) dimensions(in *inst, first int) (size [3]uint64, known bool) {
	for i := range size {
		if size[i], known = c.Ref(in, first+i).Value(); in.Op == spirv.OpExecutionMode {
			size[i], known = uint64(in.Arg(first+i)), true
		}
		if !known || in.IsSpecConstant() || in.IsVariable() {
			return size, false
		}
	}
	c.Need(!slices.Contains(size[:], 0), "the workgroup size %d by %d by %d has no invocations", size[0], size[1], size[2])
	return size, true
}

func (c checker) workgroupSize(e *listing.Entry, builtIn *inst) {
	c.Check(e.Inst)
	modes, byTile := e.Count(spirv.ExecutionModeLocalSize, spirv.ExecutionModeLocalSizeId), e.Count(spirv.ExecutionModeTileShadingRateQCOM)
	c.Vulkan("None-10685", !e.In(listing.Workgroups) || modes+byTile > 0 || builtIn != listing.None,
		"it needs a workgroup size: LocalSize, LocalSizeId or the built-in WorkgroupSize")
	c.Vulkan("TileShadingRateQCOM-10692", modes == 0 || byTile == 0, "TileShadingRateQCOM cannot go with LocalSize or LocalSizeId")
	size, known := c.dimensions(e.Mode(spirv.ExecutionModeLocalSize), 2)
	if !known {
		size, known = c.dimensions(e.Mode(spirv.ExecutionModeLocalSizeId), 2)
	}
	if builtIn != listing.None {
		size, known = c.dimensions(builtIn, 0)
	}
	if known && e.Count(spirv.ExecutionModeDerivativeGroupQuadsKHR) > 0 {
		c.Cite("DerivativeGroupQuadsKHR-10151", (size[0]|size[1])%2 == 0, "with derivatives in quads, the workgroup's width and height must be even")
	}
	if known && e.Count(spirv.ExecutionModeDerivativeGroupLinearKHR) > 0 {
		c.Cite("DerivativeGroupLinearKHR-10152", size[0]*size[1]*size[2]%4 == 0, "with linear derivatives, the workgroup's size must be a multiple of 4")
	}
}

// recursion checks that no function below an entry point calls itself, directly or not.
func (c checker) recursion() {
	const open, done = 1, 2
	state := make([]uint8, len(c.Functions))
	var visit func(f *listing.Function)
	visit = func(f *listing.Function) {
		state[f.Index] = open
		for _, callee := range f.Callees {
			c.Check(f.Inst)
			if c.Vulkan("None-04634", state[callee.Index] != open, "its call of %s is recursive", callee.Inst); state[callee.Index] == 0 {
				visit(callee)
			}
		}
		state[f.Index] = done
	}
	for _, f := range c.Functions {
		if f.Stages != 0 && state[f.Index] == 0 {
			visit(f)
		}
	}
}

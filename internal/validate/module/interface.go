package module

import (
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
)

// singleClasses has the storage classes of which Vulkan lets an entry point list one variable.
var singleClasses = map[spirv.StorageClass]string{
	spirv.StorageClassPushConstant:            "OpVariable-06673",
	spirv.StorageClassIncomingRayPayloadKHR:   "IncomingRayPayloadKHR-04700",
	spirv.StorageClassHitAttributeKHR:         "HitAttributeKHR-04702",
	spirv.StorageClassIncomingCallableDataKHR: "IncomingCallableDataKHR-04706",
}

// classStages has the storage classes that only some stages can use.
var classStages = map[spirv.StorageClass]struct {
	vuid       string
	stages     listing.Stages
	onlyVulkan bool
}{
	spirv.StorageClassOutput:                  {"None-04644", listing.AllStages &^ (listing.Compute | listing.Rays), true},
	spirv.StorageClassWorkgroup:               {"None-04645", listing.Workgroups, true},
	spirv.StorageClassTileImageEXT:            {"None-08720", listing.Fragment, true},
	spirv.StorageClassRayPayloadKHR:           {"RayPayloadKHR-04698", listing.RayGeneration | listing.ClosestHit | listing.Miss, false},
	spirv.StorageClassIncomingRayPayloadKHR:   {"IncomingRayPayloadKHR-04699", listing.Hits | listing.Miss, false},
	spirv.StorageClassHitAttributeKHR:         {"HitAttributeKHR-04701", listing.Intersection | listing.Hits, false},
	spirv.StorageClassCallableDataKHR:         {"CallableDataKHR-04704", listing.RayGeneration | listing.ClosestHit | listing.Miss | listing.Callable, false},
	spirv.StorageClassIncomingCallableDataKHR: {"IncomingCallableDataKHR-04705", listing.Callable, false},
	spirv.StorageClassShaderRecordBufferKHR:   {"ShaderRecordBufferKHR-07119", listing.Rays, false},
	spirv.StorageClassTaskPayloadWorkgroupEXT: {"", listing.Task | listing.Mesh, false},
	spirv.StorageClassHitObjectAttributeNV:    {"", listing.RayGeneration | listing.ClosestHit | listing.Miss, false},
	spirv.StorageClassHitObjectAttributeEXT:   {"", listing.RayGeneration | listing.ClosestHit | listing.Miss, false},
}

func isStageIO(variable *inst) bool {
	return variable.Type.PointsInto(spirv.StorageClassInput, spirv.StorageClassOutput)
}

// interfaces checks the variables that each entry point lists and uses.
func (c checker) interfaces() {
	for _, in := range c.Variables {
		if in.Block != nil {
			break
		}
		if limit, has := classStages[in.Type.Class]; has && in.UsedIn()&listing.AllStages&^limit.stages != 0 && (c.IsVulkan() || !limit.onlyVulkan) {
			c.Check(in)
			c.OnlyIn(limit.vuid, in.UsedIn(), limit.stages, "the storage class "+in.Type.Class.String())
		}
	}
	uses := uses{c, make([]functionUses, len(c.Functions))}
	locations := locations{checker: c, counts: map[*inst]uint64{}}
	for _, e := range c.Entries {
		if e.Inst.Unsound {
			continue
		}
		uses.check(e, c.list(e))
		c.workgroupBlocks(e)
		for _, variable := range e.Interface {
			if variable.IsVariable() && isStageIO(variable) {
				c.stageIO(e, variable)
			}
		}
		locations.assign(e)
	}
}

// list checks an entry point's list of variables, and returns it as a set.
func (c checker) list(e *listing.Entry) map[*inst]bool {
	type builtIn struct {
		class spirv.StorageClass
		value uint32
	}
	listed, builtIns := make(map[*inst]bool, len(e.Interface)), map[builtIn]bool{}
	variables, blocks := map[spirv.StorageClass]int{}, map[spirv.StorageClass]int{}
	for _, variable := range e.Interface {
		class := variable.Type.Class
		c.Check(e.Inst)
		c.Need(variable.IsGlobalVariable(), "it lists %s, which is no global variable", variable)
		if c.Version < spirv.Version1_4 {
			c.Need(isStageIO(variable), "before SPIR-V 1.4 it can only list inputs and outputs, but %s is in %v", variable, class)
		} else {
			c.Need(!listed[variable], "it lists %s twice", variable)
		}
		if listed[variable] {
			continue
		}
		listed[variable] = true
		if variables[class]++; variables[class] > 1 {
			vuid, single := singleClasses[class]
			c.Vulkan(vuid, !single || class == spirv.StorageClassPushConstant && c.Has(spirv.CapabilityPushConstantBanksNV),
				"it can list only one variable in %v, and %s is another", class, variable)
			c.Need(class != spirv.StorageClassTaskPayloadWorkgroupEXT, "it can list only one task payload, and %s is another", variable)
		}
		if !isStageIO(variable) {
			continue
		}
		if c.DataType(variable).IsBuiltInBlock() {
			blocks[class]++
			c.Need(blocks[class] == 1, "it can list only one struct of built-ins in %v, and %s is another", class, variable)
		}
		c.eachBuiltIn(variable, func(_ *inst, d listing.Decoration) {
			key := builtIn{class, d.Value()}
			c.Check(e.Inst)
			c.Vulkan(byDirection(class, "OpEntryPoint-09658", "OpEntryPoint-09659"), !builtIns[key], "it has the built-in %v twice in %v", spirv.BuiltIn(d.Value()), class)
			builtIns[key] = true
		})
	}
	return listed
}

func byDirection(class spirv.StorageClass, input, output string) string {
	if class == spirv.StorageClassInput {
		return input
	}
	return output
}

// workgroupBlocks checks the variables that lay out workgroup memory explicitly.
func (c checker) workgroupBlocks(e *listing.Entry) {
	var all, blocks, aliased int
	for _, variable := range e.Interface {
		if variable.Type.PointsInto(spirv.StorageClassWorkgroup) && c.DataType(variable) != listing.None {
			if all++; c.DataType(variable).Decorated(spirv.DecorationBlock) {
				if blocks++; variable.Decorated(spirv.DecorationAliased) {
					aliased++
				}
			}
		}
	}
	if c.Check(e.Inst); blocks > 0 {
		c.NeedCapability("a block in Workgroup", spirv.CapabilityWorkgroupMemoryExplicitLayoutKHR)
		c.Need(blocks == all || c.Has(spirv.CapabilityUntypedPointersKHR), "either all of its Workgroup variables or none must be blocks")
		c.Need(blocks == 1 || aliased == blocks || c.Has(spirv.CapabilityUntypedPointersKHR), "its Workgroup blocks share their memory, so each must be decorated Aliased")
	}
}

// stageIO checks an input or an output against the stage that lists it.
func (c checker) stageIO(e *listing.Entry, variable *inst) {
	input, t := variable.Type.Class == spirv.StorageClassInput, c.DataType(variable)
	interpolated := variable.Decorated(spirv.DecorationFlat, spirv.DecorationNoPerspective, spirv.DecorationSample, spirv.DecorationCentroid)
	c.Check(variable)
	switch {
	case e.In(listing.Fragment) && input:
		c.Vulkan("Flat-04744", variable.Decorated(spirv.DecorationFlat) || !t.Is(is.Ints) && !t.Is(is.Float|is.Bits64),
			"a fragment shader's input of type %s cannot be interpolated, and must be decorated Flat", t)
	case e.In(listing.Fragment):
		c.Vulkan("Flat-06201", !interpolated, "a fragment shader's output can have no decoration of interpolation")
	case e.In(listing.Vertex) && input:
		c.Vulkan("Flat-06202", !interpolated, "a vertex shader's input can have no decoration of interpolation")
	case e.In(listing.Mesh) && !input:
		c.Need(t.Is(is.Array), "a mesh shader's output must be an array")
	}
	if c.Check(variable); variable.Decorated(spirv.DecorationPerVertexKHR) {
		c.Vulkan("PerVertexKHR-06777", e.In(listing.Fragment), "PerVertexKHR is only for fragment shaders")
		c.Vulkan("Input-06778", t.Is(is.Arrays), "an input that is PerVertexKHR must be an array")
	}
	if variable.Decorated(spirv.DecorationPerPrimitiveEXT) && e.In(listing.Fragment|listing.Mesh) {
		c.Need(input == e.In(listing.Fragment), "PerPrimitiveEXT is for a mesh shader's outputs and a fragment shader's inputs")
	}
	c.Vulkan("Location-04919", !t.IsBuiltInBlock() || t.Decorated(spirv.DecorationBlock), "a struct of built-ins must be decorated Block")
	c.Vulkan("Input-09557", !t.Holds(listing.PhysicalPointer), "an input or output cannot hold a physical pointer; pass it as two 32-bit integers")
}

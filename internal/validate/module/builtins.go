package module

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

// builtIn is a row of the chapter "Built-In Variables" of Vulkan's specification.
type builtIn struct {
	names string
	// in and out are the stages that can have it as an input and as an output.
	in, out listing.Stages
	holds   is.Want
	// length is that of an array of holds, or anyLength. It is zero if the built-in is no array.
	length int
	// vuids has, for each name, the number of its first VUID. That is about its stages, if it is not for all of them.
	// Those about its storage class follow, and then the one about its type.
	vuids []int
}

const (
	anyLength = -1

	all        = listing.AllStages
	vertex     = listing.Vertex
	fragment   = listing.Fragment
	workgroups = listing.Workgroups
	// perVertex are the stages that read the vertices of an earlier one.
	perVertex  = listing.Tessellation | listing.Geometry
	geometry   = vertex | perVertex | listing.Meshes
	lastStages = geometry &^ listing.TessellationControl
	candidates = listing.Intersection | listing.Hits
	rays       = candidates | listing.Miss
)

var builtInRows = [...]builtIn{
	{"Position", perVertex, geometry, is.Vec4, 0, []int{4318}},
	{"PointSize", perVertex, geometry, is.Float32, 0, []int{4314}},
	{"ClipDistance CullDistance", perVertex | fragment, geometry, is.Float32, anyLength, []int{4187, 4196}},
	{"Layer ViewportIndex", fragment, lastStages, is.Int32, 0, []int{4272, 4404}},
	{"PrimitiveId", perVertex | fragment | candidates, listing.Geometry | listing.Meshes, is.Int32, 0, []int{4330}},
	{"PrimitiveShadingRateKHR", 0, vertex | listing.Geometry | listing.Meshes, is.Int32, 0, []int{4484}},
	{"VertexIndex InstanceIndex BaseVertex BaseInstance", vertex, 0, is.Int32, 0, []int{4398, 4263, 4184, 4181}},
	{"DrawIndex", vertex | workgroups&^listing.Compute, 0, is.Int32, 0, []int{4207}},
	{"ViewIndex", all &^ listing.Compute, 0, is.Int32, 0, []int{4401}},
	{"InvocationId", listing.TessellationControl | listing.Geometry, 0, is.Int32, 0, []int{4257}},
	{"PatchVertices", listing.Tessellation, 0, is.Int32, 0, []int{4308}},
	{"TessCoord", listing.TessellationEvaluation, 0, is.Vec3, 0, []int{4387}},
	{"TessLevelOuter", listing.TessellationEvaluation, listing.TessellationControl, is.Float32, 4, []int{4390}},
	{"TessLevelInner", listing.TessellationEvaluation, listing.TessellationControl, is.Float32, 2, []int{4394}},

	{"FragCoord", fragment, 0, is.Vec4, 0, []int{4210}},
	{"PointCoord SamplePosition", fragment, 0, is.Vec2, 0, []int{4311, 4360}},
	{"BaryCoordKHR BaryCoordNoPerspKHR", fragment, 0, is.Vec3, 0, []int{4154, 4160}},
	{"FrontFacing HelperInvocation FullyCoveredEXT", fragment, 0, is.Bool, 0, []int{4229, 4239, 4232}},
	{"SampleId ShadingRateKHR FragInvocationCountEXT", fragment, 0, is.Int32, 0, []int{4354, 4490, 4217}},
	{"FragSizeEXT", fragment, 0, is.IVec2, 0, []int{4220}},
	{"SampleMask", fragment, fragment, is.Int32, anyLength, []int{4357}},
	{"FragDepth", 0, fragment, is.Float32, 0, []int{4213}},
	{"FragStencilRefEXT", 0, fragment, is.Int, 0, []int{4223}},

	{"GlobalInvocationId LocalInvocationId NumWorkgroups WorkgroupId WorkgroupSize", workgroups, 0, is.IVec3, 0, []int{4236, 4281, 4296, 4422, 4425}},
	{"LocalInvocationIndex NumSubgroups SubgroupId", workgroups, 0, is.Int32, 0, []int{4284, 4293, 4367}},
	{`DeviceIndex SubgroupSize SubgroupLocalInvocationId SMCountNV SMIDNV WarpsPerSMNV WarpIDNV CoreCountARM CoreMaxIDARM CoreIDARM WarpMaxIDARM
		WarpIDARM`, all, 0, is.Int32, 0, []int{4205, 4382, 4380, 4363, 4365, 4418, 4420, 7595, 7597, 7599, 7601, 7603}},
	{"SubgroupEqMask SubgroupGeMask SubgroupGtMask SubgroupLeMask SubgroupLtMask", all, 0, is.IVec4, 0, []int{4370, 4372, 4374, 4376, 4378}},

	{"LaunchIdKHR LaunchSizeKHR", listing.Rays, 0, is.IVec3, 0, []int{4266, 4269}},
	{"WorldRayOriginKHR WorldRayDirectionKHR", rays, 0, is.Vec3, 0, []int{4431, 4428}},
	{"RayTminKHR RayTmaxKHR", rays, 0, is.Float32, 0, []int{4351, 4348}},
	{"IncomingRayFlagsKHR CullMaskKHR", rays, 0, is.Int32, 0, []int{4248, 6735}},
	{"ObjectRayOriginKHR ObjectRayDirectionKHR", candidates, 0, is.Vec3, 0, []int{4302, 4299}},
	{"InstanceId InstanceCustomIndexKHR RayGeometryIndexKHR", candidates, 0, is.Int32, 0, []int{4254, 4251, 4345}},
	{"ObjectToWorldKHR WorldToObjectKHR", candidates, 0, is.Matrix, 0, []int{4305, 4434}},
	{"HitKindKHR", listing.Hits, 0, is.Int32, 0, []int{4242}},
	{"HitTNV", listing.Hits, 0, is.Float32, 0, []int{4245}},
	{"HitTriangleVertexPositionsKHR", listing.Hits, 0, is.Vec3, 3, []int{8747}},

	{"CullPrimitiveEXT", 0, listing.Mesh, is.Bool, 0, []int{7034}},
	{"PrimitivePointIndicesEXT", 0, listing.Mesh, is.Int32, anyLength, []int{7041}},
	{"PrimitiveLineIndicesEXT", 0, listing.Mesh, is.IVec2, anyLength, []int{7047}},
	{"PrimitiveTriangleIndicesEXT", 0, listing.Mesh, is.IVec3, anyLength, []int{7053}},
}

// builtInVUIDs has the VUIDs of one built-in that are not the first: those of a wrong input, of a wrong
// output, of any other storage class, and of its type.
type builtInVUIDs struct{ input, output, class, holds int }

// irregularVUIDs has the built-ins whose VUIDs do not simply count up.
var irregularVUIDs = map[spirv.BuiltIn]builtInVUIDs{
	spirv.BuiltInPosition:                    {4319, 4320, 4320, 4321},
	spirv.BuiltInPointSize:                   {4315, 4316, 4316, 4317},
	spirv.BuiltInClipDistance:                {4188, 4189, 4190, 4191},
	spirv.BuiltInCullDistance:                {4197, 4198, 4199, 4200},
	spirv.BuiltInLayer:                       {4274, 4275, 4274, 4276},
	spirv.BuiltInViewportIndex:               {4406, 4407, 4406, 4408},
	spirv.BuiltInPrimitiveId:                 {4336, 4334, 4335, 4337},
	spirv.BuiltInTessLevelOuter:              {4391, 4392, 4391, 4393},
	spirv.BuiltInTessLevelInner:              {4395, 4396, 4395, 4397},
	spirv.BuiltInPrimitivePointIndicesEXT:    {7043, 7043, 7043, 7044},
	spirv.BuiltInPrimitiveLineIndicesEXT:     {7049, 7049, 7049, 7050},
	spirv.BuiltInPrimitiveTriangleIndicesEXT: {7055, 7055, 7055, 7056},
}

// primitiveBuiltIns has those that a mesh shader gives for each primitive: the VUID that asks for a decoration or for
// the execution mode, that of the type, and those of the length of a plain array and of an array of blocks.
var primitiveBuiltIns = map[spirv.BuiltIn]struct {
	mode                        spirv.ExecutionMode
	vuid, holds, plain, inBlock int
}{
	spirv.BuiltInLayer:                       {0, 7039, 10592, 10593, 10594},
	spirv.BuiltInViewportIndex:               {0, 7060, 10601, 10602, 10603},
	spirv.BuiltInPrimitiveId:                 {0, 7040, 10595, 10596, 10597},
	spirv.BuiltInPrimitiveShadingRateKHR:     {0, 7059, 10598, 10599, 10600},
	spirv.BuiltInCullPrimitiveEXT:            {0, 7038, 7036, 10589, 10590},
	spirv.BuiltInPrimitivePointIndicesEXT:    {spirv.ExecutionModeOutputPoints, 7042, 7044, 7046, 7046},
	spirv.BuiltInPrimitiveLineIndicesEXT:     {spirv.ExecutionModeOutputLinesEXT, 7048, 7050, 7052, 7052},
	spirv.BuiltInPrimitiveTriangleIndicesEXT: {spirv.ExecutionModeOutputTrianglesEXT, 7054, 7056, 7058, 7058},
}

var heapVUIDs = map[spirv.BuiltIn]int{spirv.BuiltInSamplerHeapEXT: 11239, spirv.BuiltInResourceHeapEXT: 11241}

// builtInRule is all that holds for one built-in.
type builtInRule struct {
	*builtIn
	value spirv.BuiltIn
	first int
	vuid  builtInVUIDs
}

var builtInRules = sync.OnceValue(func() map[spirv.BuiltIn]builtInRule {
	rules := map[spirv.BuiltIn]builtInRule{}
	for i := range builtInRows {
		row := &builtInRows[i]
		for j, value := range rule.Enumerants[spirv.BuiltIn](spirv.KindBuiltIn, row.names) {
			first := row.vuids[j]
			class := first + 1
			if row.in == all {
				class = first
			}
			rules[value] = builtInRule{row, value, first, cmp.Or(irregularVUIDs[value], builtInVUIDs{class, class, class, class + 1})}
		}
	}
	return rules
})

func builtInVUID(b spirv.BuiltIn, number int) string {
	return fmt.Sprintf("VUID-%v-%[1]v-%05d", b, number)
}

// need is Vulkan for a rule about a built-in, whose VUID has the given number.
func (c checker) need(b spirv.BuiltIn, number int, ok bool, format string, args ...any) {
	if !ok {
		c.Vulkan(builtInVUID(b, number), false, format, args...)
	}
}

func (c checker) builtIns() {
	if !c.IsVulkan() {
		return
	}
	usedIn := map[*inst]listing.Stages{} // of the structs of built-ins
	for _, e := range c.Entries {
		for _, variable := range e.Interface {
			usedIn[c.DataType(variable).Innermost] |= variable.UsedIn()
			if e.In(listing.Mesh & variable.UsedIn()) {
				c.eachBuiltIn(variable, func(on *inst, d listing.Decoration) { c.perPrimitive(e, variable, on, d) })
			}
		}
	}
	for _, in := range c.Decorated {
		for _, d := range in.Decorations() {
			if d.Kind == spirv.DecorationBuiltIn && in.Op != spirv.OpDecorationGroup && !in.Unsound {
				c.Check(in)
				c.builtInType(in, d, usedIn[in]|in.UsedIn())
			}
		}
	}
	use := func(_ *inst, d listing.Decoration) { c.builtInUse(c.In, spirv.BuiltIn(d.Value())) }
	for _, in := range c.Variables {
		c.eachBuiltIn(in, use)
	}
	for _, in := range c.Decorated {
		if in.IsConstant() {
			c.eachBuiltIn(in, use)
		}
	}
}

// eachBuiltIn begins a check of a variable or constant for each built-in that it is or has as a member.
func (c checker) eachBuiltIn(in *inst, check func(on *inst, d listing.Decoration)) {
	for _, on := range [...]*inst{in, c.DataType(in).Innermost} {
		if on != in && !on.IsBuiltInBlock() {
			continue
		}
		c.Spend(len(on.Decorations()))
		for _, d := range on.Decorations() {
			if d.Kind == spirv.DecorationBuiltIn {
				c.Check(in)
				check(on, d)
			}
		}
	}
}

func (c checker) builtInType(on *inst, d listing.Decoration, usedIn listing.Stages) {
	b := spirv.BuiltIn(d.Value())
	c.Vulkan("BuiltIn-04668", b != spirv.BuiltInVertexId, "Vulkan has no VertexId; use VertexIndex")
	if d.Member != listing.Whole {
		c.Need(!strings.HasPrefix(b.String(), "Subgroup") && !rule.Named(b, "NumSubgroups SamplerHeapEXT ResourceHeapEXT"), "%v cannot be a member", b)
	} else if b == spirv.BuiltInTessLevelInner || b == spirv.BuiltInTessLevelOuter {
		c.Vulkan("TessLevelInner-10880", on.Decorated(spirv.DecorationPatch), "%v must also be decorated Patch", b)
		c.Check(on)
	}
	r, known := builtInRules()[b]
	if !known {
		return
	}
	t := on.Member(d.Member)
	if on.IsVariable() {
		t = c.DataType(on)
	} else if on.IsConstant() {
		t = on.Type
	}
	// Some stages have one for each vertex or primitive, in an array.
	inPrimitive, eachPrimitive := primitiveBuiltIns[b]
	eachVertex, inMesh := r.out == geometry, usedIn&listing.Mesh != 0 && r.length == 0
	fits := c.fitsBuiltIn(t, r) && (!inMesh || !eachPrimitive || !on.IsVariable())
	if on.IsVariable() && t.Is(is.Array) && (eachVertex && usedIn&(vertex|fragment) == 0 || eachPrimitive && r.length == 0) {
		fits = fits || c.fitsBuiltIn(t.Elem, r)
	}
	if !fits && (usedIn != 0 || !eachVertex) {
		wanted := r.holds.String()
		if r.holds == is.Matrix {
			wanted = "mat4x3<f32>"
		} else if r.length > 0 {
			wanted = fmt.Sprintf("an array of %d, each %s", r.length, wanted)
		} else if r.length == anyLength || inMesh && on.IsVariable() {
			wanted = "an array, each element " + wanted
		}
		if inMesh && eachPrimitive {
			r.vuid.holds = inPrimitive.holds
		}
		c.need(b, r.vuid.holds, false, "%v must be %s, but is %s", b, wanted, t)
	}
}

func (c checker) fitsBuiltIn(t *inst, r builtInRule) bool {
	if r.length == 0 {
		return t.Is(r.holds) && (r.holds != is.Matrix || t.Lanes == 4 && t.Elem.Is(is.Vec3))
	}
	length, _ := c.Length(t)
	return t.Is(is.Array) && t.Elem.Is(r.holds) && (r.length == anyLength || length == uint64(r.length))
}

// builtInUse checks the storage class of a built-in, and the stages that use it.
func (c checker) builtInUse(in *inst, b spirv.BuiltIn) {
	class, used := in.Type.Class, in.UsedIn()
	if number, isHeap := heapVUIDs[b]; isHeap {
		c.need(b, number, class == spirv.StorageClassUniformConstant, "%v must be in UniformConstant", b)
	}
	r, known := builtInRules()[b]
	if !known {
		return
	}
	if in.IsVariable() {
		c.need(b, r.vuid.class, class == spirv.StorageClassInput && r.in != 0 || class == spirv.StorageClassOutput && r.out != 0, "%v cannot be in %v", b, class)
	}
	if used&all&^(r.in|r.out) != 0 {
		c.OnlyIn(builtInVUID(b, r.first), used, r.in|r.out, b.String())
	}
	if wrong := used & all &^ r.in; class == spirv.StorageClassInput {
		c.need(b, r.vuid.input, wrong == 0, "in the stage %v, %v must be an output", wrong, b)
	} else if wrong = used & all &^ r.out; class == spirv.StorageClassOutput {
		c.need(b, r.vuid.output, wrong == 0, "in the stage %v, %v must be an input", wrong, b)
	}
	switch b {
	case spirv.BuiltInFragDepth:
		c.need(b, 4216, used&listing.NoDepthReplacing == 0, "a shader that uses FragDepth needs the execution mode DepthReplacing")
	case spirv.BuiltInLayer, spirv.BuiltInViewportIndex:
		own := map[spirv.BuiltIn]spirv.Capability{spirv.BuiltInLayer: spirv.CapabilityShaderLayer, spirv.BuiltInViewportIndex: spirv.CapabilityShaderViewportIndex}[b]
		c.need(b, r.first+1, used&(vertex|listing.TessellationEvaluation) == 0 || c.HasAny(own, spirv.CapabilityShaderViewportIndexLayerEXT),
			"before the geometry stage, %v needs the capability %v or ShaderViewportIndexLayerEXT", b, own)
	case spirv.BuiltInPrimitiveId:
		c.Vulkan("VUID-PrimitiveId-Fragment-04333", used&fragment == 0 ||
			c.HasAny(spirv.CapabilityGeometry, spirv.CapabilityTessellation, spirv.CapabilityMeshShadingEXT, spirv.CapabilityMeshShadingNV),
			"in a fragment shader, PrimitiveId needs the capability Geometry, Tessellation, MeshShadingEXT or MeshShadingNV")
	}
}

// perPrimitive checks a built-in of a variable that a mesh shader lists.
func (c checker) perPrimitive(e *listing.Entry, variable, on *inst, d listing.Decoration) {
	b := spirv.BuiltIn(d.Value())
	row, each := primitiveBuiltIns[b]
	if !each {
		return
	}
	if row.mode != 0 {
		c.need(b, row.vuid, e.Count(row.mode) > 0, "%v needs the execution mode %v", b, row.mode)
	} else {
		c.need(b, row.vuid, variable.Decorated(spirv.DecorationPerPrimitiveEXT) || on.MemberDecorated(d.Member, spirv.DecorationPerPrimitiveEXT),
			"in a mesh shader, %v must also be decorated PerPrimitiveEXT", b)
	}
	if on != variable {
		row.plain = row.inBlock
		c.need(b, row.holds, on.Decorated(spirv.DecorationBlock), "in a mesh shader, the struct that has %v must be decorated Block", b)
	}
	length, known := c.Length(c.DataType(variable))
	primitives := e.Mode(spirv.ExecutionModeOutputPrimitivesEXT).Arg(2)
	c.need(b, row.plain, !known || length == uint64(primitives), "the array of %v has %d elements, but OutputPrimitivesEXT is %d", b, length, primitives)
}

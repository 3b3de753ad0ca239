package instruction

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
)

const (
	// A ray is given as its origin, the start of its interval, its direction and the end.
	origin, direction = is.Vec3, is.Vec3
	distance          = is.Float32
	scene             = is.AccelerationStructure
	word              = is.Int32
	committed         = is.Int32 | is.Constant
	tracers           = listing.RayGeneration | listing.ClosestHit | listing.Miss
)

var rayRows = []row{
	{"TraceRayKHR", wants{is.Any, scene, word, word, word, word, word, origin, distance, direction, distance}, func(c *checker) {
		c.onlyIn(tracers)
		c.payload(10)
	}},
	{"ExecuteCallableKHR", wants{is.Any, is.Uint32}, func(c *checker) {
		c.onlyIn(tracers | listing.Callable)
		c.variableIn(1, spirv.StorageClassCallableDataKHR, spirv.StorageClassIncomingCallableDataKHR)
	}},
	{"ReportIntersectionKHR", wants{is.Bool, distance, is.Uint32}, func(c *checker) { c.onlyIn(listing.Intersection) }},
	{"IgnoreIntersectionKHR TerminateRayKHR", nil, func(c *checker) { c.onlyIn(listing.AnyHit) }},
	{"ConvertUToAccelerationStructureKHR", wants{scene}, func(c *checker) { c.handle("the address", c.typ(0)) }},

	{"RayQueryInitializeKHR", wants{is.Any, is.Any, scene, word, word, origin, distance, direction, distance}, query},
	{"RayQueryTerminateKHR RayQueryConfirmIntersectionKHR RayQueryGenerateIntersectionKHR", wants{is.Any, is.Any, distance}, query},
	{`RayQueryProceedKHR RayQueryGetIntersectionFrontFaceKHR RayQueryGetIntersectionCandidateAABBOpaqueKHR RayQueryIsSphereHitNV RayQueryIsLSSHitNV`,
		wants{is.Bool, is.Any, committed}, query},
	{"RayQueryGetRayTMinKHR RayQueryGetIntersectionTKHR RayQueryGetIntersectionSphereRadiusNV RayQueryGetIntersectionLSSHitValueNV", wants{distance, is.Any, committed}, query},
	{`RayQueryGetRayFlagsKHR RayQueryGetIntersectionTypeKHR RayQueryGetIntersectionInstanceCustomIndexKHR RayQueryGetIntersectionInstanceIdKHR
		RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR RayQueryGetIntersectionGeometryIndexKHR RayQueryGetIntersectionPrimitiveIndexKHR
		RayQueryGetIntersectionClusterIdNV`, wants{word, is.Any, committed}, query},
	{"RayQueryGetIntersectionBarycentricsKHR", wants{is.Vec2, is.Any, committed}, query},
	{`RayQueryGetIntersectionObjectRayDirectionKHR RayQueryGetIntersectionObjectRayOriginKHR RayQueryGetWorldRayDirectionKHR RayQueryGetWorldRayOriginKHR
		RayQueryGetIntersectionSpherePositionNV`, wants{is.Vec3, is.Any, committed}, query},
	{"RayQueryGetIntersectionObjectToWorldKHR RayQueryGetIntersectionWorldToObjectKHR", wants{is.Matrix, is.Any, committed}, query},
	{"RayQueryGetIntersectionTriangleVertexPositionsKHR RayQueryGetIntersectionLSSPositionsNV RayQueryGetIntersectionLSSRadiiNV", wants{is.Array, is.Any, committed}, query},

	{"HitObjectTraceRayNV HitObjectTraceRayEXT HitObjectTraceReorderExecuteEXT",
		wants{is.Any, is.Any, scene, word, word, word, word, word, origin, distance, direction, distance, is.Any, word, word}, func(c *checker) { c.hitWithPayload(11) }},
	{"HitObjectTraceRayMotionNV HitObjectTraceRayMotionEXT HitObjectTraceMotionReorderExecuteEXT",
		wants{is.Any, is.Any, scene, word, word, word, word, word, origin, distance, direction, distance, is.Float32, is.Any, word, word}, func(c *checker) { c.hitWithPayload(12) }},
	{"HitObjectExecuteShaderNV HitObjectExecuteShaderEXT HitObjectReorderExecuteShaderEXT", wants{is.Any, is.Any, is.Any, word, word}, func(c *checker) { c.hitWithPayload(1) }},
	{"HitObjectRecordHitNV", wants{is.Any, is.Any, scene, word, word, word, is.Uint32, is.Uint32, is.Uint32, origin, distance, direction, distance}, hitWithAttributes},
	{"HitObjectRecordHitMotionNV", wants{is.Any, is.Any, scene, word, word, word, is.Uint32, is.Uint32, is.Uint32, origin, distance, direction, distance, is.Float32}, hitWithAttributes},
	{"HitObjectRecordHitWithIndexNV", wants{is.Any, is.Any, scene, word, word, word, is.Uint32, is.Uint32, origin, distance, direction, distance}, hitWithAttributes},
	{"HitObjectRecordHitWithIndexMotionNV", wants{is.Any, is.Any, scene, word, word, word, is.Uint32, is.Uint32, origin, distance, direction, distance, is.Float32}, hitWithAttributes},
	{"HitObjectGetAttributesNV HitObjectGetAttributesEXT", nil, hitWithAttributes},
	{"HitObjectRecordFromQueryEXT", wants{is.Any, is.Any, is.Any, word}, func(c *checker) {
		c.object(1, spirv.OpTypeRayQueryKHR)
		hitWithAttributes(c)
	}},
	{"HitObjectRecordMissNV HitObjectRecordMissMotionNV", wants{is.Any, is.Any, is.Uint32, origin, distance, direction, distance, is.Float32}, hit},
	{"HitObjectRecordMissEXT HitObjectRecordMissMotionEXT", wants{is.Any, is.Any, word, word, origin, distance, direction, distance, is.Float32}, hit},
	{"HitObjectRecordEmptyNV HitObjectRecordEmptyEXT HitObjectSetShaderBindingTableRecordIndexEXT", wants{is.Any, is.Any, word}, hit},
	{"HitObjectIsEmptyNV HitObjectIsHitNV HitObjectIsMissNV HitObjectIsEmptyEXT HitObjectIsHitEXT HitObjectIsMissEXT HitObjectIsSphereHitNV HitObjectIsLSSHitNV", wants{is.Bool}, hit},
	{`HitObjectGetCurrentTimeNV HitObjectGetRayTMaxNV HitObjectGetRayTMinNV HitObjectGetCurrentTimeEXT HitObjectGetRayTMaxEXT HitObjectGetRayTMinEXT
		HitObjectGetSphereRadiusNV`, wants{is.Float32}, hit},
	{`HitObjectGetHitKindNV HitObjectGetPrimitiveIndexNV HitObjectGetGeometryIndexNV HitObjectGetInstanceIdNV HitObjectGetInstanceCustomIndexNV
		HitObjectGetShaderBindingTableRecordIndexNV HitObjectGetClusterIdNV HitObjectGetHitKindEXT HitObjectGetPrimitiveIndexEXT HitObjectGetGeometryIndexEXT
		HitObjectGetInstanceIdEXT HitObjectGetInstanceCustomIndexEXT HitObjectGetShaderBindingTableRecordIndexEXT HitObjectGetRayFlagsEXT`, wants{word}, hit},
	{`HitObjectGetObjectRayOriginNV HitObjectGetObjectRayDirectionNV HitObjectGetWorldRayOriginNV HitObjectGetWorldRayDirectionNV HitObjectGetSpherePositionNV
		HitObjectGetObjectRayOriginEXT HitObjectGetObjectRayDirectionEXT HitObjectGetWorldRayOriginEXT HitObjectGetWorldRayDirectionEXT`, wants{is.Vec3}, hit},
	{"HitObjectGetShaderRecordBufferHandleNV HitObjectGetShaderRecordBufferHandleEXT", wants{is.IVec2}, hit},
	{"HitObjectGetWorldToObjectNV HitObjectGetObjectToWorldNV HitObjectGetWorldToObjectEXT HitObjectGetObjectToWorldEXT", wants{is.Matrix}, hit},
	{"HitObjectGetIntersectionTriangleVertexPositionsEXT HitObjectGetLSSPositionsNV HitObjectGetLSSRadiiNV", wants{is.Array}, hit},
	{"ReorderThreadWithHitObjectNV ReorderThreadWithHitObjectEXT", wants{is.Any, is.Any, word, word}, hit},
	{"ReorderThreadWithHintNV ReorderThreadWithHintEXT", wants{is.Any, word, word}, nil},
	{`ReorderThreadWithHitObjectNV ReorderThreadWithHitObjectEXT ReorderThreadWithHintNV ReorderThreadWithHintEXT HitObjectReorderExecuteShaderEXT
		HitObjectTraceReorderExecuteEXT HitObjectTraceMotionReorderExecuteEXT`, nil, func(c *checker) {
		c.onlyIn(listing.RayGeneration)
		c.Need(len(c.args) != len(c.op.Info().Operands)-1, "a hint needs the number of its bits")
	}},
}

func (c *checker) payload(i int) {
	c.variableIn(i, spirv.StorageClassRayPayloadKHR, spirv.StorageClassIncomingRayPayloadKHR)
}

// object checks that the operand at index i points to a ray query or a hit object, and a result that is a composite.
func (c *checker) object(i int, kinds ...spirv.Op) {
	c.Need(slices.Contains(kinds, c.typ(i).Elem.Op), "%s must point to an %v", c.arg(i), kinds[0])
	length, _ := c.Length(c.result)
	switch name := c.op.String(); {
	case c.result.Is(is.Matrix):
		c.Need(c.result.Lanes == 4 && c.result.Elem.Is(is.Vec3), "the result must be mat4x3<f32>, but is %s", c.result)
	case c.result.Is(is.Array):
		element, count := is.Vec3, uint64(2)
		if strings.Contains(name, "Radii") {
			element = is.Float32
		} else if strings.Contains(name, "Triangle") {
			count = 3
		}
		c.Need(length == count && c.result.Elem.Is(element), "the result must be an array of %d, each %v", count, element)
	}
}

func query(c *checker) { c.object(0, spirv.OpTypeRayQueryKHR) }

func hit(c *checker) {
	c.onlyIn(tracers)
	c.object(0, spirv.OpTypeHitObjectEXT, spirv.OpTypeHitObjectNV)
}

func (c *checker) hitWithPayload(i int) {
	hit(c)
	c.payload(i)
}

func hitWithAttributes(c *checker) {
	hit(c)
	c.variableIn(len(c.args)-1, spirv.StorageClassHitObjectAttributeEXT, spirv.StorageClassHitObjectAttributeNV)
}

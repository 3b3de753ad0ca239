package module

import (
	"fmt"
	"slices"
	"sync"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

// target is a set of the things that a decoration may be on.
type target uint16

const (
	onMember target = 1 << iota
	onVariable
	onPointerParameter // or another memory object declaration
	onStruct
	onStrided
	onScalarSpecConstant
	onConstant
	onOther

	onID           = ^onMember
	onMemoryObject = onVariable | onPointerParameter
)

// decorationTargets says what each decoration may be on. One without a row may be on anything.
var decorationTargets = [...]struct {
	targets     target
	description string
	decorations string
}{
	{onMember, "a member", "RowMajor ColMajor MatrixStride"},
	{onScalarSpecConstant, "a scalar specialization constant", "SpecId"},
	{onStruct, "a struct type", "Block BufferBlock GLSLShared GLSLPacked CPacked"},
	{onStrided, "an array or pointer type", "ArrayStride"},
	{onVariable | onMember | onConstant | onScalarSpecConstant, "a variable, a member or a constant", "BuiltIn"},
	{onMemoryObject | onMember, "a variable, a pointer parameter or a member",
		"NoPerspective Flat Patch Centroid Sample Restrict Volatile Coherent NonWritable NonReadable XfbBuffer XfbStride Component Stream PerPrimitiveEXT"},
	{onMemoryObject, "a variable or a pointer parameter", "Aliased RestrictPointer AliasedPointer"},
	{onVariable | onMember, "a variable or a member", "Invariant Location"},
	{onVariable, "a variable", "Constant Index Binding DescriptorSet InputAttachmentIndex"},
	{onID, "an id, and not on a member", `Uniform UniformId SaturatedConversion FuncParamAttr FPRoundingMode FPFastMathMode LinkageAttributes
		NoContraction Alignment MaxByteOffset AlignmentId MaxByteOffsetId NoSignedWrap NoUnsignedWrap NonUniform CounterBuffer ArrayStrideIdEXT`},
}

// decorationClasses has the decorations that Vulkan allows only in some storage classes.
var decorationClasses = [...]struct{ vuid, decorations, classes string }{
	{"Location-06672", "Location Component", `Input Output RayPayloadKHR IncomingRayPayloadKHR HitAttributeKHR CallableDataKHR
		IncomingCallableDataKHR ShaderRecordBufferKHR HitObjectAttributeNV HitObjectAttributeEXT TileImageEXT`},
	{"", "Index", "Output"},
	{"DescriptorSet-06491", "Binding DescriptorSet", "StorageBuffer Uniform UniformConstant TileAttachmentQCOM"},
	{"InputAttachmentIndex-06678", "InputAttachmentIndex", "UniformConstant"},
	{"Flat-04670", "Flat NoPerspective Centroid Sample", "Input Output"},
	{"PerVertexKHR-06777", "PerVertexKHR", "Input"},
	{"Invariant-04677", "Invariant", "Input Output"},
}

// placement is the rows of the two tables above for one decoration.
type placement struct {
	targets           target
	description, vuid string
	classes           []spirv.StorageClass
}

var placements = sync.OnceValue(func() map[spirv.Decoration]placement {
	all := map[spirv.Decoration]placement{}
	for _, row := range decorationTargets {
		for _, d := range rule.Enumerants[spirv.Decoration](spirv.KindDecoration, row.decorations) {
			all[d] = placement{targets: row.targets, description: row.description}
		}
	}
	for _, row := range decorationClasses {
		for _, d := range rule.Enumerants[spirv.Decoration](spirv.KindDecoration, row.decorations) {
			p := all[d]
			p.vuid, p.classes = row.vuid, rule.Enumerants[spirv.StorageClass](spirv.KindStorageClass, row.classes)
			all[d] = p
		}
	}
	return all
})

func targetOf(in *inst) target {
	switch in.Op {
	case spirv.OpVariable, spirv.OpUntypedVariableKHR:
		return onVariable
	case spirv.OpFunctionParameter, spirv.OpRawAccessChainNV, spirv.OpBufferPointerEXT:
		if in.Type.Is(is.Pointer) {
			return onPointerParameter
		}
	case spirv.OpTypeStruct:
		return onStruct
	case spirv.OpTypeArray, spirv.OpTypeRuntimeArray, spirv.OpTypePointer, spirv.OpTypeUntypedPointerKHR:
		return onStrided
	case spirv.OpSpecConstantTrue, spirv.OpSpecConstantFalse, spirv.OpSpecConstant, spirv.OpSpecConstantDataKHR:
		return onScalarSpecConstant
	}
	if in.IsConstant() {
		return onConstant
	}
	return onOther
}

// annotations checks the instructions that name and decorate.
func (c checker) annotations() {
	for in := range c.Globals() {
		if class := in.Op.Info().Class; class != spirv.ClassAnnotation && class != spirv.ClassDebug || in.Unsound {
			continue
		}
		c.Check(in)
		first := c.Ref(in, 0)
		switch in.Op {
		case spirv.OpMemberName:
			c.hasMember(first, in.Arg(1))
		case spirv.OpGroupDecorate, spirv.OpGroupMemberDecorate:
			for i, def := range c.Refs(in) {
				c.Need((def.Op == spirv.OpDecorationGroup) == (i == 0), "its first operand, and no other, must be a decoration group")
				if i > 0 && in.Op == spirv.OpGroupMemberDecorate {
					c.hasMember(def, in.Arg(i+1))
				}
			}
		}
		if d, decorates := listing.DecorationOf(in); decorates {
			c.annotation(in, first, d)
		}
	}
}

func (c checker) hasMember(t *inst, index uint32) {
	c.Need(t.Op == spirv.OpTypeStruct && uint64(index) < uint64(len(t.Members)), "%s must be a struct with a member %d", t, index)
}

func (c checker) annotation(in, on *inst, d listing.Decoration) {
	kind := targetOf(on)
	if d.Member != listing.Whole {
		kind = onMember
		c.hasMember(on, in.Arg(1))
	}
	if byID := in.Op == spirv.OpDecorateId || in.Op == spirv.OpMemberDecorateIdEXT; byID || in.Op == spirv.OpDecorate {
		c.Need(takesIDs(spirv.KindDecoration, uint32(d.Kind)) == byID, "OpDecorateId is for the decorations that take ids, and OpDecorate for the rest; %v has the wrong one", d.Kind)
		c.Need(in.Op != spirv.OpMemberDecorateIdEXT || d.Kind == spirv.DecorationOffsetIdEXT, "it can only give OffsetIdEXT")
		c.Need(!byID || on.Op != spirv.OpDecorationGroup, "a decoration that takes ids cannot be on a group")
		for i, operand := range c.Refs(in) {
			c.Need(i == 0 || operand.At < on.At, "its operand %s must be defined before %s", operand, on)
		}
	}
	if in.Op == spirv.OpDecorateString || in.Op == spirv.OpMemberDecorateString {
		c.Need(slices.Contains(c.Kinds(in), spirv.KindLiteralString), "%v takes no string", d.Kind)
	}
	c.Vulkan("GLSLShared-04669", d.Kind != spirv.DecorationGLSLShared && d.Kind != spirv.DecorationGLSLPacked, "%v cannot be used; give offsets and strides", d.Kind)
	if on.Op == spirv.OpDecorationGroup {
		return
	}
	p := placements()[d.Kind]
	c.Need(p.targets == 0 || p.targets&kind != 0, "%v is on %s, but must be on %s", d.Kind, on, p.description)
	if d.Kind == spirv.DecorationBuiltIn && kind != onMember {
		isSize := spirv.BuiltIn(d.Value()) == spirv.BuiltInWorkgroupSize && c.Has(spirv.CapabilityShader)
		c.Need(on.IsConstant() == isSize, "a shader's WorkgroupSize must be a constant, and any other built-in a variable; %s is not", on)
	}
	if p.classes != nil && on.Type.Is(is.Pointer) && !on.Type.PointsInto(p.classes...) {
		c.Vulkan(p.vuid, false, "%v is on %s, which is in %v; it is only for %v", d.Kind, on, on.Type.Class, fmt.Sprint(p.classes))
	}
}

package module

import (
	"slices"
	"strconv"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

// exclusive has the pairs of decorations that cannot be on the same thing.
var exclusive = map[spirv.Decoration]spirv.Decoration{
	spirv.DecorationBlock:           spirv.DecorationBufferBlock,
	spirv.DecorationRowMajor:        spirv.DecorationColMajor,
	spirv.DecorationRestrict:        spirv.DecorationAliased,
	spirv.DecorationRestrictPointer: spirv.DecorationAliasedPointer,
	spirv.DecorationOffsetIdEXT:     spirv.DecorationOffset,
	spirv.DecorationFPFastMathMode:  spirv.DecorationNoContraction,
}

var mayWrap = rule.LazyOpSet("IAdd ISub IMul ShiftLeftLogical SNegate ExtInst ExtInstWithForwardRefsKHR")

// decorations checks each decoration against what it is on, and against the others there.
func (c checker) decorations() {
	for _, in := range c.Decorated {
		if c.Poller.Tick(); in.Op == spirv.OpDecorationGroup || in.Unsound {
			continue
		}
		all := in.Decorations()
		for i, d := range all {
			c.Check(in)
			if i > 0 && all[i-1].Kind == d.Kind && all[i-1].Member == d.Member && !d.ByGroup && !all[i-1].ByGroup {
				c.Need(rule.Named(d.Kind, "UserSemantic UserTypeGOOGLE FuncParamAttr CacheControlLoadINTEL CacheControlStoreINTEL"),
					"%s has %v a second time", part(d.Member), d.Kind)
			}
			if other, has := exclusive[d.Kind]; has && in.MemberDecorated(d.Member, other) {
				c.Need(false, "%s cannot have both %v and %v", part(d.Member), d.Kind, other)
			}
			c.decoration(in, d)
		}
	}
	for _, f := range c.Functions {
		c.Check(f.Inst)
		c.Need(slices.ContainsFunc(f.Inst.Decorations(), isImport) == (f.Blocks == nil), "a function must have either a body or the linkage Import")
	}
}

// part names a member, or the whole, in a message.
func part(member int) string {
	if member == listing.Whole {
		return "it"
	}
	return "member " + strconv.Itoa(member)
}

func isImport(d listing.Decoration) bool {
	return d.Kind == spirv.DecorationLinkageAttributes && spirv.LinkageType(d.Args[len(d.Args)-1]) == spirv.LinkageTypeImport
}

func (c checker) decoration(in *inst, d listing.Decoration) {
	switch d.Kind {
	case spirv.DecorationRelaxedPrecision:
		c.Need(!in.IsType() || d.Member != listing.Whole, "RelaxedPrecision cannot be on a type")
	case spirv.DecorationCoherent, spirv.DecorationVolatile:
		c.Need(c.MemoryModel != spirv.MemoryModelVulkan, "under the Vulkan memory model, memory operands take the place of %v", d.Kind)
	case spirv.DecorationNonWritable, spirv.DecorationNonReadable:
		if d.Member == listing.Whole && in.Type.Is(is.Pointer) {
			c.accessDecoration(in, d.Kind)
		}
	case spirv.DecorationUniform, spirv.DecorationUniformId:
		if c.Need(in.Type.Is(is.Data), "%v must be on a value", d.Kind); d.Kind == spirv.DecorationUniformId {
			c.ExecutionScope(c.Def(d.Value()))
		}
	case spirv.DecorationNoSignedWrap, spirv.DecorationNoUnsignedWrap:
		c.Need(mayWrap()[in.Op], "%v is only for adding, subtracting, multiplying, negating and shifting left", d.Kind)
	case spirv.DecorationFPRoundingMode:
		c.roundingMode(in, spirv.FPRoundingMode(d.Value()))
	case spirv.DecorationFPFastMathMode, spirv.DecorationNoContraction:
		flags := spirv.FPFastMathMode(d.Value())
		c.fastMathFlags(flags)
		c.Need((in.Stages()|in.UsedIn())&listing.FastMathDefault == 0 || d.Kind == spirv.DecorationFPFastMathMode && flags&spirv.FPFastMathModeFast == 0,
			"an entry point with FPFastMathDefault can use neither NoContraction nor Fast")
	case spirv.DecorationLinkageAttributes:
		c.Need(in.Op != spirv.OpVariable || len(in.Args) < 2 || !isImport(d), "a variable that is imported can have no initializer")
	case spirv.DecorationLocation:
		c.Need(in.IsVariable() || d.Member != listing.Whole, "Location must be on a variable or a member")
		c.notBuiltIn(in, d)
	case spirv.DecorationComponent:
		c.notBuiltIn(in, d)
		c.component(in, d)
	case spirv.DecorationArrayStride:
		c.Need(!in.Is(is.Arrays) || !in.Elem.IsBlock(), "an array of blocks can have no stride")
	case spirv.DecorationArrayStrideIdEXT, spirv.DecorationOffsetIdEXT:
		c.Need(in.Holds(listing.Descriptor) && (in.Is(is.Arrays) || d.Member != listing.Whole),
			"%v is only for an array, or a member of a struct, that holds descriptors", d.Kind)
		c.Expect("its operand", c.Def(d.Value()).Type, is.Int32, nil)
		value, known := c.Def(d.Value()).Value()
		c.Need(!known || value != 0 || d.Kind == spirv.DecorationOffsetIdEXT, "its stride is zero")
	}
}

func (c checker) notBuiltIn(in *inst, d listing.Decoration) {
	c.Vulkan("Location-04915", !in.IsVariable() || !in.Decorated(spirv.DecorationBuiltIn), "a built-in can have no %v", d.Kind)
}

// accessDecoration checks NonWritable or NonReadable on a pointer.
func (c checker) accessDecoration(in *inst, kind spirv.Decoration) {
	class, held := in.Type.Class, c.DataType(in).Innermost
	if in.Op == spirv.OpBufferPointerEXT {
		c.Need(kind != spirv.DecorationNonWritable || class != spirv.StorageClassUniform, "a pointer into a uniform buffer cannot be NonWritable")
		return
	}
	isBuffer := class == spirv.StorageClassUniform && held.IsBlock() || class == spirv.StorageClassStorageBuffer && (held.Is(is.Struct) || in.Type.Is(is.UntypedPointer))
	isImage := class == spirv.StorageClassUniformConstant && (held.Is(is.Image) && held.Arg(5) == 2 || held.Is(is.Tensor))
	isLocal := kind == spirv.DecorationNonWritable && c.Version >= spirv.Version1_4 && in.IsVariable() &&
		in.Type.PointsInto(spirv.StorageClassFunction, spirv.StorageClassPrivate)
	c.Need(isBuffer || isImage || isLocal || in.Op == spirv.OpRawAccessChainNV,
		"%v is only for buffers, storage images and tensors, and NonWritable from SPIR-V 1.4 for Function and Private variables", kind)
}

func (c checker) roundingMode(in *inst, mode spirv.FPRoundingMode) {
	if c.Has(spirv.CapabilityShader) {
		c.Need(in.Op == spirv.OpFConvert, "in a shader, a rounding mode must be on an OpFConvert")
	}
	c.Need(in.Op.Info().Class == spirv.ClassConversion && (in.Type.Is(is.Floats) || c.Ref(in, 0).Type.Is(is.Floats)) ||
		!c.Has(spirv.CapabilityKernel), "a rounding mode must be on a conversion to or from floats")
	c.Vulkan("FPRoundingMode-04675", mode == spirv.FPRoundingModeRTE || mode == spirv.FPRoundingModeRTZ, "the rounding mode must be RTE or RTZ")
}

func (c checker) component(in *inst, d listing.Decoration) {
	t := in.Member(d.Member)
	if d.Member == listing.Whole {
		t = c.DataType(in)
		c.Need(!in.IsVariable() || in.Type.PointsInto(spirv.StorageClassInput, spirv.StorageClassOutput), "only an input or an output can have a Component")
	}
	t = t.Innermost
	first := d.Value()
	c.Vulkan("Component-10583", t.Is(is.Numbers), "what has a Component must be a scalar or vector of numbers, or an array of them, but is %s", t)
	c.Vulkan("Component-04920", first <= 3, "the component %d is above 3", first)
	if t.Width < 64 {
		c.Vulkan("Component-04921", first+t.Lanes <= 4, "%s from component %d does not fit in a location", t, first)
		return
	}
	c.Vulkan("Component-07703", t.Lanes <= 2, "%s takes two locations, and can have no Component", t)
	c.Vulkan("Component-04923", first%2 == 0, "a 64-bit number must start at component 0 or 2")
	c.Vulkan("Component-04922", first+2*t.Lanes <= 4, "%s takes two components for each of its own, and from component %d does not fit in a location", t, first)
}

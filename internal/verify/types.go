package verify

import (
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// typeFacts is what the rules ask about a type, worked out once.
type typeFacts struct {
	// matches is the struct that this one was last found to match logically.
	matches  ir.Type
	is       want
	scalar   ir.Type // of a vector or a matrix, its component; otherwise the type itself
	lanes    uint32  // 1 for a scalar; 0 if the type does not say
	width    uint32  // of the scalar
	holds    content
	depth    uint16
	progress progress
	// These two are zero until a rule needs them.
	laidOut   bool // the explicit layout of a struct has been checked
	locations uint32
}

// content is a set of things that a type is or holds, other than through a pointer.
type content uint16

const (
	holdsBool content = 1 << iota
	holdsRuntimeArray
	holdsOpaque
	holdsLogicalPointer
	holdsBlock
	holdsBuiltIn
	// These two are for widths that the module may store but not compute with.
	holdsStored8
	holdsStored16
)

// The universal limits of section 2.17.
const (
	maxMembers    = 16383
	maxParameters = 255
	maxIndexes    = 255
)

// seedTypes spares each module the check of the predeclared types that need no capability.
func (v *Verifier) seedTypes() {
	if v.declares(spirv.CapabilityKernel) { // which has no signed integers
		return
	}
	if v.seeds == nil {
		for t := ir.Void; t < ir.F16; t++ {
			if v.m.Kind(t) != ir.KindNone {
				v.useType(t)
			}
		}
		v.seeds = slices.Clone(v.types[:ir.F16])
	}
	copy(v.types, v.seeds)
}

// useType checks a type when it is first used.
func (v *Verifier) useType(t ir.Type) {
	if v.types[t].progress != finished {
		v.useNewType(t)
	}
}

func (v *Verifier) useNewType(t ir.Type) {
	v.checkType(t, 0)
	for n := len(v.pointees); n > 0; n = len(v.pointees) {
		t, v.pointees = v.pointees[n-1], v.pointees[:n-1]
		if v.types[t].progress == unseen {
			v.checkType(t, 0)
		}
		if members := v.m.Members(t); v.shader && v.strict() && len(members) > 0 && members[0].HasOffset {
			v.structLayout(t)
		}
	}
}

// checkType checks a type that lies depth levels inside the one that was asked for.
func (v *Verifier) checkType(t ir.Type, depth int) {
	f := &v.types[t]
	switch {
	case f.progress == started:
		v.fail("a type holds itself, which it may do only through a physical pointer")
	case depth+int(f.depth) > diag.MaxTypeNesting:
		v.exceed("its type is nested", diag.MaxTypeNesting)
	case f.progress == finished:
		return
	}
	*f = typeFacts{progress: started, scalar: t, lanes: 1, is: other}
	switch info := v.m.Info(t); info.Kind {
	case ir.KindVoid:
		f.is = void
	case ir.KindBool:
		f.is, f.holds = boolScalar, holdsBool
	case ir.KindInt:
		v.intType(f, info)
	case ir.KindFloat:
		v.floatType(f, info)
	case ir.KindVector:
		v.vectorType(t, depth)
	case ir.KindMatrix:
		v.matrixType(t, depth)
	case ir.KindArray, ir.KindRuntimeArray:
		v.arrayType(t, depth)
	case ir.KindStruct:
		v.structType(t, depth)
	case ir.KindPointer:
		v.pointerType(t, depth)
	case ir.KindImage, ir.KindSampler, ir.KindSampledImage:
		v.handleType(t, depth)
	case ir.KindFunction:
		v.functionType(t, depth)
	case ir.KindOther:
		v.otherType(t, depth)
	default:
		v.fail("%s is no type of SPIR-V", v.show(t))
	}
	f.progress = finished
}

// inner checks a type that outer refers to.
func (v *Verifier) inner(outer, t ir.Type, depth int) *typeFacts {
	v.checkType(t, depth+1)
	f := &v.types[t]
	v.types[outer].depth = max(v.types[outer].depth, f.depth+1)
	return f
}

// part checks a type that outer holds values of.
func (v *Verifier) part(outer, t ir.Type, depth int) *typeFacts {
	f := v.inner(outer, t, depth)
	if f.is&(void|signature) != 0 {
		v.fail("a composite type cannot hold %s, which has no values", v.show(t))
	}
	v.types[outer].holds |= f.holds
	return f
}

func widthFacts(width uint32) want {
	switch width {
	case 16:
		return bits16or32
	case 32:
		return bits32 | bits16or32
	case 64:
		return bits64
	}
	return 0
}

func (v *Verifier) intType(f *typeFacts, info *ir.TypeInfo) {
	f.is, f.width = intScalar|widthFacts(info.Width), info.Width
	if info.Sign != ir.Signed {
		f.is |= unsigned
	} else if v.declares(spirv.CapabilityKernel) {
		v.fail("an integer type of a kernel must have no signedness")
	}
	switch {
	case info.Width == 32:
	case info.Width == 64:
		v.need("a 64-bit integer", spirv.CapabilityInt64)
	case info.Width == 16:
		if !v.may(spirv.CapabilityInt16) && !v.hasExtension("SPV_AMD_gpu_shader_int16") {
			v.stored16(f, "a 16-bit integer", spirv.CapabilityInt16)
		}
	case info.Width == 8:
		if !v.may(spirv.CapabilityInt8) {
			f.holds = holdsStored8
			v.need("an 8-bit integer", spirv.CapabilityInt8, spirv.CapabilityStorageBuffer8BitAccess,
				spirv.CapabilityStoragePushConstant8, spirv.CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR)
		}
	case info.Width == 0 || !v.declares(spirv.CapabilityArbitraryPrecisionIntegersALTERA) && (info.Width != 4 || !v.may(spirv.CapabilityInt4TypeINTEL)):
		v.fail("an integer type must have 8, 16, 32 or 64 bits, but found %d", info.Width)
	}
}

func (v *Verifier) floatType(f *typeFacts, info *ir.TypeInfo) {
	f.is, f.width = floatScalar|widthFacts(info.Width), info.Width
	switch {
	case info.Encoding == ir.BFloat && info.Width == 16:
		v.need("a bfloat16", spirv.CapabilityBFloat16TypeKHR)
	case info.Encoding > ir.BFloat && info.Width == 8:
		v.need("an 8-bit float", spirv.CapabilityFloat8EXT)
	case info.Encoding != ir.IEEE || f.is == floatScalar:
		v.fail("a floating-point type must have 16, 32 or 64 bits, or those of its encoding, but found %d", info.Width)
	case info.Width == 64:
		v.need("a 64-bit float", spirv.CapabilityFloat64)
	case info.Width == 16 && !v.may(spirv.CapabilityFloat16, spirv.CapabilityFloat16Buffer) &&
		!v.hasExtension("SPV_AMD_gpu_shader_half_float") && !v.hasExtension("SPV_AMD_gpu_shader_half_float_fetch"):
		v.stored16(f, "a 16-bit float", spirv.CapabilityFloat16)
	}
}

func (v *Verifier) stored16(f *typeFacts, what string, full spirv.Capability) {
	f.holds = holdsStored16
	v.need(what, full, spirv.CapabilityStorageBuffer16BitAccess, spirv.CapabilityStoragePushConstant16,
		spirv.CapabilityStorageInputOutput16, spirv.CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR)
}

// spread makes f a vector of a scalar.
func (f *typeFacts) spread(scalar *typeFacts, lanes uint32) {
	f.is = scalar.is&scalars<<1 | scalar.is&details
	f.scalar, f.width, f.lanes = scalar.scalar, scalar.width, lanes
	if lanes-2 < 3 {
		f.is |= lanes2 << (lanes - 2)
	}
}

func (v *Verifier) vectorType(t ir.Type, depth int) {
	info := v.m.Info(t)
	elem := v.part(t, info.Elem, depth)
	switch {
	case elem.is&pointer != 0 && v.may(spirv.CapabilityMaskedGatherScatterINTEL):
		v.types[t].is = array // it can be built and indexed, but arithmetic does not take it
		return
	case elem.is&scalars == 0:
		v.fail("a vector must be made of scalars, but found %s", v.show(t))
	case info.Len-2 < 3 || info.Len > 0 && v.declares(spirv.CapabilityLongVectorEXT):
	case info.Len == 8 || info.Len == 16:
		v.need("a vector of 8 or 16 components", spirv.CapabilityVector16)
	default:
		v.fail("a vector must have 2, 3, 4, 8 or 16 components, but found %d", info.Len)
	}
	v.types[t].spread(elem, info.Len)
}

func (v *Verifier) matrixType(t ir.Type, depth int) {
	info, f := v.m.Info(t), &v.types[t]
	column := v.part(t, info.Elem, depth)
	if column.is&floatVector == 0 || info.Len-2 >= 3 {
		v.fail("a matrix must have 2, 3 or 4 columns that are vectors of floats, but found %d of %s", info.Len, v.show(info.Elem))
	}
	v.needOp(spirv.OpTypeMatrix)
	f.is, f.scalar, f.width = matrix, column.scalar, column.width
}

func (v *Verifier) arrayType(t ir.Type, depth int) {
	m, info, f := v.m, v.m.Info(t), &v.types[t]
	f.is = array
	elem := v.part(t, info.Elem, depth)
	if stride := ir.Value(m.AttrInfo(info.StrideID()).Bits); stride != 0 {
		if v.needEnumerant(spirv.KindDecoration, uint32(spirv.DecorationArrayStrideIdEXT)); m.Kind(m.Type(stride)) != ir.KindInt || !v.isValue(stride) {
			v.fail("the stride of an array must be an integer, but found %s", m.Label(stride))
		}
	}
	switch length := info.LenValue; {
	case v.shader && info.Stride != 0 && elem.is&structure != 0 && isBlock(m.Struct(info.Elem)):
		v.fail("an array of blocks must have no ArrayStride, but %s has", v.show(t))
	case info.Kind == ir.KindRuntimeArray:
		v.needOp(spirv.OpTypeRuntimeArray)
		f.holds |= holdsRuntimeArray
	case length != 0:
		if !m.Traits(length).Has(ir.Constant|ir.SpecConstant) || m.Kind(m.Type(length)) != ir.KindInt {
			v.fail("the length of an array must be an integer constant, but found %s", m.Label(length))
		}
	case info.Len == 0:
		v.fail("the length of an array must be at least 1")
	}
}

func isBlock(s *ir.Struct) bool {
	return s.Decorations.Has(spirv.DecorationBlock) || s.Decorations.Has(spirv.DecorationBufferBlock)
}

func (v *Verifier) structType(t ir.Type, depth int) {
	s, f := v.m.Struct(t), &v.types[t]
	if f.is = structure; len(s.Members) > maxMembers {
		v.fail("a struct may have %d members, but found %d", maxMembers, len(s.Members))
	}
	builtIns := 0
	for i := range s.Members {
		member := &s.Members[i]
		if part := v.part(t, member.Type, depth); part.is&structure != 0 && part.holds&holdsBuiltIn != 0 {
			v.fail("%s is a struct of built-ins, which no struct may hold", v.memberName(t, i))
		}
		if len(member.Decorations) > 0 {
			v.decorationList(member.Decorations, target{kind: onMember, structure: t, member: i})
			if member.Decorations.Has(spirv.DecorationBuiltIn) {
				builtIns++
			}
		}
	}
	v.decorationList(s.Decorations, target{kind: onStruct, structure: t})
	if builtIns > 0 {
		if f.holds |= holdsBuiltIn; builtIns < len(s.Members) {
			v.fail("all members of %s or none must be built-ins, but %d of %d are", v.structName(t), builtIns, len(s.Members))
		}
	}
	if isBlock(s) {
		if f.holds&holdsBlock != 0 {
			v.fail("%s is a block, and must not hold another", v.structName(t))
		}
		f.holds |= holdsBlock
	}
}

func (v *Verifier) pointerType(t ir.Type, depth int) {
	info, f := v.m.Info(t), &v.types[t]
	f.is = pointer
	v.needEnumerant(spirv.KindStorageClass, uint32(info.Storage))
	physical := v.addressing.IsPhysical(info.Storage)
	if !physical {
		f.holds = holdsLogicalPointer
	}
	switch {
	case info.Elem == 0:
		v.needOp(spirv.OpTypeUntypedPointerKHR)
	case physical || !v.strict() && v.declares(spirv.CapabilityAddresses):
		v.pointees = append(v.pointees, info.Elem)
	case v.inner(t, info.Elem, depth).is&signature != 0:
		v.need("a pointer to a function", spirv.CapabilityFunctionPointersINTEL)
	}
}

func (v *Verifier) handleType(t ir.Type, depth int) {
	info := v.m.Info(t)
	v.types[t].holds = holdsOpaque
	switch info.Kind {
	case ir.KindImage:
		if v.inner(t, info.Elem, depth).is&(void|intScalar|floatScalar) == 0 {
			v.fail("the sampled type of an image must be a number or void, but found %s", v.show(info.Elem))
		}
		v.imageType(t)
	case ir.KindSampledImage:
		v.inner(t, info.Elem, depth)
		image := &v.m.Info(info.Elem).Image
		if v.m.Kind(info.Elem) != ir.KindImage || image.Usage == ir.NoSampler || image.Dim == spirv.DimBuffer && v.version >= spirv.Version1_6 {
			v.fail("a sampled image must wrap an image that can be sampled, but found %s", v.show(info.Elem))
		}
	}
}

func (v *Verifier) functionType(t ir.Type, depth int) {
	v.types[t].is = signature
	inputs, results := v.m.Signature(t)
	if len(inputs) > maxParameters || len(results) > 1 {
		v.fail("a function may have %d parameters and one result, but found %d and %d", maxParameters, len(inputs), len(results))
	}
	for _, list := range [...][]ir.Type{inputs, results} {
		for _, part := range list {
			if v.inner(t, part, depth).is&(void|signature) != 0 {
				v.fail("a function cannot take or give %s, which has no values", v.show(part))
			}
		}
	}
}

func (v *Verifier) otherType(t ir.Type, depth int) {
	m, info, f := v.m, v.m.Info(t), &v.types[t]
	v.needOp(info.Op)
	for _, param := range m.Elems(info.Params) {
		if a := m.AttrInfo(param); a.Kind == ir.AttrType {
			v.inner(t, a.Type, depth)
		}
	}
	switch info.Op {
	case spirv.OpTypeCooperativeMatrixKHR, spirv.OpTypeCooperativeMatrixNV, spirv.OpTypeVectorIdEXT:
		// Arithmetic takes these as it takes vectors, of a length that only the driver knows.
		elem := v.part(t, info.Elem, depth)
		if elem.is&scalars == 0 {
			v.fail("%s must be made of scalars, but found %s", info.Op, v.show(info.Elem))
		}
		f.spread(elem, 0)
		for _, param := range m.Elems(info.Params)[1:] {
			a := m.AttrInfo(param)
			if value := ir.Value(a.Bits); a.Kind == ir.AttrType || a.Kind == ir.AttrValue && !v.isConstant(value) {
				v.fail("all operands of %s but the first must be constants", info.Op)
			}
		}
	case spirv.OpTypeTensorARM, spirv.OpTypeNodePayloadArrayAMDX:
		f.is = array
	default:
		f.holds = holdsOpaque
	}
}

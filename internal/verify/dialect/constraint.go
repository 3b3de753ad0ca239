package dialect

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// A class is a set of types, told by two facts of each: what its scalar is and
// what shape it has. The class of one type has one bit for each fact, so that
// checking a constraint is one test of a mask.
type class uint64

// The scalars.
const (
	isBool class = 1 << iota
	isI8         // signless
	isI16
	isI32
	isI64
	isUI8
	isUI16
	isUI32
	isUI64
	isSI8
	isSI16
	isSI32
	isSI64
	isF16
	isF32
	isF64
	isBF16
	isF8
	isNoScalar // of aggregates and handles, and of scalars that SPIR-V lacks

	// The shapes.
	isScalar
	isVector2
	isVector3
	isVector4
	isVectorLong // 8 or 16
	isMatrix
	isCooperativeMatrix
	isCooperativeVector
	isTensor
	isArray
	isStruct
	isPointer
	isImage
	isSampler
	isSampledImage
	isOpaque // any other type of the grammar
	isVoid
	isForeign

	anyScalar   = isScalar - 1
	anyShape    = isForeign<<1 - isScalar
	isUnsigned  = isI8 | isI16 | isI32 | isI64 | isUI8 | isUI16 | isUI32 | isUI64
	isInt       = isUnsigned | isSI8 | isSI16 | isSI32 | isSI64
	isInt32     = isI32 | isUI32 | isSI32
	isFloat     = isF16 | isF32 | isF64
	isAnyFloat  = isFloat | isBF16 | isF8
	isValue     = isBool | isInt | isAnyFloat
	isVector    = isVector2 | isVector3 | isVector4 | isVectorLong
	isLanes     = isScalar | isVector
	isLanewise  = isLanes | isCooperativeMatrix | isCooperativeVector
	isComposite = isVector | isMatrix | isCooperativeMatrix | isCooperativeVector | isTensor | isArray | isStruct
	isSPIRV     = anyShape &^ isForeign
)

func classify(m *ir.Module, t ir.Type) class {
	info := m.Info(t)
	switch {
	case mlir.IsSmallFloat(m, t):
		return isF8 | isScalar
	case info.Kind == ir.KindVector && mlir.IsSmallFloat(m, info.Elem):
		return shaped(isF8, vectorShape(m, vectorSize(m, t)))
	}
	switch info.Kind {
	case ir.KindBool, ir.KindInt, ir.KindFloat:
		return shaped(scalarClass(info), isScalar)
	case ir.KindVector:
		if m.Kind(info.Elem) == ir.KindPointer { // of SPV_INTEL_masked_gather_scatter
			return isNoScalar | vectorShape(m, vectorSize(m, t))
		}
		return shaped(scalarClass(m.Info(info.Elem)), vectorShape(m, vectorSize(m, t)))
	case ir.KindMatrix:
		return scalarClass(m.Info(m.Scalar(t))) | isMatrix
	case ir.KindOther:
		return scalarClass(m.Info(info.Elem)) | otherShape(info.Op)
	}
	if int(info.Kind) < len(plainShapes) && plainShapes[info.Kind] != 0 {
		return isNoScalar | plainShapes[info.Kind]
	}
	return isNoScalar | isForeign
}

var plainShapes = [...]class{
	ir.KindVoid: isVoid, ir.KindArray: isArray, ir.KindRuntimeArray: isArray, ir.KindStruct: isStruct,
	ir.KindPointer: isPointer, ir.KindImage: isImage, ir.KindSampler: isSampler, ir.KindSampledImage: isSampledImage,
}

// shaped joins the two facts of a scalar or a vector, which is foreign if either is.
func shaped(scalar, shape class) class {
	if scalar == isNoScalar || shape == isForeign {
		return isNoScalar | isForeign
	}
	return scalar | shape
}

func scalarClass(info *ir.TypeInfo) class {
	switch {
	case info.Kind == ir.KindBool:
		return isBool
	case info.Kind == ir.KindInt:
		narrowest := [...]class{ir.Signless: isI8, ir.Signed: isSI8, ir.Unsigned: isUI8}[info.Sign]
		if w := info.Width; w == 8 || w == 16 || w == 32 || w == 64 {
			return narrowest * class(w/8)
		}
	case info.Kind != ir.KindFloat:
	case info.Encoding == ir.BFloat:
		return isBF16
	case info.Encoding != ir.IEEE:
		return isF8
	case info.Width == 16 || info.Width == 32 || info.Width == 64:
		return isF16 * class(info.Width/16)
	}
	return isNoScalar
}

// vectorSize counts the scalars of a vector: MLIR's constraints take vector<2x2xf32> for one of four.
func vectorSize(m *ir.Module, t ir.Type) int64 {
	info := m.Info(t)
	if info.Params == 0 {
		return int64(info.Len)
	}
	for _, size := range m.Elems(info.Params) {
		if len(m.Elems(size)) > 0 {
			return 0 // scalable
		}
	}
	return shapeSize(m, t)
}

func shapeSize(m *ir.Module, t ir.Type) int64 {
	sizes, _ := m.Shape(t)
	product := int64(1)
	for _, size := range sizes {
		product *= size
	}
	return product
}

func vectorShape(m *ir.Module, size int64) class {
	switch size {
	case 2, 3, 4:
		return isVector2 << (size - 2)
	case 8, 16:
		return isVectorLong
	}
	for module := range m.Each(spirv.OpModule) {
		if size > 0 && slices.Contains(m.Header(module).Capabilities, spirv.CapabilityLongVectorEXT) {
			return isVectorLong
		}
	}
	return isForeign
}

func otherShape(op spirv.Op) class {
	switch op {
	case spirv.OpTypeCooperativeMatrixKHR, spirv.OpTypeCooperativeMatrixNV:
		return isCooperativeMatrix
	case spirv.OpTypeVectorIdEXT:
		return isCooperativeVector
	case spirv.OpTypeTensorARM:
		return isTensor
	}
	return isOpaque
}

// A constraint is the types that one operand or result may have. It may admit
// more than its text says: the text is MLIR's, the types are the specification's.
type constraint struct {
	admits class
	text   string
}

// Parts of the constraints' texts.
const (
	integerText  = "8/16/32/64-bit integer"
	floatText    = "16/32/64-bit float"
	anyFloatText = floatText + " or BFloat16"
	numberText   = integerText + " or " + anyFloatText
	unsignedText = "8/16/32/64-bit signless/unsigned integer"
	lengths      = " values of length 2/3/4/8/16"
	fixed        = "fixed-length vector of "
	integersText = integerText + " or " + fixed + integerText + lengths
	floatsText   = floatText + " or " + fixed + floatText + lengths
	boolsText    = "bool or " + fixed + "bool" + lengths
	vectorText   = "vector of bool or " + numberText + lengths
	lanesText    = numberText + " or bool or " + vectorText
	pointerText  = "any SPIR-V pointer type"
	tensorText   = "any SPIR-V tensorArm type"
	matrixText   = "any SPIR-V matrix type"
	wholesText   = "any SPIR-V array type or any SPIR-V runtime array type or any SPIR-V struct type or any SPIR-V cooperative matrix type or " + matrixText
	fourInts     = "vector of " + integerText + " values of length 4"
	fourFloats   = "vector of " + floatText + " values of length 4"
)

// The constraints. A plural admits a scalar or a vector.
var (
	anything  = constraint{anyScalar | anyShape, "any type"}
	spirvType = constraint{anyScalar | isSPIRV, "void or bool or " + numberText + " or " + vectorText + " or " + pointerText + " or " + wholesText +
		" or any SPIR-V sampled image type or any SPIR-V sampler type or any SPIR-V image type or " + tensorText}

	boolean    = constraint{isBool | isScalar, "bool"}
	booleans   = constraint{isBool | isLanes, boolsText}
	integer    = constraint{isInt | isScalar, integerText}
	integers   = constraint{isInt | isLanes, integersText}
	unsigned   = constraint{isUnsigned | isScalar, unsignedText}
	unsigned32 = constraint{isI32 | isUI32 | isScalar, "32-bit signless/unsigned integer"}
	int32One   = constraint{isInt32 | isScalar, "Int32"}
	int32s     = constraint{isInt32 | isLanes, "Int32 or " + fixed + "Int32" + lengths}
	int16s     = constraint{isI16 | isUI16 | isSI16 | isLanes, "Int16 or " + fixed + "Int16" + lengths}
	float      = constraint{isFloat | isScalar, floatText}
	floats     = constraint{isFloat | isLanes, floatsText}
	anyFloat   = constraint{isAnyFloat | isScalar, anyFloatText}
	float32One = constraint{isF32 | isScalar, "Float32"}
	float32s   = constraint{isF32 | isLanes, "Float32 or " + fixed + "Float32" + lengths}
	narrows    = constraint{isF16 | isF32 | isLanes, "16/32-bit float or " + fixed + "16/32-bit float" + lengths}
	number     = constraint{isInt | isAnyFloat | isScalar, numberText}
	plain      = constraint{isInt | isFloat | isScalar, integerText + " or " + floatText}
	numbers    = constraint{isInt | isFloat | isLanes, floatsText + " or " + integersText}
	scalar     = constraint{isValue | isScalar, numberText + " or bool"}
	scalars    = constraint{isValue | isLanes, lanesText}
	discretes  = constraint{isBool | isInt | isLanes, integerText + " or bool or " + fixed + integerText + " or bool" + lengths}
	shared     = constraint{isBool | isInt | isFloat | isLanes, floatsText + " or " + integersText + " or " + boolsText}

	integerwise  = constraint{isInt | isLanewise, integersText + " or Cooperative Matrix of " + integerText + " values"}
	floatwise    = constraint{isFloat | isLanewise, floatsText + " or Cooperative Matrix of " + floatText + " values"}
	anyFloatwise = constraint{isAnyFloat | isLanewise, anyFloatText + " or " + fixed + anyFloatText + lengths + " or Cooperative Matrix of " + anyFloatText + " values"}

	vector         = constraint{isValue | isVector | isCooperativeVector, vectorText}
	boolVector     = constraint{isBool | isVector, fixed + "bool" + lengths}
	floatVector    = constraint{isFloat | isVector, fixed + floatText + lengths}
	anyFloatVector = constraint{isAnyFloat | isVector, fixed + anyFloatText + lengths}
	scalableVector = constraint{isFloat | isVector | isCooperativeVector, "vector of " + floatText + " values of length 2/3/4"}
	twoFloat32s    = constraint{isF32 | isVector2, "vector of Float32 values of length 2"}
	fourFloat32s   = constraint{isF32 | isVector4, "vector of Float32 values of length 4"}
	ballot         = constraint{isUnsigned | isVector4, "vector of " + unsignedText + " values of length 4"}
	ballot32       = constraint{isI32 | isUI32 | isVector4, "vector of 32-bit signless/unsigned integer values of length 4"}
	anyBallot32    = constraint{isInt32 | isVector4, "vector of 32-bit integer values of length 4"}
	sampledTexel   = constraint{isInt | isFloat | isVector4, fourInts + " or " + fourFloats}
	fetchedTexel   = constraint{isInt | isFloat | isVector4, fourFloats + " or " + fourInts}

	matrix            = constraint{anyScalar | isMatrix, matrixText}
	floatMatrix       = constraint{isFloat | isMatrix, "Matrix of " + floatText + " values"}
	scalableMatrix    = constraint{isAnyFloat | isMatrix | isCooperativeMatrix, matrixText + " or Cooperative Matrix of " + floatText + " values"}
	cooperativeMatrix = constraint{anyScalar | isCooperativeMatrix, "any SPIR-V cooperative matrix type"}
	tensor            = constraint{anyScalar | isTensor, tensorText}
	structure         = constraint{anyScalar | isStruct, "any SPIR-V struct type"}
	composite         = constraint{anyScalar | isComposite, vectorText + " or " + wholesText + " or " + tensorText}

	pointer        = constraint{anyScalar | isPointer, pointerText}
	pointerVector  = constraint{isNoScalar | isVector, "vector of " + pointerText + lengths}
	plainOrPointer = constraint{anyScalar | isLanes | isPointer, lanesText + " or " + pointerText}
	image          = constraint{anyScalar | isImage, "any SPIR-V image type"}
	sampler        = constraint{anyScalar | isSampler, "any SPIR-V sampler type"}
	sampledImage   = constraint{anyScalar | isSampledImage, "any SPIR-V sampled image type"}
)

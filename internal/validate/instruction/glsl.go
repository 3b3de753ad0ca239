package instruction

import (
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
)

const glsl = "GLSL.std.450: "

var glslRows = []row{
	{glsl + "Round RoundEven Trunc FAbs FSign Floor Ceil Fract Sqrt InverseSqrt FMin FMax FClamp FMix Step SmoothStep Fma Normalize FaceForward Reflect NMin NMax NClamp",
		wants{is.Floats, is.Same, is.Same, is.Same}, nil},
	{glsl + "Radians Degrees Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Atan2 Pow Exp Log Exp2 Log2",
		wants{is.Floats | is.Bits16Or32, is.Same, is.Same}, nil},
	{glsl + "SAbs SSign UMin SMin UMax SMax UClamp SClamp FindILsb", wants{is.Ints, intsAlike, intsAlike, intsAlike}, nil},
	{glsl + "FindSMsb FindUMsb", wants{is.Ints | is.Bits32, intsAlike}, nil},
	{glsl + "Determinant", wants{is.Float, is.Matrix | is.SameComponent}, square},
	{glsl + "MatrixInverse", wants{is.Matrix, is.Same}, square},
	{glsl + "Modf", wants{is.Floats, is.Same}, func(c *checker) { c.pointsTo(1, is.Same, c.result) }},
	{glsl + "ModfStruct", nil, func(c *checker) { c.pair(is.Floats, is.Same, 1) }},
	{glsl + "Frexp", wants{is.Floats, is.Same}, func(c *checker) { c.pointsTo(1, c.exponents(), c.result) }},
	{glsl + "FrexpStruct", nil, func(c *checker) { c.pair(is.Floats, c.exponents(), 1) }},
	{glsl + "Ldexp", wants{is.Floats, is.Same, is.Ints | is.SameLanes}, nil},
	{glsl + "IMix", nil, func(c *checker) { c.Need(false, "the instruction has been withdrawn") }},
	{glsl + "PackSnorm4x8 PackUnorm4x8", wants{is.Int32, is.Vec4}, nil},
	{glsl + "PackSnorm2x16 PackUnorm2x16 PackHalf2x16", wants{is.Int32, is.Vec2}, nil},
	{glsl + "PackDouble2x32", wants{is.Float | is.Bits64, is.IVec2}, nil},
	{glsl + "UnpackSnorm4x8 UnpackUnorm4x8", wants{is.Vec4, is.Int32}, nil},
	{glsl + "UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16", wants{is.Vec2, is.Int32}, nil},
	{glsl + "UnpackDouble2x32", wants{is.IVec2, is.Float | is.Bits64}, nil},
	{glsl + "Length Distance", wants{is.Float, is.Floats | is.SameComponent, is.Floats | is.SameComponent | is.SameLanes | is.OfFirst}, nil},
	{glsl + "Cross", wants{is.FloatVector | is.Lanes3, is.Same, is.Same}, nil},
	{glsl + "Refract", wants{is.Floats, is.Same, is.Same, is.Float}, nil},
	{glsl + "InterpolateAtCentroid InterpolateAtSample", wants{is.Floats | is.Bits32, is.Any, is.Int32}, interpolate},
	{glsl + "InterpolateAtOffset", wants{is.Floats | is.Bits32, is.Any, is.Vec2}, interpolate},
}

func square(c *checker) { c.Need(c.typ(0).Lanes == c.typ(0).Elem.Lanes, "%s is not square", c.typ(0)) }

func (c *checker) exponents() is.Want {
	if c.HasExtension("SPV_AMD_gpu_shader_int16") {
		return is.Ints | is.SameLanes | is.Bits16Or32
	}
	return is.Ints | is.SameLanes | is.Bits32
}

func interpolate(c *checker) {
	c.NeedCapability("it", spirv.CapabilityInterpolationFunction)
	c.onlyIn(listing.Fragment)
	// HLSL passes the input by value, and legalizing finds its pointer.
	if value := c.arg(0); c.BeforeHLSLLegalization && value.Op == spirv.OpLoad {
		c.args = append([]uint32{value.Arg(0)}, c.args[1:]...)
	}
	c.pointsTo(0, is.Same, c.result)
	c.pointsInto(0, spirv.StorageClassInput)
}

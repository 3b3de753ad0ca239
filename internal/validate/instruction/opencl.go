package instruction

import (
	"math/bits"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
)

const (
	openCL    = "OpenCL.std: "
	exponents = is.Ints | is.Bits32 | is.SameLanes
	points    = is.Floats | is.AtMost4Lanes
	wideFloat = is.Bits32Or64
)

var openCLRows = []row{
	{openCL + `acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt ceil copysign cos cosh cospi erfc erf exp exp2 exp10 expm1
		fabs fdim floor fma fmax fmin fmod hypot lgamma log log2 log10 log1p logb mad maxmag minmag nextafter pow powr remainder rint round rsqrt
		sin sinh sinpi sqrt tan tanh tanpi tgamma trunc half_cos half_divide half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_powr
		half_recip half_rsqrt half_sin half_sqrt half_tan native_cos native_divide native_exp native_exp2 native_exp10 native_log native_log2
		native_log10 native_powr native_recip native_rsqrt native_sin native_sqrt native_tan fclamp degrees fmax_common fmin_common mix radians
		step smoothstep sign`, wants{is.Floats, is.Same, is.Same, is.Same}, nil},
	{openCL + `s_abs s_abs_diff s_add_sat u_add_sat s_hadd u_hadd s_rhadd u_rhadd s_clamp u_clamp clz ctz s_mad_hi u_mad_sat s_mad_sat s_max u_max
		s_min u_min s_mul_hi rotate s_sub_sat u_sub_sat popcount u_abs u_abs_diff u_mul_hi u_mad_hi`, wants{is.Ints, is.Same, is.Same, is.Same}, nil},
	{openCL + "s_mad24 u_mad24 s_mul24 u_mul24", wants{is.Ints | is.Bits32, is.Same, is.Same, is.Same}, nil},
	{openCL + "s_upsample u_upsample", wants{is.Ints, is.Ints | is.SameLanes, is.Same | is.OfFirst}, func(c *checker) {
		c.Need(c.result.Width == 2*c.typ(0).Width && c.result.Width >= 16, "the result must be twice as wide as the operands")
	}},
	{openCL + "fract modf sincos", wants{is.Floats, is.Same}, func(c *checker) { c.output(1, is.Same, c.result) }},
	{openCL + "frexp lgamma_r", wants{is.Floats, is.Same}, func(c *checker) { c.output(1, exponents, c.result) }},
	{openCL + "remquo", wants{is.Floats, is.Same, is.Same}, func(c *checker) { c.output(2, exponents, c.result) }},
	{openCL + "ilogb", wants{is.Ints | is.Bits32, is.Floats | is.SameLanes}, nil},
	{openCL + "ldexp pown rootn", wants{is.Floats, is.Same, exponents}, nil},
	{openCL + "nan", wants{is.Floats, intsAlike}, nil},
	{openCL + "cross", wants{is.FloatVector | is.AtMost4Lanes, is.Same, is.Same}, func(c *checker) { c.Need(c.result.Lanes > 2, "it needs three or four components") }},
	{openCL + "length fast_length distance fast_distance", wants{is.Float, points | is.SameComponent, is.Same | is.OfFirst}, nil},
	{openCL + "normalize fast_normalize", wants{points, is.Same}, nil},
	{openCL + "bitselect", wants{is.Numbers, is.Same, is.Same, is.Same}, nil},
	{openCL + "select", wants{is.Numbers, is.Same, is.Same, intsAlike}, nil},
	{openCL + "shuffle", wants{numberVector, numberVector | is.SameComponent, intsAlike}, shuffleByMask},
	{openCL + "shuffle2", wants{numberVector, numberVector | is.SameComponent, is.Same | is.OfFirst, intsAlike}, shuffleByMask},
	{openCL + "vloadn", wants{numberVector}, func(c *checker) { c.vectorLoad(is.Same) }},
	{openCL + "vload_half", wants{is.Float}, func(c *checker) { c.vectorLoad(is.Float | is.Bits16) }},
	{openCL + "vload_halfn vloada_halfn", wants{is.FloatVector}, func(c *checker) { c.vectorLoad(is.Float | is.Bits16) }},
	{openCL + "vstoren", wants{is.Void, numberVector}, func(c *checker) { c.vectorStore(is.Same) }},
	{openCL + "vstore_half vstore_half_r", wants{is.Void, is.Float | wideFloat}, func(c *checker) { c.vectorStore(is.Float | is.Bits16) }},
	{openCL + "vstore_halfn vstore_halfn_r vstorea_halfn vstorea_halfn_r", wants{is.Void, is.FloatVector | wideFloat}, func(c *checker) { c.vectorStore(is.Float | is.Bits16) }},
	{openCL + "prefetch", wants{is.Void}, func(c *checker) {
		c.pointsTo(0, is.Numbers, nil)
		c.pointsInto(0, spirv.StorageClassCrossWorkgroup)
		c.size(1)
	}},
	{openCL + "printf", wants{is.Int32, is.Pointer}, func(c *checker) {
		if c.HasExtension("SPV_EXT_relaxed_printf_string_address_space") {
			c.pointsInto(0, readable...)
		} else {
			c.pointsInto(0, spirv.StorageClassUniformConstant)
		}
		if c.typ(0).Is(is.TypedPointer) {
			c.Expect("a character of the format", c.typ(0).Elem.Innermost, is.Int|is.Bits8, nil)
		}
	}},
}

// readable has OpenCL's address spaces. All but the first can be written.
var readable = []spirv.StorageClass{spirv.StorageClassUniformConstant, spirv.StorageClassGeneric, spirv.StorageClassCrossWorkgroup,
	spirv.StorageClassWorkgroup, spirv.StorageClassFunction}

// output checks a pointer through which a function writes.
func (c *checker) output(i int, w is.Want, other *inst) {
	c.pointsTo(i, w, other)
	c.pointsInto(i, readable[1:]...)
}

func shuffleByMask(c *checker) {
	for _, t := range [...]*inst{c.result, c.typ(0)} {
		c.Need(bits.OnesCount32(t.Lanes) == 1, "%s must have 2, 4, 8 or 16 components", t)
	}
}

func (c *checker) vectorLoad(pointee is.Want) {
	c.size(0)
	c.pointsTo(1, pointee, c.result.Scalar)
	if c.pointsInto(1, readable...); c.has(2) {
		c.lanes("the result", c.result, c.word(2))
	}
}

func (c *checker) vectorStore(pointee is.Want) {
	c.size(1)
	c.output(2, pointee, c.typ(0).Scalar)
}

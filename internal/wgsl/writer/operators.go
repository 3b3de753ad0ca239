package writer

import "github.com/spvkit/spvkit/internal/spirv"

// precedence says how tightly an expression binds, or how tightly one must to go without parentheses.
type precedence uint8

const (
	anything precedence = iota // &&, ||, shifts and bitwise operators mix with no other
	relational
	additive
	multiplicative
	unary
	primary
)

type syntax uint8

const (
	none       syntax = iota
	call              // text(a, b)
	prefix            // text a
	infix             // a text b
	conversion        // T(a)
	special           // see Writer.expression
	insertion         // a copy of a composite with one part changed, which takes statements
)

// sign says as what an operator reads its integer operands. WGSL goes by
// their type, and SPIR-V by the opcode.
type sign uint8

const (
	likeResult sign = iota
	likeFirst
	signed
	unsigned
)

type traits uint8

const (
	// total has a value for all operands, so WGSL may fold it.
	total traits = 1 << iota
	derivative
	// counted takes shifts or bit positions as its last operands, which are always unsigned.
	counted
	// takesScalar takes a scalar beside a vector: on either side if it is infix, and else last.
	takesScalar
	// bitwise combines its operands bit by bit.
	bitwise
	// risky may be rejected for some of its operands alone; see Writer.isRisky.
	risky
)

// operator is an instruction that WGSL has too.
type operator struct {
	text   string
	syntax syntax
	binds  precedence
	sign   sign
	traits traits
}

// isOperation reports whether Writer.operation can write it.
func (o *operator) isOperation() bool { return o.syntax >= call && o.syntax <= conversion }

var noOperator operator

func operatorOf(code spirv.Op) *operator {
	if int(code) < len(operators) {
		return &operators[code]
	}
	return &noOperator
}

var operators = [...]operator{
	spirv.OpCopyObject:           {"", special, primary, likeResult, total},
	spirv.OpCompositeConstruct:   {"", special, primary, likeResult, total},
	spirv.OpCompositeExtract:     {"", special, primary, likeResult, total},
	spirv.OpVectorShuffle:        {"", special, primary, likeResult, total},
	spirv.OpSelect:               {"", special, primary, likeResult, total},
	spirv.OpVectorExtractDynamic: {"", special, primary, likeResult, 0},
	spirv.OpBitcast:              {"", special, primary, likeResult, 0},
	spirv.OpArrayLength:          {"", special, primary, likeResult, 0},
	spirv.OpCompositeInsert:      {"", insertion, primary, likeResult, 0},
	spirv.OpVectorInsertDynamic:  {"", insertion, primary, likeResult, 0},

	spirv.OpConvertFToU: {"", conversion, primary, unsigned, 0},
	spirv.OpConvertFToS: {"", conversion, primary, signed, 0},
	spirv.OpConvertUToF: {"", conversion, primary, unsigned, 0},
	spirv.OpConvertSToF: {"", conversion, primary, signed, 0},
	spirv.OpFConvert:    {"", conversion, primary, likeResult, 0},

	spirv.OpSNegate:           {"-", prefix, unary, signed, 0},
	spirv.OpFNegate:           {"-", prefix, unary, likeResult, total},
	spirv.OpIAdd:              {"+", infix, additive, likeResult, takesScalar},
	spirv.OpFAdd:              {"+", infix, additive, likeResult, takesScalar},
	spirv.OpISub:              {"-", infix, additive, likeResult, takesScalar},
	spirv.OpFSub:              {"-", infix, additive, likeResult, takesScalar},
	spirv.OpIMul:              {"*", infix, multiplicative, likeResult, takesScalar},
	spirv.OpFMul:              {"*", infix, multiplicative, likeResult, takesScalar},
	spirv.OpVectorTimesScalar: {"*", infix, multiplicative, likeResult, 0},
	spirv.OpMatrixTimesScalar: {"*", infix, multiplicative, likeResult, 0},
	spirv.OpVectorTimesMatrix: {"*", infix, multiplicative, likeResult, 0},
	spirv.OpMatrixTimesVector: {"*", infix, multiplicative, likeResult, 0},
	spirv.OpMatrixTimesMatrix: {"*", infix, multiplicative, likeResult, 0},
	spirv.OpUDiv:              {"/", infix, multiplicative, unsigned, takesScalar | risky},
	spirv.OpSDiv:              {"/", infix, multiplicative, signed, takesScalar | risky},
	spirv.OpFDiv:              {"/", infix, multiplicative, likeResult, takesScalar},
	spirv.OpUMod:              {"%", infix, multiplicative, unsigned, takesScalar | risky},
	spirv.OpSRem:              {"%", infix, multiplicative, signed, takesScalar | risky},
	spirv.OpFRem:              {"%", infix, multiplicative, likeResult, takesScalar},
	spirv.OpDot:               {"dot", call, primary, likeResult, 0},
	spirv.OpTranspose:         {"transpose", call, primary, likeResult, 0},

	spirv.OpShiftLeftLogical:     {"<<", infix, anything, likeResult, counted | risky},
	spirv.OpShiftRightLogical:    {">>", infix, anything, unsigned, counted | risky},
	spirv.OpShiftRightArithmetic: {">>", infix, anything, signed, counted | risky},
	spirv.OpBitwiseOr:            {"|", infix, anything, likeResult, total | bitwise},
	spirv.OpBitwiseXor:           {"^", infix, anything, likeResult, total | bitwise},
	spirv.OpBitwiseAnd:           {"&", infix, anything, likeResult, total | bitwise},
	spirv.OpNot:                  {"~", prefix, unary, likeResult, total},
	spirv.OpBitFieldInsert:       {"insertBits", call, primary, likeResult, counted | risky},
	spirv.OpBitFieldSExtract:     {"extractBits", call, primary, signed, counted | risky},
	spirv.OpBitFieldUExtract:     {"extractBits", call, primary, unsigned, counted | risky},
	spirv.OpBitReverse:           {"reverseBits", call, primary, likeResult, 0},
	spirv.OpBitCount:             {"countOneBits", call, primary, likeResult, 0},

	spirv.OpAny:                  {"any", call, primary, likeResult, total},
	spirv.OpAll:                  {"all", call, primary, likeResult, total},
	spirv.OpLogicalNot:           {"!", prefix, unary, likeResult, total},
	spirv.OpLogicalOr:            {"||", infix, anything, likeResult, total},
	spirv.OpLogicalAnd:           {"&&", infix, anything, likeResult, total},
	spirv.OpLogicalEqual:         {"==", infix, relational, likeResult, total},
	spirv.OpIEqual:               {"==", infix, relational, likeFirst, total},
	spirv.OpLogicalNotEqual:      {"!=", infix, relational, likeResult, total},
	spirv.OpINotEqual:            {"!=", infix, relational, likeFirst, total},
	spirv.OpFOrdEqual:            {"==", infix, relational, likeResult, total},
	spirv.OpULessThan:            {"<", infix, relational, unsigned, total},
	spirv.OpSLessThan:            {"<", infix, relational, signed, total},
	spirv.OpFOrdLessThan:         {"<", infix, relational, likeResult, total},
	spirv.OpULessThanEqual:       {"<=", infix, relational, unsigned, total},
	spirv.OpSLessThanEqual:       {"<=", infix, relational, signed, total},
	spirv.OpFOrdLessThanEqual:    {"<=", infix, relational, likeResult, total},
	spirv.OpUGreaterThan:         {">", infix, relational, unsigned, total},
	spirv.OpSGreaterThan:         {">", infix, relational, signed, total},
	spirv.OpFOrdGreaterThan:      {">", infix, relational, likeResult, total},
	spirv.OpUGreaterThanEqual:    {">=", infix, relational, unsigned, total},
	spirv.OpSGreaterThanEqual:    {">=", infix, relational, signed, total},
	spirv.OpFOrdGreaterThanEqual: {">=", infix, relational, likeResult, total},

	spirv.OpDPdx:         {"dpdx", call, primary, likeResult, derivative},
	spirv.OpDPdy:         {"dpdy", call, primary, likeResult, derivative},
	spirv.OpFwidth:       {"fwidth", call, primary, likeResult, derivative},
	spirv.OpDPdxFine:     {"dpdxFine", call, primary, likeResult, derivative},
	spirv.OpDPdyFine:     {"dpdyFine", call, primary, likeResult, derivative},
	spirv.OpFwidthFine:   {"fwidthFine", call, primary, likeResult, derivative},
	spirv.OpDPdxCoarse:   {"dpdxCoarse", call, primary, likeResult, derivative},
	spirv.OpDPdyCoarse:   {"dpdyCoarse", call, primary, likeResult, derivative},
	spirv.OpFwidthCoarse: {"fwidthCoarse", call, primary, likeResult, derivative},

	spirv.OpGLRound:           {"round", call, primary, likeResult, 0},
	spirv.OpGLRoundEven:       {"round", call, primary, likeResult, 0},
	spirv.OpGLTrunc:           {"trunc", call, primary, likeResult, 0},
	spirv.OpGLFAbs:            {"abs", call, primary, likeResult, 0},
	spirv.OpGLFSign:           {"sign", call, primary, likeResult, 0},
	spirv.OpGLFloor:           {"floor", call, primary, likeResult, 0},
	spirv.OpGLCeil:            {"ceil", call, primary, likeResult, 0},
	spirv.OpGLFract:           {"fract", call, primary, likeResult, 0},
	spirv.OpGLRadians:         {"radians", call, primary, likeResult, 0},
	spirv.OpGLDegrees:         {"degrees", call, primary, likeResult, 0},
	spirv.OpGLSin:             {"sin", call, primary, likeResult, 0},
	spirv.OpGLCos:             {"cos", call, primary, likeResult, 0},
	spirv.OpGLTan:             {"tan", call, primary, likeResult, 0},
	spirv.OpGLAsin:            {"asin", call, primary, likeResult, 0},
	spirv.OpGLAcos:            {"acos", call, primary, likeResult, 0},
	spirv.OpGLAtan:            {"atan", call, primary, likeResult, 0},
	spirv.OpGLSinh:            {"sinh", call, primary, likeResult, 0},
	spirv.OpGLCosh:            {"cosh", call, primary, likeResult, 0},
	spirv.OpGLTanh:            {"tanh", call, primary, likeResult, 0},
	spirv.OpGLAsinh:           {"asinh", call, primary, likeResult, 0},
	spirv.OpGLAcosh:           {"acosh", call, primary, likeResult, 0},
	spirv.OpGLAtanh:           {"atanh", call, primary, likeResult, 0},
	spirv.OpGLAtan2:           {"atan2", call, primary, likeResult, 0},
	spirv.OpGLPow:             {"pow", call, primary, likeResult, 0},
	spirv.OpGLExp:             {"exp", call, primary, likeResult, 0},
	spirv.OpGLLog:             {"log", call, primary, likeResult, 0},
	spirv.OpGLExp2:            {"exp2", call, primary, likeResult, 0},
	spirv.OpGLLog2:            {"log2", call, primary, likeResult, 0},
	spirv.OpGLSqrt:            {"sqrt", call, primary, likeResult, 0},
	spirv.OpGLInverseSqrt:     {"inverseSqrt", call, primary, likeResult, 0},
	spirv.OpGLDeterminant:     {"determinant", call, primary, likeResult, 0},
	spirv.OpGLFMin:            {"min", call, primary, likeResult, 0},
	spirv.OpGLFMax:            {"max", call, primary, likeResult, 0},
	spirv.OpGLFClamp:          {"clamp", call, primary, likeResult, risky},
	spirv.OpGLFMix:            {"mix", call, primary, likeResult, takesScalar},
	spirv.OpGLStep:            {"step", call, primary, likeResult, 0},
	spirv.OpGLSmoothStep:      {"smoothstep", call, primary, likeResult, risky},
	spirv.OpGLFma:             {"fma", call, primary, likeResult, 0},
	spirv.OpGLLength:          {"length", call, primary, likeResult, 0},
	spirv.OpGLDistance:        {"distance", call, primary, likeResult, 0},
	spirv.OpGLCross:           {"cross", call, primary, likeResult, 0},
	spirv.OpGLNormalize:       {"normalize", call, primary, likeResult, 0},
	spirv.OpGLFaceForward:     {"faceForward", call, primary, likeResult, 0},
	spirv.OpGLReflect:         {"reflect", call, primary, likeResult, 0},
	spirv.OpGLRefract:         {"refract", call, primary, likeResult, 0},
	spirv.OpGLFindILsb:        {"firstTrailingBit", call, primary, likeResult, 0},
	spirv.OpGLSAbs:            {"abs", call, primary, signed, 0},
	spirv.OpGLSSign:           {"sign", call, primary, signed, 0},
	spirv.OpGLSMin:            {"min", call, primary, signed, 0},
	spirv.OpGLSMax:            {"max", call, primary, signed, 0},
	spirv.OpGLSClamp:          {"clamp", call, primary, signed, risky},
	spirv.OpGLFindSMsb:        {"firstLeadingBit", call, primary, signed, 0},
	spirv.OpGLLdexp:           {"ldexp", call, primary, signed, risky},
	spirv.OpGLUMin:            {"min", call, primary, unsigned, 0},
	spirv.OpGLUMax:            {"max", call, primary, unsigned, 0},
	spirv.OpGLUClamp:          {"clamp", call, primary, unsigned, risky},
	spirv.OpGLFindUMsb:        {"firstLeadingBit", call, primary, unsigned, 0},
	spirv.OpGLPackSnorm4x8:    {"pack4x8snorm", call, primary, unsigned, 0},
	spirv.OpGLPackUnorm4x8:    {"pack4x8unorm", call, primary, unsigned, 0},
	spirv.OpGLPackSnorm2x16:   {"pack2x16snorm", call, primary, unsigned, 0},
	spirv.OpGLPackUnorm2x16:   {"pack2x16unorm", call, primary, unsigned, 0},
	spirv.OpGLPackHalf2x16:    {"pack2x16float", call, primary, unsigned, 0},
	spirv.OpGLUnpackSnorm4x8:  {"unpack4x8snorm", call, primary, unsigned, 0},
	spirv.OpGLUnpackUnorm4x8:  {"unpack4x8unorm", call, primary, unsigned, 0},
	spirv.OpGLUnpackSnorm2x16: {"unpack2x16snorm", call, primary, unsigned, 0},
	spirv.OpGLUnpackUnorm2x16: {"unpack2x16unorm", call, primary, unsigned, 0},
	spirv.OpGLUnpackHalf2x16:  {"unpack2x16float", call, primary, unsigned, 0},
}

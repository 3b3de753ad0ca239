// Package number says the arithmetic that WGSL lacks with the arithmetic that it has. It
// assumes that every type is one that WGSL has.
package number

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// LowerArithmetic rewrites each instruction on values that WGSL lacks, if need be with a helper function:
//
//	%r = OpFUnordLessThan %a %b   →   %c = OpFOrdGreaterThanEqual %a %b;  %r = OpLogicalNot %c
//	%r = OpSMod %a %b             →   %r = spv_mod_i32(%a, %b)
func LowerArithmetic(u *unit.Unit) {
	m := u.M
	a := arithmetic{u: u, m: m}
	for _, code := range m.Codes() {
		if isAlwaysLegal[code] {
			continue
		}
		for a.op = range m.Each(code) {
			a.replace(code)
		}
	}
}

// isAlwaysLegal has the commonest instructions, so that they take no time here.
var isAlwaysLegal = ir.CodeSet{
	spirv.OpArgument: true, spirv.OpResult: true, spirv.OpGlobalVariable: true, spirv.OpVariable: true, spirv.OpTypeDeclaration: true,
	spirv.OpConstant: true, spirv.OpConstantComposite: true, spirv.OpLoad: true, spirv.OpStore: true,
	spirv.OpAccessChain: true, spirv.OpInBoundsAccessChain: true,
	spirv.OpCompositeExtract: true, spirv.OpCompositeConstruct: true, spirv.OpVectorShuffle: true, spirv.OpCopyObject: true,
	spirv.OpFAdd: true, spirv.OpFSub: true, spirv.OpFMul: true, spirv.OpFDiv: true, spirv.OpFNegate: true, spirv.OpDot: true,
	spirv.OpVectorTimesScalar: true, spirv.OpMatrixTimesVector: true, spirv.OpVectorTimesMatrix: true, spirv.OpMatrixTimesMatrix: true,
	spirv.OpFOrdLessThan: true, spirv.OpFOrdGreaterThan: true,
	spirv.OpLoop: true, spirv.OpModule: true, spirv.OpEntryPoint: true, spirv.OpExecutionMode: true, spirv.OpExtInstImport: true,
	spirv.OpSource: true, spirv.OpUnresolved: true,
	spirv.OpSelection: true, spirv.OpMerge: true, spirv.OpBranch: true, spirv.OpBranchConditional: true,
	spirv.OpFunction: true, spirv.OpFunctionCall: true, spirv.OpWGSLCall: true, spirv.OpReturn: true, spirv.OpReturnValue: true,
}

type arithmetic struct {
	u  *unit.Unit
	m  *ir.Module
	op ir.Op // the one being lowered
}

func (a *arithmetic) before() ir.Builder { return a.m.Before(a.op) }

// emit inserts an op that WGSL has.
func (a *arithmetic) emit(code spirv.Op, t ir.Type, args ...ir.Value) ir.Value {
	return a.before().Op(code, t, args...)
}

// helper inserts a call of a helper.
func (a *arithmetic) helper(function builtin.Function, result ir.Type, args ...ir.Value) ir.Value {
	return a.u.Call(a.before(), function, result, args...)
}

// withScalar returns the integer v as one with the signedness of scalar.
func (a *arithmetic) withScalar(v ir.Value, scalar ir.Type) ir.Value {
	return a.before().Bitcast(a.m.WithScalar(a.m.Type(v), scalar), v)
}

// replace lowers the current op.
func (a *arithmetic) replace(code spirv.Op) {
	m, op, newest := a.m, a.op, a.m.NumOps()-1
	switch v := a.lower(code, m.Type(op), m.Args(op)); {
	case v == 0:
	case int(v) > newest && v == m.Prev(op): // nothing uses it yet, so op can become it and keep its name
		m.Become(op, v)
	default:
		m.Replace(op, v)
	}
}

// lower returns what replaces the current op, or zero if it stays or is dealt with.
func (a *arithmetic) lower(code spirv.Op, t ir.Type, args []ir.Value) ir.Value {
	m := a.m
	switch code {
	case spirv.OpFUnordEqual, spirv.OpFUnordNotEqual, spirv.OpFUnordLessThan, spirv.OpFUnordLessThanEqual,
		spirv.OpFUnordGreaterThan, spirv.OpFUnordGreaterThanEqual, spirv.OpFOrdNotEqual, spirv.OpLessOrGreater,
		spirv.OpIsNan, spirv.OpIsInf, spirv.OpIsFinite, spirv.OpOrdered, spirv.OpUnordered:
		return a.floatTest(code, t, args)
	case spirv.OpSMod:
		return a.before().Bitcast(t, a.helper(builtin.SignedMod, m.WithScalar(t, ir.S32), a.withScalar(args[0], ir.S32), a.withScalar(args[1], ir.S32)))
	case spirv.OpFMod:
		return a.helper(builtin.FloatMod, t, args...)
	case spirv.OpQuantizeToF16:
		return a.helper(builtin.Quantize, t, args...)
	case spirv.OpGLNMin:
		return a.helper(builtin.NMin, t, args[0], args[1])
	case spirv.OpGLNMax:
		return a.helper(builtin.NMax, t, args[0], args[1])
	case spirv.OpGLNClamp:
		return a.helper(builtin.NMin, t, a.helper(builtin.NMax, t, args[0], args[1]), args[2])
	case spirv.OpGLMatrixInverse:
		return a.helper(builtin.Inverse2+builtin.Function(m.NumParts(t)-2), t, args...)
	case spirv.OpGLNormalize, spirv.OpGLReflect, spirv.OpGLRefract, spirv.OpGLFaceForward:
		return a.scalarGeometry(code, t, args)
	case spirv.OpGLModfStruct, spirv.OpGLFrexpStruct:
		return a.splitFloat(code, args[0])
	case spirv.OpIAddCarry, spirv.OpISubBorrow, spirv.OpUMulExtended, spirv.OpSMulExtended:
		return a.wideResult(code, args[0], args[1])
	case spirv.OpSDot, spirv.OpUDot, spirv.OpSUDot, spirv.OpSDotAccSat, spirv.OpUDotAccSat, spirv.OpSUDotAccSat:
		return a.integerDot(code, t, args)
	case spirv.OpOuterProduct:
		return a.construct(t, func(i uint32) ir.Value {
			return a.emit(spirv.OpVectorTimesScalar, m.Elem(t), args[0], a.before().Extract(args[1], i))
		})
	case spirv.OpGLAtan2:
		return a.helper(builtin.Atan2, t, args...)
	case spirv.OpGLLdexp:
		return a.ldexp(t, args[0], args[1])
	case spirv.OpGLPackHalf2x16:
		return a.before().Bitcast(t, a.helper(builtin.PackHalves, ir.U32, args[0]))
	case spirv.OpGLUnpackHalf2x16:
		return a.helper(builtin.UnpackHalves, t, a.withScalar(args[0], ir.U32))
	case spirv.OpFConvert:
		return a.roundToHalf(t, args[0])
	case spirv.OpBitcast:
		return a.halfBitcast(t, args[0])
	default:
		return a.lowerOther(code, t, args)
	}
}

// floatTest lowers the tests that treat NaN in a way that WGSL's operators may
// not. Those are false for it, but for != on some platforms.
func (a *arithmetic) floatTest(code spirv.Op, t ir.Type, args []ir.Value) ir.Value {
	not := func(code spirv.Op) ir.Value {
		v := a.floatTest(code, t, args)
		return a.emit(spirv.OpLogicalNot, t, v)
	}
	switch code {
	case spirv.OpFUnordEqual:
		return not(spirv.OpFOrdNotEqual)
	case spirv.OpFUnordNotEqual:
		return not(spirv.OpFOrdEqual)
	case spirv.OpFUnordLessThan:
		return not(spirv.OpFOrdGreaterThanEqual)
	case spirv.OpFUnordLessThanEqual:
		return not(spirv.OpFOrdGreaterThan)
	case spirv.OpFUnordGreaterThan:
		return not(spirv.OpFOrdLessThanEqual)
	case spirv.OpFUnordGreaterThanEqual:
		return not(spirv.OpFOrdLessThan)
	case spirv.OpOrdered:
		return not(spirv.OpUnordered)
	case spirv.OpFOrdNotEqual, spirv.OpLessOrGreater:
		return a.emit(spirv.OpLogicalOr, t, a.emit(spirv.OpFOrdLessThan, t, args...), a.emit(spirv.OpFOrdGreaterThan, t, args...))
	case spirv.OpUnordered:
		return a.emit(spirv.OpLogicalOr, t, a.helper(builtin.IsNaN, t, args[0]), a.helper(builtin.IsNaN, t, args[1]))
	case spirv.OpIsNan:
		return a.helper(builtin.IsNaN, t, args...)
	case spirv.OpIsInf:
		return a.helper(builtin.IsInf, t, args...)
	case spirv.OpIsFinite:
		return a.helper(builtin.IsFinite, t, args...)
	}
	return a.emit(code, t, args...)
}

// scalarGeometry gives a second lane of zero to the operands of a function that WGSL has only for vectors.
func (a *arithmetic) scalarGeometry(code spirv.Op, t ir.Type, args []ir.Value) ir.Value {
	m, b := a.m, a.before()
	if code == spirv.OpGLRefract && m.Type(args[2]) != m.Scalar(t) {
		m.SetArg(a.op, 2, a.asFloat(m.Scalar(t), args[2]))
		args = m.Args(a.op)
	}
	switch {
	case m.Kind(t) == ir.KindVector:
		return 0
	case code == spirv.OpGLNormalize:
		return b.Op(spirv.OpGLFSign, t, args...)
	}
	wide := append([]ir.Value(nil), args...)
	for i, v := range args {
		if code != spirv.OpGLRefract || i < 2 {
			wide[i] = b.Construct(m.Vector(t, 2), v, m.Null(t))
		}
	}
	return b.Extract(b.Op(code, m.Vector(t, 2), wide...), 0)
}

// splitFloat lowers modf and frexp, whose results in WGSL are structs that have no name.
func (a *arithmetic) splitFloat(code spirv.Op, x ir.Value) ir.Value {
	m, b := a.m, a.before()
	t := m.Type(x)
	function, second := builtin.Modf, ir.Member{Name: "whole", Type: t}
	if code == spirv.OpGLFrexpStruct {
		function, second = builtin.Frexp, ir.Member{Name: "exp", Type: m.WithScalar(t, ir.S32)}
		x = a.asFloat(m.WithScalar(t, ir.F32), x) // naga gives a half an exponent of 16 bits
	}
	result := m.NewStruct()
	m.SetStruct(result, ir.Struct{Members: []ir.Member{{Name: "fract", Type: m.Type(x)}, second}})
	both := a.u.Call(b, function, result, x)
	return a.pair(a.asFloat(t, b.Extract(both, 0)), b.Extract(both, 1))
}

func (a *arithmetic) asFloat(t ir.Type, v ir.Value) ir.Value {
	if a.m.Type(v) == t {
		return v
	}
	return a.emit(spirv.OpFConvert, t, v)
}

// pair returns the current op's struct of two results. Users that only want one get it directly.
func (a *arithmetic) pair(first, second ir.Value) ir.Value {
	m, b, t := a.m, a.before(), a.m.Type(a.op)
	parts := [...]ir.Value{b.Bitcast(m.Part(t, 0), first), b.Bitcast(m.Part(t, 1), second)}
	for use := range m.Uses(a.op) {
		if path := m.Lits(use.Op); m.Code(use.Op) == spirv.OpCompositeExtract && len(path) > 0 {
			m.Replace(use.Op, b.Extract(parts[path[0]], path[1:]...))
		}
	}
	return b.Construct(t, parts[:]...)
}

func (a *arithmetic) wideResult(code spirv.Op, x, y ir.Value) ir.Value {
	m := a.m
	x, y = a.withScalar(x, ir.U32), a.withScalar(y, ir.U32)
	t := m.Type(x)
	oneIfLess := func(x, y ir.Value) ir.Value {
		return a.emit(spirv.OpSelect, t, a.emit(spirv.OpULessThan, m.WithScalar(t, ir.Bool), x, y), m.Splat(t, 1), m.Null(t))
	}
	switch code {
	case spirv.OpIAddCarry:
		sum := a.emit(spirv.OpIAdd, t, x, y)
		return a.pair(sum, oneIfLess(sum, x))
	case spirv.OpISubBorrow:
		return a.pair(a.emit(spirv.OpISub, t, x, y), oneIfLess(x, y))
	case spirv.OpSMulExtended:
		return a.pair(a.emit(spirv.OpIMul, t, x, y), a.helper(builtin.SignedMulHigh, t, x, y))
	}
	return a.pair(a.emit(spirv.OpIMul, t, x, y), a.helper(builtin.MulHigh, t, x, y))
}

// integerDot lowers the dot products. WGSL has its own for packed bytes of one signedness.
func (a *arithmetic) integerDot(code spirv.Op, t ir.Type, args []ir.Value) ir.Value {
	m, b := a.m, a.before()
	scalar, saturate, packed := ir.S32, builtin.SignedAddSaturated, builtin.None
	switch code {
	case spirv.OpUDot, spirv.OpUDotAccSat:
		scalar, saturate, packed = ir.U32, builtin.UnsignedAddSaturated, builtin.Dot4U8Packed
	case spirv.OpSDot, spirv.OpSDotAccSat:
		packed = builtin.Dot4I8Packed
	}
	var sum ir.Value
	switch x, y := args[0], args[1]; {
	case m.Kind(m.Type(x)) == ir.KindVector:
		sum = b.Op(spirv.OpDot, scalar, a.withScalar(x, scalar), a.withScalar(y, scalar))
	case packed != builtin.None:
		a.u.LanguageFeatures |= webgpu.PackedDotProducts
		sum = a.helper(packed, scalar, a.withScalar(x, ir.U32), a.withScalar(y, ir.U32))
	default:
		bytes := m.Vector(ir.S32, 4)
		sum = b.Op(spirv.OpDot, scalar, a.helper(builtin.SignedBytes, bytes, a.withScalar(x, ir.U32)), a.helper(builtin.UnsignedBytes, bytes, a.withScalar(y, ir.U32)))
	}
	if len(args) > 2 {
		sum = a.helper(saturate, scalar, sum, a.withScalar(args[2], scalar))
	}
	return b.Bitcast(t, sum)
}

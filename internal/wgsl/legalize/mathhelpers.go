package legalize

import (
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
)

// helperTemplate is a function in WGSL, from its parameters on. $T is the type
// of its first parameter; $B, $U and $F are as many booleans, u32 and f32.
type helperTemplate struct{ name, text string }

var numericTypeNames = [...]string{
	ir.Bool: "bool", "vec2<bool>", "vec3<bool>", "vec4<bool>",
	ir.U32: "u32", "vec2u", "vec3u", "vec4u",
	ir.S32: "i32", "vec2i", "vec3i", "vec4i",
	ir.F32: "f32", "vec2f", "vec3f", "vec4f",
	ir.F16: "f16", "vec2h", "vec3h", "vec4h",
}

// NumericTypeName spells a scalar or a vector that WGSL has, and returns "" for any other type.
func NumericTypeName(t ir.Type) string {
	if int(t) < len(numericTypeNames) {
		return numericTypeNames[t]
	}
	return ""
}

// declare makes sure that the output has a helper for the type t, and returns its name.
func (a *arithmetic) declare(h helperTemplate, t ir.Type) string {
	m, spelled := a.m, NumericTypeName(t)
	if column := NumericTypeName(m.Elem(t)); m.Kind(t) == ir.KindMatrix && column != "" {
		spelled = "mat" + strconv.Itoa(m.NumParts(t)) + "x" + column[len("vec"):]
	}
	name := HelperPrefix + h.name + "_" + spelled
	a.u.Helper(name, func() string {
		like := func(scalar ir.Type) string { return NumericTypeName(m.WithScalar(t, scalar)) }
		text := h.text
		for _, r := range [...][2]string{{"$T", spelled}, {"$B", like(ir.Bool)}, {"$U", like(ir.U32)}, {"$F", like(ir.F32)}} {
			text = strings.ReplaceAll(text, r[0], r[1])
		}
		if m.Scalar(t) == ir.F16 || strings.Contains(text, "vec2h") {
			a.u.Features |= ShaderF16
		}
		return "fn " + name + text
	})
	return name
}

// helper inserts a call of a pure helper.
func (a *arithmetic) helper(h helperTemplate, result ir.Type, args ...ir.Value) ir.Value {
	return a.u.Call(a.before(), a.declare(h, a.m.Type(args[0])), 0, result, args...)
}

// Compilers assume that no float is infinite or NaN, so the tests for those look at bits.
var (
	isNaN = helperTemplate{"isnan", `(x: $T) -> $B {
  return (bitcast<$U>($F(x)) & $U(0x7fffffff)) > $U(0x7f800000);
}`}
	isInf = helperTemplate{"isinf", `(x: $T) -> $B {
  return (bitcast<$U>($F(x)) & $U(0x7fffffff)) == $U(0x7f800000);
}`}
	isFinite = helperTemplate{"isfinite", `(x: $T) -> $B {
  return (bitcast<$U>($F(x)) & $U(0x7fffffff)) < $U(0x7f800000);
}`}
	nmin = helperTemplate{"nmin", `(x: $T, y: $T) -> $T {
  return select(select(min(x, y), x, spv_isnan_$T(y)), y, spv_isnan_$T(x));
}`}
	nmax = helperTemplate{"nmax", `(x: $T, y: $T) -> $T {
  return select(select(max(x, y), x, spv_isnan_$T(y)), y, spv_isnan_$T(x));
}`}
	// WGSL leaves the result open beyond the range of f16, and may keep a subnormal one.
	quantize = helperTemplate{"quantize", `(x: $T) -> $T {
  let size = bitcast<$U>(x) & $U(0x7fffffff);
  let negative = bitcast<$U>(x) ^ size;
  let small = select(quantizeToF16(x), bitcast<$T>(negative), size < $U(0x38800000));
  return select(small, bitcast<$T>(negative | max(size, $U(0x7f800000))), size > $U(0x477fe000));
}`}
	fmod = helperTemplate{"mod", `(x: $T, y: $T) -> $T {
  return x - y * floor(x / y);
}`}
	smod = helperTemplate{"mod", `(x: $T, y: $T) -> $T {
  let r = x - y * (x / y);
  return select(r, r + y, (r != $T()) & ((r ^ y) < $T()));
}`}
	mulHigh = helperTemplate{"mul_high", `(x: $T, y: $T) -> $T {
  let mask = $T(0xffff);
  let shift = $T(16);
  let low = ((x & mask) * (y & mask)) >> shift;
  let middle = (x >> shift) * (y & mask) + low;
  let other = (x & mask) * (y >> shift) + (middle & mask);
  return (x >> shift) * (y >> shift) + (middle >> shift) + (other >> shift);
}`}
	signedMulHigh = helperTemplate{"signed_mul_high", `(x: $T, y: $T) -> $T {
  return spv_mul_high_$T(x, y) - (x >> $T(31)) * y - (y >> $T(31)) * x;
}`}
	signedBytes = helperTemplate{"signed_bytes", `(x: u32) -> vec4i {
  return vec4i(vec4u(x) << vec4u(24, 16, 8, 0)) >> vec4u(24);
}`}
	unsignedBytes = helperTemplate{"unsigned_bytes", `(x: u32) -> vec4i {
  return vec4i((vec4u(x) >> vec4u(0, 8, 16, 24)) & vec4u(255));
}`}
	unsignedAddSaturated = helperTemplate{"add_saturated", `(x: u32, y: u32) -> u32 {
  return x + min(y, ~x);
}`}
	signedAddSaturated = helperTemplate{"add_saturated", `(x: i32, y: i32) -> i32 {
  let sum = x + y;
  return select(sum, (x >> 31u) ^ 0x7fffffff, ((sum ^ x) & (sum ^ y)) < 0);
}`}
	toHalves = helperTemplate{"to_halves", `(x: u32) -> vec2h {
  return vec2h(unpack2x16float(x));
}`}
	fromHalves = helperTemplate{"from_halves", `(x: vec2h) -> u32 {
  return pack2x16float(vec2f(x));
}`}
)

// inverses are for matrices of 2, 3 and 4 columns. Each divides the adjugate by the determinant.
var inverses = [...]helperTemplate{
	{"inverse", `(m: $T) -> $T {
  return $T(m[1].y, -m[0].y, -m[1].x, m[0].x) * (1 / determinant(m));
}`},
	{"inverse", `(m: $T) -> $T {
  let first = cross(m[1], m[2]);
  return transpose($T(first, cross(m[2], m[0]), cross(m[0], m[1]))) * (1 / dot(first, m[0]));
}`},
	{"inverse", `(m: $T) -> $T {
  let s = cross(m[0].xyz, m[1].xyz);
  let t = cross(m[2].xyz, m[3].xyz);
  let u = m[0].xyz * m[1].w - m[1].xyz * m[0].w;
  let v = m[2].xyz * m[3].w - m[3].xyz * m[2].w;
  return transpose($T(
    vec4(cross(m[1].xyz, v) + t * m[1].w, -dot(m[1].xyz, t)),
    vec4(cross(v, m[0].xyz) - t * m[0].w, dot(m[0].xyz, t)),
    vec4(cross(m[3].xyz, u) + s * m[3].w, -dot(m[3].xyz, s)),
    vec4(cross(u, m[2].xyz) - s * m[2].w, dot(m[2].xyz, s)),
  )) * (1 / (dot(s, v) + dot(t, u)));
}`},
}

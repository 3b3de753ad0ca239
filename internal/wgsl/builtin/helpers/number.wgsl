// Arithmetic that WGSL lacks. ../helper.go says what the placeholders stand for.

//: isnan
// Compilers assume that no float is infinite or NaN, so the tests for those look at bits.
fn spv_isnan_$T(x: $T) -> $B {
  return (bitcast<$U>($F(x)) & $U(0x7fffffff)) > $U(0x7f800000);
}

//: isinf
fn spv_isinf_$T(x: $T) -> $B {
  return (bitcast<$U>($F(x)) & $U(0x7fffffff)) == $U(0x7f800000);
}

//: isfinite
fn spv_isfinite_$T(x: $T) -> $B {
  return (bitcast<$U>($F(x)) & $U(0x7fffffff)) < $U(0x7f800000);
}

//: nmin
// The lesser, or the one that is a number.
fn spv_nmin_$T(x: $T, y: $T) -> $T {
  return select(select(min(x, y), x, spv_isnan_$T(y)), y, spv_isnan_$T(x));
}

//: nmax
fn spv_nmax_$T(x: $T, y: $T) -> $T {
  return select(select(max(x, y), x, spv_isnan_$T(y)), y, spv_isnan_$T(x));
}

//: quantize
// WGSL leaves the result open beyond the range of f16, and may keep a subnormal one.
fn spv_quantize_$T(x: $T) -> $T {
  let size = bitcast<$U>(x) & $U(0x7fffffff);
  let negative = bitcast<$U>(x) ^ size;
  let small = select(quantizeToF16(x), bitcast<$T>(negative), size < $U(0x38800000));
  return select(small, bitcast<$T>(negative | max(size, $U(0x7f800000))), size > $U(0x477fe000));
}

//: float mod
// The remainder with the sign of y.
fn spv_mod_$T(x: $T, y: $T) -> $T {
  return x - y * floor(x / y);
}

//: signed mod
fn spv_mod_$T(x: $T, y: $T) -> $T {
  let r = x - y * (x / y);
  return select(r, r + y, (r != $T()) & ((r ^ y) < $T()));
}

//: mul high
// The high word of the product, from the products of the halves.
fn spv_mul_high_$T(x: $T, y: $T) -> $T {
  let mask = $T(0xffff);
  let shift = $T(16);
  let low = ((x & mask) * (y & mask)) >> shift;
  let middle = (x >> shift) * (y & mask) + low;
  let other = (x & mask) * (y >> shift) + (middle & mask);
  return (x >> shift) * (y >> shift) + (middle >> shift) + (other >> shift);
}

//: signed mul high
fn spv_signed_mul_high_$T(x: $T, y: $T) -> $T {
  return spv_mul_high_$T(x, y) - (x >> $T(31)) * y - (y >> $T(31)) * x;
}

//: signed bytes
fn spv_signed_bytes_$T(x: u32) -> vec4i {
  return vec4i(vec4u(x) << vec4u(24, 16, 8, 0)) >> vec4u(24);
}

//: unsigned bytes
fn spv_unsigned_bytes_$T(x: u32) -> vec4i {
  return vec4i((vec4u(x) >> vec4u(0, 8, 16, 24)) & vec4u(255));
}

//: unsigned add saturated
fn spv_add_saturated_$T(x: u32, y: u32) -> u32 {
  return x + min(y, ~x);
}

//: signed add saturated
fn spv_add_saturated_$T(x: i32, y: i32) -> i32 {
  let sum = x + y;
  return select(sum, (x >> 31u) ^ 0x7fffffff, ((sum ^ x) & (sum ^ y)) < 0);
}

//: inverse 2
// Each inverse divides the adjugate by the determinant.
fn spv_inverse_$T(m: $T) -> $T {
  return $T(m[1].y, -m[0].y, -m[1].x, m[0].x) * (1 / determinant(m));
}

//: inverse 3
fn spv_inverse_$T(m: $T) -> $T {
  let first = cross(m[1], m[2]);
  return transpose($T(first, cross(m[2], m[0]), cross(m[0], m[1]))) * (1 / dot(first, m[0]));
}

//: inverse 4
fn spv_inverse_$T(m: $T) -> $T {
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
}

//: precise
// Returns x, in a way that no compiler can see through unless it knows the zero. Two of ^ would cancel.
fn spv_precise_$T(x: $T, zero: u32) -> $T {
  return $T(bitcast<$F>(bitcast<$U>($F(x)) | $U(zero)));
}

//: atan2
// WGSL bounds the error only if y is a normal number, and x is one of at most 2^126.
fn spv_atan2_$T(y: $T, x: $T) -> $T {
  let scale = select($F(1), $F(0.25), abs($F(x)) > $F(0x1p126));
  let v = $F(y) * scale;
  let u = $F(x) * scale;
  let level = abs(v) < $F(0x1p-126);
  let upright = abs(u) < $F(0x1p-126);
  let turn = select($F(3.14159265), $F(-3.14159265), bitcast<$U>(v) >= $U(0x80000000));
  let angle = atan2(select(v, $F(1), level), select(u, $F(1), upright));
  return $T(select(select(angle, turn / 2, upright), select($F(), turn, u < $F()), level));
}

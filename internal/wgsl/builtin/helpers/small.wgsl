// Small floats as bits. WGSL's own packing is indeterminate beyond the finite halves, and has no choice of
// rounding. ../helper.go says what the placeholders stand for.

//: pack halves
fn spv_pack_halves(x: vec2f) -> u32 {
  let bits = bitcast<vec2u>(x);
  let size = bits & vec2u(0x7fffffff);
  let large = size > vec2u(0x477fe000);
  let beyond = select(select(vec2u(0x7bff), vec2u(0x7c00), size >= vec2u(0x477ff000)), vec2u(0x7e00), size > vec2u(0x7f800000));
  let special = select(vec2u(), ((bits ^ size) >> vec2u(16)) | beyond, large);
  return pack2x16float(select(x, vec2f(), large)) | special.x | (special.y << 16);
}

//: unpack halves
fn spv_unpack_halves(word: u32) -> vec2f {
  let halves = vec2u(word & 0xffff, word >> 16);
  let special = (halves & vec2u(0x7c00)) == vec2u(0x7c00);
  let finite = select(halves, vec2u(), special);
  let wide = ((halves & vec2u(0x8000)) << vec2u(16)) | ((halves & vec2u(0x3ff)) << vec2u(13)) | vec2u(0x7f800000);
  return bitcast<vec2f>(select(bitcast<vec2u>(unpack2x16float(finite.x | (finite.y << 16))), wide, special));
}

//: round small
// The bits of the small float for x, in a mode of rounding. The significand is shifted down to the small one's, which for
// a subnormal one is further, and what falls off decides whether it goes up by one. That may carry into the exponent.
// One more than $largest, the highest finite number, is infinity or NaN. $least is the exponent of f32 at the lowest normal number.
fn spv_round_to_$format$mode_$T(x: $T) -> $U {
  let bits = bitcast<$U>(x);
  let size = bits & $U(0x7fffffff);
  let negative = bits != size;
  let exponent = max(size >> $U(23), $U(1));
  let shift = min($U(23 - $digits + $least) - min(exponent, $U($least)), $U(25));
  let significand = size - ((exponent - $U(1)) << $U(23));
  let whole = (significand >> shift) + ((max(exponent, $U($least)) - $U($least)) << $U($digits));
  let down = min(whole, $U($largest));
  let half = $U(1) << (shift - $U(1));
  let rest = select(significand & (half + half - $U(1)), half + $U(1), whole != down);
  let special = $U($largest + 1) | select($U(), $U(1 << ($digits - 1)), size > $U(0x7f800000));
  return ((bits ^ size) >> $U(32 - $width)) | select(down + select($U(), $U(1), $up), special, size >= $U(0x7f800000));
}

//: widen small
// The float that the bits of a small one stand for.
fn spv_widen_$format_$T(bits: $T) -> $F {
  let size = bits & $T((1 << ($width - 1)) - 1);
  let moved = size << $T(23 - $digits);
  let normal = select(moved + $T(($least - 1) << 23), moved | $T(0x7f800000), size > $T($largest));
  let wide = select(normal, bitcast<$T>($F(size) * $step), size < $T(1 << $digits));
  return bitcast<$F>(wide | ((bits ^ size) << $T(32 - $width)));
}

//: widen bfloat
fn spv_widen_bfloat_$T(bits: $T) -> $F {
  return bitcast<$F>(bits << $T(16));
}

//: saturate
// Brings x within a bound, infinity too. NaN stays.
fn spv_saturate_$T(x: $T, bound: f32) -> $T {
  let size = bitcast<$U>(x) & $U(0x7fffffff);
  return bitcast<$T>((bitcast<$U>(x) ^ size) | select(min(size, $U(bitcast<u32>(bound))), size, size > $U(0x7f800000)));
}

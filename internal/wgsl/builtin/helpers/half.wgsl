// Halves as bits. WGSL's own packing is indeterminate beyond the finite halves, and has no choice of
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

//: round to half
// The bits of the half for x, in a mode of rounding. The significand is shifted down to the half's, which for
// a subnormal one is further, and what falls off decides whether it goes up by one. That may carry into the exponent.
fn spv_half_bits_$mode_$T(x: $T) -> $U {
  let bits = bitcast<$U>(x);
  let size = bits & $U(0x7fffffff);
  let negative = bits != size;
  let exponent = size >> $U(23);
  let shift = $U(126) - clamp(exponent, $U(101), $U(113));
  let significand = (size & $U(0x7fffff)) | select($U(), $U(0x800000), exponent > $U());
  let down = min((significand >> shift) + ((max(exponent, $U(113)) - $U(113)) << $U(10)), $U(0x7bff));
  let half = $U(1) << (shift - $U(1));
  let rest = select(significand & (half + half - $U(1)), half + $U(1), exponent > $U(142));
  let finite = down + select($U(), $U(1), $up);
  let special = select($U(0x7c00), $U(0x7e00) | ((size >> $U(13)) & $U(0x3ff)), size > $U(0x7f800000));
  return ((bits ^ size) >> $U(16)) | select(finite, special, exponent == $U(255));
}

//: widen half
// The float that the bits of a half stand for.
fn spv_widen_half_$T(bits: $T) -> $F {
  let size = bits & $T(0x7fff);
  let normal = (size << $T(13)) + select($T(0x38000000), $T(0x70000000), size >= $T(0x7c00));
  let wide = select(normal, bitcast<$T>($F(size) * 0x1p-24), size < $T(0x400));
  return bitcast<$F>(wide | ((bits & $T(0x8000)) << $T(16)));
}

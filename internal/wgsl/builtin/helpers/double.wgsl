// 64-bit floats in software, each a vec2u with its low word in x. They follow IEEE 754: results are rounded to
// the nearest even, and subnormal numbers, infinities and NaN are kept. ../helper.go says what the placeholders stand for.

//: double size
fn spv_double_size(a: vec2u) -> vec2u {
  return a & vec2u(0xffffffff, 0x7fffffff);
}

//: double is nan
fn spv_double_is_nan(a: vec2u) -> bool {
  return spv_less64(vec2u(0, 0x7ff00000), spv_double_size(a));
}

//: double is finite
fn spv_double_is_finite(a: vec2u) -> bool {
  return (a.y & 0x7ff00000) != 0x7ff00000;
}

//: double digits
// The size of a finite double is its digits times 2 to the power of its scale.
fn spv_double_digits(a: vec2u) -> vec2u {
  return vec2u(a.x, (a.y & 0xfffff) | select(0u, 0x100000u, (a.y & 0x7ff00000) != 0));
}

//: double scale
fn spv_double_scale(a: vec2u) -> i32 {
  return max(i32((a.y >> 20) & 0x7ff), 1) - 1075;
}

//: double exponent
// As frexp gives it.
fn spv_double_exponent(a: vec2u) -> i32 {
  let exponent = spv_double_scale(a) + i32(spv_highest_bit64(spv_double_digits(a))) + 1;
  return select(0, exponent, spv_double_is_finite(a) && any(spv_double_size(a) != vec2u()));
}

//: double round
// The double nearest to digits times 2 to the power of scale, with the highest bit of a word as its sign. The
// digits are moved up to bit 62, which leaves ten to round away. Adding them carries into the exponent.
fn spv_double_round(digits: vec2u, scale: i32, word: u32) -> vec2u {
  let negative = vec2u(0, word & 0x80000000);
  let top = spv_highest_bit64(digits);
  let exponent = scale + i32(top) + 1023;
  if top > 63 {
    return negative;
  }
  if exponent > 2046 {
    return negative | vec2u(0, 0x7ff00000);
  }
  let moved = spv_shr_sticky64(spv_shl64(digits, 63 - top), u32(max(2 - exponent, 1)));
  let down = spv_shr64(moved, 10);
  let up = (moved.x & 0x3ff) + (down.x & 1) > 0x200;
  return negative | spv_add64(down, vec2u(u32(up), u32(max(exponent - 1, 0)) << 20));
}

//: double add
fn spv_double_add(a: vec2u, b: vec2u) -> vec2u {
  let swapped = spv_less64(spv_double_size(a), spv_double_size(b));
  let large = select(a, b, swapped);
  let small = select(b, a, swapped);
  let opposed = (a.y ^ b.y) >= 0x80000000;
  if !spv_double_is_finite(large) {
    return large | vec2u(0, select(0u, 0x80000u, opposed && !spv_double_is_finite(small)));
  }
  let x = spv_shl64(spv_double_digits(large), 9);
  let y = spv_shr_sticky64(spv_shl64(spv_double_digits(small), 9), u32(spv_double_scale(large) - spv_double_scale(small)));
  let sum = select(spv_add64(x, y), spv_sub64(x, y), opposed);
  return spv_double_round(sum, spv_double_scale(large) - 9, select(large.y, a.y & b.y, all(sum == vec2u())));
}

//: double leading
// The digits, moved up until the highest is at a given bit.
fn spv_double_leading(a: vec2u, bit: u32) -> vec2u {
  let digits = spv_double_digits(a);
  return spv_shl64(digits, bit - spv_highest_bit64(digits));
}

//: double mul
fn spv_double_mul(a: vec2u, b: vec2u) -> vec2u {
  let x = spv_double_leading(a, 63);
  let y = spv_double_leading(b, 63);
  if !spv_double_is_finite(a) || !spv_double_is_finite(b) {
    let invalid = spv_double_is_nan(a) || spv_double_is_nan(b) || x.y == 0 || y.y == 0;
    return vec2u(0, ((a.y ^ b.y) & 0x80000000) | select(0x7ff00000u, 0x7ff80000u, invalid));
  }
  let product = spv_mul_high64(x, y) | vec2u(u32(any(spv_mul64(x, y) != vec2u())), 0);
  return spv_double_round(product, spv_double_exponent(a) + spv_double_exponent(b) - 64, a.y ^ b.y);
}

//: double div
fn spv_double_div(a: vec2u, b: vec2u) -> vec2u {
  let negative = (a.y ^ b.y) & 0x80000000;
  var rest = spv_double_leading(a, 52);
  let divisor = spv_double_leading(b, 52);
  if spv_double_is_nan(a) || spv_double_is_nan(b) || (rest.y | divisor.y) == 0 || !(spv_double_is_finite(a) || spv_double_is_finite(b)) {
    return vec2u(0, 0x7ff80000);
  }
  if !spv_double_is_finite(a) || !spv_double_is_finite(b) || divisor.y == 0 {
    return vec2u(0, negative | select(0u, 0x7ff00000u, spv_double_is_finite(b)));
  }
  var quotient = vec2u();
  for (var i = 0; i < 57; i++) {
    let fits = !spv_less64(rest, divisor);
    rest = spv_shl64(select(rest, spv_sub64(rest, divisor), fits), 1);
    quotient = spv_shl64(quotient | vec2u(u32(fits), 0), 1);
  }
  quotient.x |= u32(any(rest != vec2u()));
  return spv_double_round(quotient, spv_double_exponent(a) - spv_double_exponent(b) - 57, negative);
}

//: double sqrt
// Each step takes two more bits of the number, and finds one more of its root.
fn spv_double_sqrt(a: vec2u) -> vec2u {
  if a.y >= 0x80000000 && any(spv_double_size(a) != vec2u()) {
    return vec2u(0, 0x7ff80000);
  }
  if !spv_double_is_finite(a) {
    return a;
  }
  let exponent = spv_double_exponent(a);
  var bits = spv_double_leading(a, 63 - u32(exponent & 1));
  var rest = vec2u();
  var root = vec2u();
  for (var i = 0; i < 56; i++) {
    rest = spv_shl64(rest, 2) | vec2u(bits.y >> 30, 0);
    bits = spv_shl64(bits, 2);
    let trial = spv_shl64(root, 1) | vec2u(1, 0);
    let fits = !spv_less64(rest, trial);
    rest = select(rest, spv_sub64(rest, trial), fits);
    root = spv_shl64(root | vec2u(u32(fits), 0), 1);
  }
  root.x |= u32(any(rest != vec2u()));
  return spv_double_round(root, ((exponent + 1) >> 1) - 57, a.y);
}

//: double less
// With their signs turned into an order, doubles compare as integers.
fn spv_double_less(a: vec2u, b: vec2u) -> bool {
  let middle = vec2u(0, 0x80000000);
  let x = select(a | middle, spv_sub64(vec2u(), a), a.y >= middle.y);
  let y = select(b | middle, spv_sub64(vec2u(), b), b.y >= middle.y);
  return spv_less64(x, y) && !spv_double_is_nan(a) && !spv_double_is_nan(b);
}

//: double equal
fn spv_double_equal(a: vec2u, b: vec2u) -> bool {
  return (all(a == b) && !spv_double_is_nan(a)) || all(spv_double_size(a | b) == vec2u());
}

//: double trunc
fn spv_double_trunc(a: vec2u) -> vec2u {
  let fraction = u32(max(-spv_double_scale(a), 0));
  return a & spv_shl64(vec2u(0xffffffff), select(fraction, 63u, fraction > 52));
}

//: double ldexp
fn spv_double_ldexp(a: vec2u, exponent: i32) -> vec2u {
  return select(a, spv_double_round(spv_double_digits(a), spv_double_scale(a) + clamp(exponent, -4096, 4096), a.y), spv_double_is_finite(a));
}

//: double of 64
fn spv_double_of_u64(a: vec2u) -> vec2u {
  return spv_double_round(a, 0, 0);
}

//: double to 64
// Of a double that is not negative.
fn spv_double_to_u64(a: vec2u) -> vec2u {
  let scale = spv_double_scale(a);
  return spv_shr64(spv_shl64(spv_double_digits(a), u32(max(scale, 0))), u32(clamp(-scale, 0, 63)));
}

//: double of float
fn spv_double_of_float(x: f32) -> vec2u {
  let bits = bitcast<u32>(x);
  let exponent = (bits >> 23) & 0xff;
  if exponent == 0xff {
    return vec2u(bits << 29, (bits & 0x80000000) | 0x7ff00000 | ((bits >> 3) & 0xfffff));
  }
  return spv_double_round(vec2u((bits & 0x7fffff) | (min(exponent, 1) << 23), 0), i32(max(exponent, 1)) - 150, bits);
}

//: double to float
// With odd set, a result that is not exact gets its lowest bit set, so that it can be rounded again without harm.
fn spv_double_to_float(a: vec2u, odd: bool) -> f32 {
  let exponent = spv_double_scale(a) + 179;
  let moved = spv_shr_sticky64(spv_double_digits(a), 27 + u32(max(1 - exponent, 0))).x;
  let down = (moved >> 2) + (u32(clamp(exponent - 1, 0, 255)) << 23);
  let nearest = min(down + u32((moved & 3) + (down & 1) > 2), 0x7f800000);
  let finite = select(nearest, min(down | u32((moved & 3) != 0), 0x7f7fffff), odd && spv_double_is_finite(a));
  return bitcast<f32>((a.y & 0x80000000) | select(finite, 0x7fc00000u, spv_double_is_nan(a)));
}

// 64-bit integers, each a vec2u with its low word in x. ../helper.go says what the placeholders stand for.

//: add 64
fn spv_add64(a: vec2u, b: vec2u) -> vec2u {
  let sum = a + b;
  return vec2u(sum.x, sum.y + u32(sum.x < a.x));
}

//: sub 64
fn spv_sub64(a: vec2u, b: vec2u) -> vec2u {
  return a - b - vec2u(0, u32(a.x < b.x));
}

//: mul wide
// The whole product of two words, from the products of their halves.
fn spv_mul_wide(a: u32, b: u32) -> vec2u {
  let low = ((a & 0xffff) * (b & 0xffff)) >> 16;
  let middle = (a >> 16) * (b & 0xffff) + low;
  let other = (a & 0xffff) * (b >> 16) + (middle & 0xffff);
  return vec2u(a * b, (a >> 16) * (b >> 16) + (middle >> 16) + (other >> 16));
}

//: mul 64
fn spv_mul64(a: vec2u, b: vec2u) -> vec2u {
  return spv_mul_wide(a.x, b.x) + vec2u(0, a.x * b.y + a.y * b.x);
}

//: mul high 64
fn spv_mul_high64(a: vec2u, b: vec2u) -> vec2u {
  let middle = spv_add64(spv_mul_wide(a.y, b.x), vec2u(spv_mul_wide(a.x, b.x).y, 0));
  let other = spv_add64(spv_mul_wide(a.x, b.y), vec2u(middle.x, 0));
  return spv_add64(spv_add64(spv_mul_wide(a.y, b.y), vec2u(middle.y, 0)), vec2u(other.y, 0));
}

//: less 64
fn spv_less64(a: vec2u, b: vec2u) -> bool {
  return select(a.y < b.y, a.x < b.x, a.y == b.y);
}

//: shift left 64
// WGSL takes a count modulo 32. Shifting by 1 and then by ~n is shifting by 32 - n, also for an n of 0.
fn spv_shl64(a: vec2u, n: u32) -> vec2u {
  let moved = a << vec2u(n);
  return select(vec2u(moved.x, moved.y | ((a.x >> 1) >> ~n)), vec2u(0, moved.x), (n & 32) != 0);
}

//: shift right 64
fn spv_shr64(a: vec2u, n: u32) -> vec2u {
  let moved = a >> vec2u(n);
  return select(vec2u(moved.x | ((a.y << 1) << ~n), moved.y), vec2u(moved.y, 0), (n & 32) != 0);
}

//: shift arithmetic 64
fn spv_sar64(a: vec2u, n: u32) -> vec2u {
  let signs = vec2u(u32(i32(a.y) >> 31));
  return spv_shr64(a ^ signs, n) ^ signs;
}

//: highest bit 64
// That of zero is all ones.
fn spv_highest_bit64(a: vec2u) -> u32 {
  return select(firstLeadingBit(a.x), firstLeadingBit(a.y) + 32, a.y != 0);
}

//: div 64
// Long division, with a step for each bit of the quotient.
fn spv_div64(a: vec2u, b: vec2u) -> vec2u {
  if (a.y | b.y) == 0 {
    return vec2u(a.x / b.x, 0);
  }
  var rest = a;
  var quotient = vec2u();
  for (var n = min(i32(spv_highest_bit64(a) - spv_highest_bit64(b)), 63); n >= 0; n--) {
    let part = spv_shl64(b, u32(n));
    if !spv_less64(rest, part) {
      rest = spv_sub64(rest, part);
      quotient |= spv_shl64(vec2u(1, 0), u32(n));
    }
  }
  return quotient;
}

//: shift sticky 64
// Shifts right by any count, and sets the lowest bit if a bit that was set falls off. That is all that rounding must know of those.
fn spv_shr_sticky64(a: vec2u, n: u32) -> vec2u {
  let kept = select(spv_shr64(a, n), vec2u(), n > 63);
  return kept | vec2u(u32(any(spv_shl64(kept, n) != a)), 0);
}

//: float of 64
fn spv_float_of_u64(a: vec2u) -> f32 {
  let extra = firstLeadingBit(a.y) + 1;
  return f32(spv_shr_sticky64(a, extra).x) * bitcast<f32>((127 + extra) << 23);
}

// Subgroup operations that WGSL lacks. ../helper.go says what the placeholders stand for.

//: lanes between
// The ballot of the lanes from first up to, but not including, end.
fn spv_lanes_between(first: u32, end: u32) -> vec4u {
  let starts = vec4u(0, 32, 64, 96);
  let low = clamp(vec4u(first), starts, starts + 32) - starts;
  let high = clamp(vec4u(end), starts, starts + 32) - starts;
  let all_lanes = vec4u(0xffffffff);
  return select(all_lanes << low, vec4u(), low == vec4u(32)) & select(~(all_lanes << high), all_lanes, high == vec4u(32));
}

//: ballot bit
fn spv_ballot_bit_$T(ballot: vec4u, i: u32) -> bool {
  return ((ballot[i / 32u] >> (i % 32u)) & 1u) != 0u;
}

//: ballot below
fn spv_ballot_below_$T(ballot: vec4u, end: u32) -> vec4u {
  let kept = vec4u(max(vec4i(i32(end)) - vec4i(0, 32, 64, 96), vec4i()));
  return select(ballot & ((vec4u(1) << kept) - 1u), ballot, kept >= vec4u(32));
}

//: ballot count
fn spv_ballot_count_$T(ballot: vec4u) -> u32 {
  return dot(countOneBits(ballot), vec4u(1));
}

//: ballot first
fn spv_ballot_first_$T(ballot: vec4u) -> u32 {
  let at = firstTrailingBit(ballot) | vec4u(0, 32, 64, 96);
  return min(min(at.x, at.y), min(at.z, at.w));
}

//: ballot last
fn spv_ballot_last_$T(ballot: vec4u) -> u32 {
  let at = vec4i(firstLeadingBit(ballot) | vec4u(0, 32, 64, 96));
  return u32(max(max(at.x, at.y), max(at.z, at.w)));
}

//: scan
// Combines the active lanes from start to end, or gives empty if there are none. That may be infinite, so
// it is kept out of the arithmetic. All invocations take part in each shuffle.
fn spv_scan_$operation_$T(value: $T, empty: $T, start: u32, end: u32, size: u32) -> $T {
  let lanes = subgroupBallot(true);
  var sum = value;
  var found = false;
  for (var i = 0u; i < size; i++) {
    let x = subgroupShuffle(value, i);
    let counts = i >= start && i < end && ((lanes[i / 32u] >> (i % 32u)) & 1u) != 0u;
    sum = select(sum, select(x, $combine, found), counts);
    found = found || counts;
  }
  return select(empty, sum, found);
}

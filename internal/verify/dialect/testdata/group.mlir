func.func @test(%i: i32) {
  // expected-error @below {{execution scope must be 'Workgroup' or 'Subgroup'}}
  %0 = spirv.GroupIAdd <Device> <Reduce> %i : i32
  return
}

// -----

func.func @test(%b: i1) {
  // expected-error @below {{execution_scope must be Scope of value Subgroup}}
  %0 = spirv.GroupNonUniformAll <Workgroup> %b : i1
  return
}

// -----

func.func @test(%f: f32, %i4: vector<4xi32>) {
  // expected-error @below {{actual number is 4}}
  %0 = spirv.GroupBroadcast <Subgroup> %f, %i4 : f32, vector<4xi32>
  return
}

// -----

func.func @test(%f: f32, %i: i32) {
  // expected-error @below {{id must be the result of a constant op}}
  %0 = spirv.GroupNonUniformBroadcast <Subgroup> %f, %i : f32, i32
  return
}

// -----

spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.5, [], []>, #spirv.resource_limits<>>} {
  spirv.func @f(%n: i32) "None" {
    %0 = spirv.GroupNonUniformBroadcast <Subgroup> %n, %n : i32, i32
    spirv.Return
  }
}

// -----

func.func @test(%f: f32, %s: si32) {
  // expected-error @below {{second operand must be a singless/unsigned integer}}
  %0 = spirv.GroupNonUniformShuffle <Subgroup> %f, %s : f32, si32
  return
}

// -----

func.func @test(%i: i32) {
  // expected-error @below {{cluster size operand must be provided}}
  %0 = spirv.GroupNonUniformIAdd <Subgroup> <ClusteredReduce> %i : i32 -> i32
  return
}

// -----

func.func @test(%i: i32) {
  // expected-error @below {{must come from a constant op}}
  %0 = spirv.GroupNonUniformIAdd <Subgroup> <ClusteredReduce> %i cluster_size(%i) : i32, i32 -> i32
  return
}

// -----

func.func @test(%f: f32, %i: i32) {
  %1 = spirv.Constant 3 : i32
  // expected-error @below {{must be a power of two}}
  %0 = spirv.GroupNonUniformRotateKHR <Subgroup> %f, %i, cluster_size(%1) : f32, i32, i32 -> f32
  return
}

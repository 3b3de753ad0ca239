func.func @test() {
  // expected-error @below {{result type ('f32') does not match value type ('i32')}}
  %0 = "spirv.Constant"() <{value = 1 : i32}> : () -> f32
  return
}

// -----

func.func @test() {
  // expected-error @below {{cannot have attribute: unit}}
  %0 = spirv.Constant unit : i32
  return
}

// -----

func.func @test() {
  // expected-error @below {{must be the same or spirv.array}}
  %0 = spirv.Constant dense<1> : tensor<2xi32> : vector<2xi32>
  return
}

// -----

func.func @test() {
  // expected-error @below {{result element type ('f32') does not match value element type ('i32')}}
  %0 = spirv.Constant dense<1> : tensor<2xi32> : !spirv.array<2 x f32>
  return
}

// -----

func.func @test() {
  // expected-error @below {{number of elements (2) does not match value number of elements (4)}}
  %0 = spirv.Constant dense<1.0> : tensor<2x2xf32> : !spirv.array<2 x f32>
  return
}

// -----

func.func @test() {
  // expected-error @below {{only support nested array result type}}
  %0 = spirv.Constant dense<1.0> : tensor<4xf32> : !spirv.array<2 x vector<2xf32>>
  return
}

// -----

func.func @test() {
  // expected-error @below {{must have spirv.array result type for array value}}
  %0 = spirv.Constant [1 : i32] : vector<2xi32>
  return
}

// -----

func.func @test() {
  // expected-error @below {{result type ('f32') does not match value type ('i32')}}
  %0 = spirv.Constant [1 : i32, 2 : i32] : !spirv.array<2 x f32>
  return
}

// -----

func.func @test() {
  // expected-error @below {{expected a splat dense attribute}}
  %0 = spirv.Constant dense<[[1, 2]]> : !spirv.coopmatrix<1x2xi32, Subgroup, MatrixA>
  return
}

// -----

func.func @test() {
  // expected-error @below {{unknown value attribute type}}
  %0 = spirv.EXT.ConstantCompositeReplicate [unit] : !spirv.array<2 x f32>
  return
}

// -----

func.func @test() {
  // expected-error @below {{expected value attribute type 'vector<2xf32>' or 'f32', but got: 'i32'}}
  %0 = spirv.EXT.ConstantCompositeReplicate [1 : i32] : !spirv.matrix<2 x vector<2xf32>>
  return
}

// -----

func.func @test() {
  %0 = spirv.EXT.ConstantCompositeReplicate [1.0 : f32] : !spirv.matrix<2 x vector<2xf32>>
  return
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{SpecId cannot be negative}}
  spirv.SpecConstant @a spec_id(-1) = true
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{default value bitwidth disallowed}}
  spirv.SpecConstant @a = 1 : i7
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{can only be a bool, integer, or float scalar}}
  spirv.SpecConstant @a = dense<1> : vector<2xi32>
}

// -----

spirv.module Logical GLSL450 {
  spirv.SpecConstant @a = 1 : i32
  // expected-error @below {{result type must be a composite type}}
  spirv.SpecConstantComposite @b (@a) : i32
}

// -----

spirv.module Logical GLSL450 {
  spirv.SpecConstant @a = 1 : i32
  // expected-error @below {{expected 2, but provided 1}}
  spirv.SpecConstantComposite @b (@a) : vector<2xi32>
}

// -----

spirv.module Logical GLSL450 {
  spirv.SpecConstant @a = 1 : i32
  // expected-error @below {{expected 'f32', but provided 'i32'}}
  spirv.SpecConstantComposite @b (@a, @a) : !spirv.struct<(f32, i32)>
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{defining constituent not found}}
  spirv.EXT.SpecConstantCompositeReplicate @b (@a) : vector<2xi32>
}

// -----

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @a : !spirv.ptr<f32, Uniform>
  // expected-error @below {{constituent is not a spec constant}}
  spirv.EXT.SpecConstantCompositeReplicate @b (@a) : vector<2xi32>
}

// -----

spirv.module Logical GLSL450 {
  spirv.SpecConstant @a = 1 : i32
  // expected-error @below {{constituent has incorrect type}}
  spirv.EXT.SpecConstantCompositeReplicate @b (@a) : vector<2xf32>
}

// -----

func.func @test() {
  %1 = spirv.Constant 1.0 : f32
  // expected-error @below {{invalid enclosed op}}
  %0 = spirv.SpecConstantOperation wraps "spirv.FAdd"(%1, %1) : (f32, f32) -> f32
  return
}

// -----

func.func @test(%i: i32) {
  %1 = spirv.Not %i : i32
  // expected-error @below {{must be defined by a constant operation}}
  %0 = spirv.SpecConstantOperation wraps "spirv.Not"(%1) : (i32) -> i32
  return
}

// -----

func.func @test(%i: i32) {
  // expected-error @below {{expected exactly 2 nested ops}}
  %0 = "spirv.SpecConstantOperation"() ({
    spirv.mlir.yield %i : i32
  }) : () -> i32
  return
}

// -----

func.func @test(%i: i32) {
  // expected-error @below {{expects parent op 'spirv.SpecConstantOperation'}}
  spirv.mlir.yield %i : i32
  return
}

// -----

func.func @test() {
  // expected-error @below {{must have spirv.array result type}}
  %0 = spirv.Constant [1 : i32] : !spirv.rtarray<i32>
  return
}

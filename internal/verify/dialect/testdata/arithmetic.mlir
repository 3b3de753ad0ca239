func.func @test(%i: i32) {
  // expected-error @below {{operand #0 must be 16/32/64-bit float or fixed-length vector}}
  %0 = spirv.FAdd %i, %i : i32
  return
}

// -----

func.func @test(%d: f64) {
  // expected-error @below {{must be 16/32-bit float or}}
  %0 = spirv.GL.Sin %d : f64
  return
}

// -----

func.func @test(%f: f32) {
  // expected-error @below {{expected 2 operands, but found 1}}
  %0 = "spirv.FAdd"(%f) : (f32) -> f32
  return
}

// -----

func.func @test() {
  // expected-error @below {{requires a single operand}}
  %0 = "spirv.Not"() : () -> i32
  return
}

// -----

func.func @test(%i: i32) {
  // expected-error @below {{requires zero operands}}
  "spirv.Kill"(%i) : (i32) -> ()
  return
}

// -----

func.func @test() {
  // expected-error @below {{expected 1 or more operands, but found 0}}
  %0 = "spirv.CL.printf"() : () -> i32
  return
}

// -----

func.func @test(%pf: !spirv.ptr<f32, Function>, %x: index) {
  // expected-error @below {{operand #1 must be variadic of void or bool}}
  %0 = "spirv.CL.printf"(%pf, %x) : (!spirv.ptr<f32, Function>, index) -> i32
  return
}

// -----

func.func @test(%i: i32, %l: i64) {
  // expected-error @below {{all of {operand1, operand2, result} have same type}}
  %0 = "spirv.IAdd"(%i, %l) : (i32, i64) -> i32
  return
}

// -----

func.func @test(%i: i32, %s: si32) {
  // expected-error @below {{all of {operand1, operand2, result} have same type}}
  %0 = "spirv.UDiv"(%i, %s) : (i32, si32) -> i32
  return
}

// -----

func.func @test(%i: i32) {
  // expected-error @below {{requires the same type for all operands and results}}
  %0 = "spirv.Not"(%i) : (i32) -> vector<2xi32>
  return
}

// -----

func.func @test(%i: i32, %l: i64) {
  // expected-error @below {{requires all operands to have the same type}}
  %0 = "spirv.IEqual"(%i, %l) : (i32, i64) -> i1
  return
}

// -----

func.func @test(%f: f32) {
  // expected-error @below {{the `i1` equivalent of the operand}}
  %0 = "spirv.IsNan"(%f) : (f32) -> vector<2xi1>
  return
}

// -----

func.func @test(%i: i32, %i2: vector<2xi32>) {
  // expected-error @below {{requires the same shape}}
  %0 = spirv.ShiftLeftLogical %i, %i2 : i32, vector<2xi32>
  return
}

// -----

func.func @test(%f2: vector<2xf32>) {
  // expected-error @below {{result type must match operand element type}}
  %0 = "spirv.GL.Length"(%f2) : (vector<2xf32>) -> f16
  return
}

// -----

func.func @test(%i: i32) {
  // expected-error @below {{struct type containing two members}}
  %0 = "spirv.IAddCarry"(%i, %i) : (i32, i32) -> !spirv.struct<(i32)>
  return
}

// -----

func.func @test(%i: i32) {
  // expected-error @below {{all operand types and struct member types are the same}}
  %0 = "spirv.IAddCarry"(%i, %i) : (i32, i32) -> !spirv.struct<(f32, i32)>
  return
}

// -----

func.func @test(%f: f32) {
  // expected-error @below {{a struct type with two}}
  %0 = spirv.GL.FrexpStruct %f : f32 -> !spirv.struct<(f32)>
  return
}

// -----

func.func @test(%h: f16) {
  // expected-error @below {{member zero of the resulting struct type}}
  %0 = spirv.GL.FrexpStruct %h : f16 -> !spirv.struct<(f32, i32)>
  return
}

// -----

func.func @test(%f: f32) {
  // expected-error @below {{must be a scalar or vector of 32 bit integer type}}
  %0 = spirv.GL.FrexpStruct %f : f32 -> !spirv.struct<(f32, i64)>
  return
}

// -----

func.func @test(%f2: vector<2xf32>) {
  // expected-error @below {{mustbe a scalar or vector of 32 bit integer type}}
  %0 = spirv.GL.FrexpStruct %f2 : vector<2xf32> -> !spirv.struct<(vector<2xf32>, vector<2xf32>)>
  return
}

// -----

func.func @test(%f2: vector<2xf32>) {
  // expected-error @below {{the same number of components as the operand type}}
  %0 = spirv.GL.FrexpStruct %f2 : vector<2xf32> -> !spirv.struct<(vector<2xf32>, i32)>
  return
}

// -----

func.func @test(%f: f32, %i2: vector<2xi32>) {
  // expected-error @below {{operands must both be scalars or vectors}}
  %0 = spirv.GL.Ldexp %f : f32, %i2 : vector<2xi32> -> f32
  return
}

// -----

func.func @test(%f3: vector<3xf32>, %i2: vector<2xi32>) {
  // expected-error @below {{operands must have the same number of elements}}
  %0 = spirv.GL.Ldexp %f3 : vector<3xf32>, %i2 : vector<2xi32> -> vector<3xf32>
  return
}

// -----

func.func @test(%i: i32) {
  // expected-error @below {{requires Packed Vector Format attribute}}
  %0 = spirv.SDot %i, %i : i32 -> i32
  return
}

// -----

func.func @test(%l: i64) {
  // expected-error @below {{to be 32-bits wide}}
  %0 = spirv.SDot %l, %l, <PackedVectorFormat4x8Bit> : i64 -> i64
  return
}

// -----

func.func @test(%c4: vector<4xi8>) {
  // expected-error @below {{with invalid format attribute}}
  %0 = spirv.SDot %c4, %c4, <PackedVectorFormat4x8Bit> : vector<4xi8> -> i32
  return
}

// -----

func.func @test(%i2: vector<2xi32>) {
  // expected-error @below {{insufficient bit-width (16 bits) for the specified vector operand type (64 bits)}}
  %0 = spirv.SDot %i2, %i2 : vector<2xi32> -> i16
  return
}

// -----

func.func @test(%b2: vector<2xi1>, %i: i32) {
  // expected-error @below {{result expected to be of vector type}}
  %0 = spirv.Select %b2, %i, %i : vector<2xi1>, i32
  return
}

// -----

func.func @test(%b2: vector<2xi1>, %f3: vector<3xf32>) {
  // expected-error @below {{the same number of elements as the condition}}
  %0 = spirv.Select %b2, %f3, %f3 : vector<2xi1>, vector<3xf32>
  return
}

// -----

func.func @test(%v: vector<4xi16>) {
  // expected-error @below {{insufficient bit-width (32 bits)}}
  %0 = spirv.UDot %v, %v : vector<4xi16> -> i32
  return
}

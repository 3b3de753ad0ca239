func.func @test(%f: f32, %i: i32) {
  // expected-error @below {{expected operand type 'f32', but provided 'i32'}}
  %0 = spirv.CompositeConstruct %f, %i : (f32, i32) -> vector<2xf32>
  return
}

// -----

func.func @test(%f2: vector<2xf32>) {
  // expected-error @below {{expected 3, but provided 4}}
  %0 = spirv.CompositeConstruct %f2, %f2 : (vector<2xf32>, vector<2xf32>) -> vector<3xf32>
  return
}

// -----

func.func @test(%i2: vector<2xi32>, %f: f32) {
  // expected-error @below {{expected to be 'f32', but provided 'i32'}}
  %0 = spirv.CompositeConstruct %i2, %f : (vector<2xi32>, f32) -> vector<3xf32>
  return
}

// -----

func.func @test(%ar: !spirv.array<2 x f32>, %f: f32) {
  // expected-error @below {{to have a scalar or vector type}}
  %0 = spirv.CompositeConstruct %ar, %f : (!spirv.array<2 x f32>, f32) -> vector<3xf32>
  return
}

// -----

func.func @test(%f: f32) {
  // expected-error @below {{expected to return a vector or cooperative matrix}}
  %0 = spirv.CompositeConstruct %f : (f32) -> !spirv.array<2 x f32>
  return
}

// -----

func.func @test(%f: f32) {
  // expected-error @below {{expected 1, but provided 2}}
  %0 = spirv.CompositeConstruct %f, %f : (f32, f32) -> !spirv.coopmatrix<8x2xf32, Subgroup, MatrixAcc>
  return
}

// -----

func.func @test(%st: !spirv.struct<(f32, i32)>) {
  // expected-error @below {{invalid result type: expected 'f32' but provided 'i32'}}
  %0 = "spirv.CompositeExtract"(%st) <{indices = [0 : i32]}> : (!spirv.struct<(f32, i32)>) -> i32
  return
}

// -----

func.func @test(%f: f32, %ar: !spirv.array<2 x f32>) {
  // expected-error @below {{expected at least one index}}
  %0 = spirv.CompositeInsert %f, %ar[] : f32 into !spirv.array<2 x f32>
  return
}

// -----

func.func @test(%f: f32, %ar: !spirv.array<2 x f32>) {
  // expected-error @below {{index -1 out of bounds}}
  %0 = spirv.CompositeInsert %f, %ar[-1 : i32] : f32 into !spirv.array<2 x f32>
  return
}

// -----

func.func @test(%f: f32, %ar: !spirv.array<2 x f32>) {
  // expected-error @below {{non-composite type 'f32' with index 3}}
  %0 = spirv.CompositeInsert %f, %ar[0 : i32, 3 : i32] : f32 into !spirv.array<2 x f32>
  return
}

// -----

func.func @test(%i: i32, %ar: !spirv.array<2 x f32>) {
  // expected-error @below {{object operand type should be 'f32', but found 'i32'}}
  %0 = spirv.CompositeInsert %i, %ar[0 : i32] : i32 into !spirv.array<2 x f32>
  return
}

// -----

func.func @test(%f: f32, %ar: !spirv.array<2 x f32>) {
  // expected-error @below {{the same as the composite type}}
  %0 = "spirv.CompositeInsert"(%f, %ar) <{indices = [0 : i32]}> : (f32, !spirv.array<2 x f32>) -> vector<2xf32>
  return
}

// -----

func.func @test(%f2: vector<2xf32>) {
  // expected-error @below {{element count (3) mismatch with the number of component selectors (2)}}
  %0 = spirv.VectorShuffle [0 : i32, 1 : i32] %f2, %f2 : vector<2xf32>, vector<2xf32> -> vector<3xf32>
  return
}

// -----

func.func @test(%f2: vector<2xf32>) {
  // expected-error @below {{component selector 4 out of range}}
  %0 = spirv.VectorShuffle [0xffffffff : i32, 4 : i32] %f2, %f2 : vector<2xf32>, vector<2xf32> -> vector<2xf32>
  return
}

// -----

func.func @test(%f2: vector<2xf32>, %i: i32) {
  // expected-error @below {{matches element type of 'vector'}}
  %0 = "spirv.VectorExtractDynamic"(%f2, %i) : (vector<2xf32>, i32) -> i32
  return
}

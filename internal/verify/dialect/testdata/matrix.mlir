func.func @test(%f2: vector<2xf32>, %f: f32) {
  // expected-error @below {{vector operand and result type mismatch}}
  %0 = spirv.VectorTimesScalar %f2, %f : (vector<2xf32>, f32) -> vector<3xf32>
  return
}

// -----

func.func @test(%f2: vector<2xf32>, %h: f16) {
  // expected-error @below {{scalar operand and result element type match}}
  %0 = spirv.VectorTimesScalar %f2, %h : (vector<2xf32>, f16) -> vector<2xf32>
  return
}

// -----

func.func @test(%m22: !spirv.matrix<2 x vector<2xf32>>, %h: f16) {
  // expected-error @below {{scaling value must have the same type}}
  %0 = spirv.MatrixTimesScalar %m22, %h : !spirv.matrix<2 x vector<2xf32>>, f16
  return
}

// -----

func.func @test(%m23: !spirv.matrix<2 x vector<3xf32>>) {
  // expected-error @below {{input matrix rows count}}
  %0 = spirv.Transpose %m23 : !spirv.matrix<2 x vector<3xf32>> -> !spirv.matrix<2 x vector<2xf32>>
  return
}

// -----

func.func @test(%m32: !spirv.matrix<3 x vector<2xf32>>) {
  // expected-error @below {{input matrix columns count}}
  %0 = spirv.Transpose %m32 : !spirv.matrix<3 x vector<2xf32>> -> !spirv.matrix<2 x vector<2xf32>>
  return
}

// -----

func.func @test(%m22: !spirv.matrix<2 x vector<2xf32>>) {
  // expected-error @below {{the same component type}}
  %0 = spirv.Transpose %m22 : !spirv.matrix<2 x vector<2xf32>> -> !spirv.matrix<2 x vector<2xf16>>
  return
}

// -----

func.func @test(%m22: !spirv.matrix<2 x vector<2xf32>>, %f3: vector<3xf32>) {
  // expected-error @below {{matrix columns (2) must match vector operand size (3)}}
  %0 = spirv.MatrixTimesVector %m22, %f3 : !spirv.matrix<2 x vector<2xf32>>, vector<3xf32> -> vector<2xf32>
  return
}

// -----

func.func @test(%m23: !spirv.matrix<2 x vector<3xf32>>, %f2: vector<2xf32>) {
  // expected-error @below {{result size (2) must match the matrix rows (3)}}
  %0 = spirv.MatrixTimesVector %m23, %f2 : !spirv.matrix<2 x vector<3xf32>>, vector<2xf32> -> vector<2xf32>
  return
}

// -----

func.func @test(%mh: !spirv.matrix<2 x vector<2xf16>>, %f2: vector<2xf32>) {
  // expected-error @below {{matrix and result element types must match}}
  %0 = spirv.MatrixTimesVector %mh, %f2 : !spirv.matrix<2 x vector<2xf16>>, vector<2xf32> -> vector<2xf32>
  return
}

// -----

func.func @test(%f3: vector<3xf32>, %m22: !spirv.matrix<2 x vector<2xf32>>) {
  // expected-error @below {{in each column in matrix}}
  %0 = spirv.VectorTimesMatrix %f3, %m22 : vector<3xf32>, !spirv.matrix<2 x vector<2xf32>> -> vector<2xf32>
  return
}

// -----

func.func @test(%f2: vector<2xf32>, %m22: !spirv.matrix<2 x vector<2xf32>>) {
  // expected-error @below {{number of columns in matrix}}
  %0 = spirv.VectorTimesMatrix %f2, %m22 : vector<2xf32>, !spirv.matrix<2 x vector<2xf32>> -> vector<3xf32>
  return
}

// -----

func.func @test(%f2: vector<2xf32>, %mh: !spirv.matrix<2 x vector<2xf16>>) {
  // expected-error @below {{the same component type as the component type in result}}
  %0 = spirv.VectorTimesMatrix %f2, %mh : vector<2xf32>, !spirv.matrix<2 x vector<2xf16>> -> vector<2xf32>
  return
}

// -----

func.func @test(%m22: !spirv.matrix<2 x vector<2xf32>>, %m23: !spirv.matrix<2 x vector<3xf32>>) {
  // expected-error @below {{left matrix columns' count}}
  %0 = spirv.MatrixTimesMatrix %m22, %m23 : !spirv.matrix<2 x vector<2xf32>>, !spirv.matrix<2 x vector<3xf32>> -> !spirv.matrix<2 x vector<2xf32>>
  return
}

// -----

func.func @test(%m22: !spirv.matrix<2 x vector<2xf32>>, %m32: !spirv.matrix<3 x vector<2xf32>>) {
  // expected-error @below {{equal columns' count}}
  %0 = spirv.MatrixTimesMatrix %m22, %m32 : !spirv.matrix<2 x vector<2xf32>>, !spirv.matrix<3 x vector<2xf32>> -> !spirv.matrix<2 x vector<2xf32>>
  return
}

// -----

func.func @test(%m22: !spirv.matrix<2 x vector<2xf32>>, %mh: !spirv.matrix<2 x vector<2xf16>>) {
  // expected-error @below {{right and result matrices' component type}}
  %0 = spirv.MatrixTimesMatrix %m22, %mh : !spirv.matrix<2 x vector<2xf32>>, !spirv.matrix<2 x vector<2xf16>> -> !spirv.matrix<2 x vector<2xf32>>
  return
}

// -----

func.func @test(%mh: !spirv.matrix<2 x vector<2xf16>>, %m22: !spirv.matrix<2 x vector<2xf32>>) {
  // expected-error @below {{left and result matrices' component type}}
  %0 = spirv.MatrixTimesMatrix %mh, %m22 : !spirv.matrix<2 x vector<2xf16>>, !spirv.matrix<2 x vector<2xf32>> -> !spirv.matrix<2 x vector<2xf32>>
  return
}

// -----

func.func @test(%m23: !spirv.matrix<2 x vector<3xf32>>, %m22: !spirv.matrix<2 x vector<2xf32>>) {
  // expected-error @below {{equal rows' count}}
  %0 = spirv.MatrixTimesMatrix %m23, %m22 : !spirv.matrix<2 x vector<3xf32>>, !spirv.matrix<2 x vector<2xf32>> -> !spirv.matrix<2 x vector<2xf32>>
  return
}

// -----

func.func @test(%ca: !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, %cb: !spirv.coopmatrix<4x2xf32, Subgroup, MatrixB>, %cc: !spirv.coopmatrix<8x2xf32, Subgroup, MatrixAcc>) {
  %0 = spirv.KHR.CooperativeMatrixMulAdd %ca, %cb, %cc : !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, !spirv.coopmatrix<4x2xf32, Subgroup, MatrixB> -> !spirv.coopmatrix<8x2xf32, Subgroup, MatrixAcc>
  return
}

// -----

func.func @test(%ca: !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, %cc: !spirv.coopmatrix<8x2xf32, Subgroup, MatrixAcc>) {
  // expected-error @below {{operand #1 must be of use 'MatrixB'}}
  %0 = spirv.KHR.CooperativeMatrixMulAdd %ca, %ca, %cc : !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA> -> !spirv.coopmatrix<8x2xf32, Subgroup, MatrixAcc>
  return
}

// -----

func.func @test(%ca: !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, %cb: !spirv.coopmatrix<4x2xf32, Subgroup, MatrixB>, %cw: !spirv.coopmatrix<8x2xf32, Workgroup, MatrixAcc>) {
  // expected-error @below {{matrix scope mismatch}}
  %0 = spirv.KHR.CooperativeMatrixMulAdd %ca, %cb, %cw : !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, !spirv.coopmatrix<4x2xf32, Subgroup, MatrixB> -> !spirv.coopmatrix<8x2xf32, Workgroup, MatrixAcc>
  return
}

// -----

func.func @test(%ca: !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, %cb: !spirv.coopmatrix<4x2xf32, Subgroup, MatrixB>, %cm: !spirv.coopmatrix<4x2xf32, Subgroup, MatrixAcc>) {
  // expected-error @below {{dimension 'M'}}
  %0 = spirv.KHR.CooperativeMatrixMulAdd %ca, %cb, %cm : !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, !spirv.coopmatrix<4x2xf32, Subgroup, MatrixB> -> !spirv.coopmatrix<4x2xf32, Subgroup, MatrixAcc>
  return
}

// -----

func.func @test(%ca: !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, %cb: !spirv.coopmatrix<4x2xf32, Subgroup, MatrixB>, %cn: !spirv.coopmatrix<8x8xf32, Subgroup, MatrixAcc>) {
  // expected-error @below {{dimension 'N'}}
  %0 = spirv.KHR.CooperativeMatrixMulAdd %ca, %cb, %cn : !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, !spirv.coopmatrix<4x2xf32, Subgroup, MatrixB> -> !spirv.coopmatrix<8x8xf32, Subgroup, MatrixAcc>
  return
}

// -----

func.func @test(%ca: !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, %ck: !spirv.coopmatrix<8x2xf32, Subgroup, MatrixB>, %cc: !spirv.coopmatrix<8x2xf32, Subgroup, MatrixAcc>) {
  // expected-error @below {{dimension 'K'}}
  %0 = spirv.KHR.CooperativeMatrixMulAdd %ca, %ck, %cc : !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, !spirv.coopmatrix<8x2xf32, Subgroup, MatrixB> -> !spirv.coopmatrix<8x2xf32, Subgroup, MatrixAcc>
  return
}

// -----

func.func @test(%ca: !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, %cb: !spirv.coopmatrix<4x2xf32, Subgroup, MatrixB>, %cc: !spirv.coopmatrix<8x2xf32, Subgroup, MatrixAcc>) {
  // expected-error @below {{to be Integer Types}}
  %0 = spirv.KHR.CooperativeMatrixMulAdd %ca, %cb, %cc, <ASigned> : !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, !spirv.coopmatrix<4x2xf32, Subgroup, MatrixB> -> !spirv.coopmatrix<8x2xf32, Subgroup, MatrixAcc>
  return
}

// -----

func.func @test(%ps: !spirv.ptr<!spirv.struct<(f32, i32)>, Function>, %i: i32) {
  // expected-error @below {{must point to a scalar or vector type}}
  %0 = spirv.KHR.CooperativeMatrixLoad %ps, %i, <RowMajor> : !spirv.ptr<!spirv.struct<(f32, i32)>, Function>, i32 -> !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>
  return
}

// -----

func.func @test(%pf: !spirv.ptr<f32, Function>, %i: i32) {
  // expected-error @below {{not compatible with memory operand 'MakePointerAvailable'}}
  %0 = spirv.KHR.CooperativeMatrixLoad %pf, %i, <RowMajor>, <MakePointerAvailable> : !spirv.ptr<f32, Function>, i32 -> !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>
  return
}

// -----

func.func @test(%pf: !spirv.ptr<f32, Function>, %ca: !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, %i: i32) {
  // expected-error @below {{not compatible with memory operand 'MakePointerVisible'}}
  spirv.KHR.CooperativeMatrixStore %pf, %ca, %i, <RowMajor>, <MakePointerVisible> : !spirv.ptr<f32, Function>, !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, i32
  return
}

// -----

func.func @test(%pf: !spirv.ptr<f32, Function>, %i: i32) {
  // expected-error @below {{missing value for the 'Aligned'}}
  %0 = spirv.KHR.CooperativeMatrixLoad %pf, %i, <RowMajor>, <Aligned> : !spirv.ptr<f32, Function>, i32 -> !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>
  return
}

// -----

func.func @test(%pf: !spirv.ptr<f32, Function>, %i: i32) {
  // expected-error @below {{for non-'Aligned' memory operand}}
  %0 = spirv.KHR.CooperativeMatrixLoad %pf, %i, <RowMajor>, <Volatile>, 4 : !spirv.ptr<f32, Function>, i32 -> !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>
  return
}

// -----

func.func @test(%a: !spirv.coopmatrix<4x4xi32, Subgroup, MatrixA>, %b: !spirv.coopmatrix<4x4xi32, Subgroup, MatrixB>) {
  // expected-error @below {{have same type}}
  %0 = "spirv.IMul"(%a, %b) : (!spirv.coopmatrix<4x4xi32, Subgroup, MatrixA>, !spirv.coopmatrix<4x4xi32, Subgroup, MatrixB>) -> !spirv.coopmatrix<4x4xi32, Subgroup, MatrixA>
  return
}

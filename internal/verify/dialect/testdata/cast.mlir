func.func @test(%f: f32) {
  // expected-error @below {{result type must be different from operand type}}
  %0 = spirv.Bitcast %f : f32 to f32
  return
}

// -----

func.func @test(%pu: !spirv.ptr<f32, Uniform>) {
  // expected-error @below {{from pointer type to non-pointer type}}
  %0 = spirv.Bitcast %pu : !spirv.ptr<f32, Uniform> to i64
  return
}

// -----

func.func @test(%l: i64) {
  // expected-error @below {{from non-pointer type to pointer type}}
  %0 = spirv.Bitcast %l : i64 to !spirv.ptr<f32, Uniform>
  return
}

// -----

func.func @test(%f3: vector<3xf32>) {
  // expected-error @below {{result type bitwidth 64 and operand type bitwidth 96}}
  %0 = spirv.Bitcast %f3 : vector<3xf32> to i64
  return
}

// -----

func.func @test(%i2: vector<2xi32>) {
  // expected-error @below {{different bit widths for operand type and result type, but provided 'i32' and 'si32'}}
  %0 = spirv.SConvert %i2 : vector<2xi32> to vector<2xsi32>
  return
}

// -----

func.func @test(%cc: !spirv.coopmatrix<8x2xf32, Subgroup, MatrixAcc>) {
  // expected-error @below {{requires the same shape}}
  %0 = spirv.ConvertFToS %cc : !spirv.coopmatrix<8x2xf32, Subgroup, MatrixAcc> to vector<2xi32>
  return
}

// -----

func.func @test(%cc: !spirv.coopmatrix<8x2xf32, Subgroup, MatrixAcc>) {
  %0 = spirv.ConvertFToS %cc : !spirv.coopmatrix<8x2xf32, Subgroup, MatrixAcc> to !spirv.coopmatrix<8x2xi32, Subgroup, MatrixAcc>
  return
}

// -----

func.func @test(%pf: !spirv.ptr<f32, Function>) {
  // expected-error @below {{a scalar type of unsigned integer}}
  %0 = spirv.ConvertPtrToU %pf : !spirv.ptr<f32, Function> to si32
  return
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f(%p: !spirv.ptr<f32, Function>) "None" {
    // expected-error @below {{operand must be a physical pointer}}
    %0 = spirv.ConvertPtrToU %p : !spirv.ptr<f32, Function> to i32
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f(%n: i32) "None" {
    // expected-error @below {{result must be a physical pointer}}
    %0 = spirv.ConvertUToPtr %n : i32 to !spirv.ptr<f32, Function>
    spirv.Return
  }
}

// -----

func.func @test(%pu: !spirv.ptr<f32, Uniform>) {
  // expected-error @below {{pointer must point to the Workgroup, CrossWorkgroup, or Function}}
  %0 = spirv.PtrCastToGeneric %pu : !spirv.ptr<f32, Uniform> to !spirv.ptr<f32, Generic>
  return
}

// -----

func.func @test(%pf: !spirv.ptr<f32, Function>) {
  // expected-error @below {{result type must be of storage class Generic}}
  %0 = spirv.PtrCastToGeneric %pf : !spirv.ptr<f32, Function> to !spirv.ptr<f32, Uniform>
  return
}

// -----

func.func @test(%pu: !spirv.ptr<f32, Uniform>) {
  // expected-error @below {{pointer type must be of storage class Generic}}
  %0 = spirv.GenericCastToPtr %pu : !spirv.ptr<f32, Uniform> to !spirv.ptr<f32, Function>
  return
}

// -----

func.func @test(%pg: !spirv.ptr<f32, Generic>) {
  // expected-error @below {{result must point to the Workgroup}}
  %0 = spirv.GenericCastToPtr %pg : !spirv.ptr<f32, Generic> to !spirv.ptr<f32, Uniform>
  return
}

// -----

func.func @test(%pg: !spirv.ptr<f32, Generic>) {
  // expected-error @below {{but found 'f32' vs 'i32'}}
  %0 = spirv.GenericCastToPtrExplicit %pg : !spirv.ptr<f32, Generic> to !spirv.ptr<i32, Function>
  return
}

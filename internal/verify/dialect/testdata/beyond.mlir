func.func @test(%i: i32, %s: si32, %i2: vector<2xi32>, %s2: vector<2xsi32>, %l: i64) {
  %0 = "spirv.IAdd"(%i, %s) : (i32, si32) -> ui32
  %1 = "spirv.SLessThan"(%i2, %s2) : (vector<2xi32>, vector<2xsi32>) -> vector<2xi1>
  %2 = "spirv.BitwiseAnd"(%i, %s) : (i32, si32) -> si32
  %3 = "spirv.ShiftLeftLogical"(%s, %l) : (si32, i64) -> i32
  %4 = "spirv.GL.FindUMsb"(%i) : (i32) -> si32
  %5 = "spirv.BitCount"(%l) : (i64) -> i32
  return
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.6, [Shader], []> {
  spirv.SpecConstant @one = 1.0 : f32
  spirv.SpecConstantComposite @ones (@one) : !spirv.coopmatrix<8x2xf32, Subgroup, MatrixAcc>
  spirv.func @test(%i4: vector<4xi32>) "None" {
    %0 = spirv.SDot %i4, %i4 : vector<4xi32> -> i32
    spirv.Unreachable
  }
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.6, [Shader, LongVectorEXT], [SPV_EXT_long_vector]> {
  spirv.func @test(%i: i32, %s: si32, %b: i1, %p: !spirv.ptr<vector<6xf32>, Workgroup>) "None" {
    %0 = spirv.SDot %s, %i, <PackedVectorFormat4x8Bit> : (si32, i32) -> si32
    %1 = spirv.GroupNonUniformShuffle <Subgroup> %i, %s : i32, si32
    %2 = spirv.GroupNonUniformAll <Workgroup> %b : i1
    %3 = spirv.Load "Workgroup" %p : vector<6xf32>
    %4 = spirv.FAdd %3, %3 : vector<6xf32>
    spirv.Return
  }
}

// -----

func.func @test(%b: i1, %st: !spirv.struct<(f32, i32)>) {
  %0 = spirv.Select %b, %st, %st : i1, !spirv.struct<(f32, i32)>
  return
}

// -----

func.func @test(%pb: !spirv.ptr<f32, PhysicalStorageBuffer>, %h: f16) {
  %0 = spirv.Bitcast %pb : !spirv.ptr<f32, PhysicalStorageBuffer> to i64
  %1 = spirv.FConvert %h : f16 to bf16
  return
}

// -----

func.func @test(%ci: !spirv.coopmatrix<8x2xi32, Subgroup, MatrixAcc>, %i: i32) {
  %0 = spirv.MatrixTimesScalar %ci, %i : !spirv.coopmatrix<8x2xi32, Subgroup, MatrixAcc>, i32
  return
}

// -----

func.func @test(%i: i32, %i4: vector<4xi32>) {
  %0 = spirv.GroupNonUniformIAdd <Subgroup> <PartitionedReduceNV> %i cluster_size(%i4) : i32, vector<4xi32> -> i32
  return
}

// -----

func.func @test() {
  %0 = spirv.Constant [1.0 : f32, 2 : i32] : !spirv.struct<(f32, i32)>
  return
}

// -----

func.func @test() {
  // expected-error @below {{result type ('i32') does not match value type ('f32')}}
  %0 = spirv.Constant [1.0 : f32, 2.0 : f32] : !spirv.struct<(f32, i32)>
  return
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{constituent 'a' is not a spec constant}}
  spirv.SpecConstantComposite @b (@a, @a) : vector<2xi32>
}

// -----

func.func @test(%b: i1) {
  spirv.mlir.loop {
    spirv.Branch ^header
  ^header:
    spirv.mlir.selection {
      spirv.BranchConditional %b, ^^exit, ^next
    ^next:
      spirv.mlir.merge
    }
    spirv.Branch ^continue
  ^continue:
    spirv.Branch ^header
  ^exit:
    spirv.mlir.merge
  }
  return
}

// -----

func.func @test(%b: i1) {
  spirv.mlir.loop {
    spirv.Branch ^header
  ^header:
    spirv.mlir.selection {
      // expected-error @below {{branching to block of a different region}}
      spirv.BranchConditional %b, ^^header, ^next
    ^next:
      spirv.mlir.merge
    }
    spirv.Branch ^continue
  ^continue:
    spirv.Branch ^header
  ^exit:
    spirv.mlir.merge
  }
  return
}

// -----

func.func @test(%i: i32) {
  // expected-error @below {{result types must be those of the operands of its 'spirv.mlir.merge' op}}
  %0 = spirv.mlir.selection -> f32 {
    spirv.Branch ^m
  ^m:
    spirv.mlir.merge %i : i32
  }
  return
}

// -----

func.func @test(%m22: !spirv.matrix<2 x vector<2xf32>>) {
  // expected-error @below {{requires a single operand}}
  %0 = "spirv.Transpose"(%m22, %m22) : (!spirv.matrix<2 x vector<2xf32>>, !spirv.matrix<2 x vector<2xf32>>) -> !spirv.matrix<2 x vector<2xf32>>
  return
}

// -----

func.func @test(%x: index) {
  // expected-error @below {{operand #0 must be}}
  %0 = "spirv.OuterProduct"(%x, %x) : (index, index) -> !spirv.matrix<2 x vector<2xf32>>
  return
}

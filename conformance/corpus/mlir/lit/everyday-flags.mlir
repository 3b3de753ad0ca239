// The flags that most RUN lines use, with a checked case and an expected error.
// RUN: mlir-opt --split-input-file --verify-diagnostics --canonicalize %s | FileCheck %s

// CHECK-LABEL: @folds
func.func @folds() -> i32 {
  // CHECK-NEXT: %[[SUM:.*]] = spirv.Constant 5 : i32
  // CHECK-NEXT: return %[[SUM]]
  %a = spirv.Constant 2 : i32
  %b = spirv.Constant 3 : i32
  %sum = spirv.IAdd %a, %b : i32
  return %sum : i32
}

// -----

func.func @adds_floats_as_integers(%x: f32) -> f32 {
  // expected-error @+1 {{operand #0 must be 8/16/32/64-bit integer}}
  %sum = spirv.IAdd %x, %x : f32
  return %sum : f32
}

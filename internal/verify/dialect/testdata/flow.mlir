func.func @test(%i: i32) {
  // expected-error @below {{branch has 1 operands for successor #0, but target block has 0}}
  spirv.Branch ^a(%i : i32)
^a:
  return
}

// -----

func.func @test(%i: i32) {
  // expected-error @below {{type mismatch for bb argument #0 of successor #0}}
  spirv.Branch ^a(%i : i32)
^a(%0: f32):
  return
}

// -----

func.func @test(%b: i1) {
  // expected-error @below {{branch weights cannot both be zero}}
  spirv.BranchConditional %b [0, 0], ^a, ^a
^a:
  return
}

// -----

func.func @test() {
  // expected-error @below {{must be the last operation in the parent block}}
  spirv.Return
  return
}

// -----

func.func @test() {
  spirv.Branch ^a
^a:
  // expected-error @below {{operation with block successors must terminate its parent block}}
  spirv.Branch ^a
  return
}

// -----

func.func @test() {
  // expected-error @below {{expects parent op to be one of}}
  spirv.mlir.merge
  return
}

// -----

// expected-error @below {{empty block: expect at least a terminator}}
func.func @f() {
^a:
}

// -----

func.func @f() {
  // expected-error @below {{block with no terminator, has %0 = "spirv.Undef"() : () -> f32}}
  %0 = spirv.Undef : f32
}

// -----

// expected-error @below {{entry block of region may not have predecessors}}
func.func @f() {
^a:
  spirv.Branch ^a
}

// -----

// expected-error @below {{must appear in a function-like op's block}}
spirv.Return

// -----

func.func @test(%i: i32, %pf: !spirv.ptr<f32, Function>) {
  // expected-error @below {{storage class of TaskPayloadWorkgroupEXT}}
  spirv.EXT.EmitMeshTasks %i, %i, %i, %pf : i32, i32, i32, !spirv.ptr<f32, Function>
^a:
  return
}

// -----

func.func @test() {
  // expected-error @below {{must have a selection header block}}
  spirv.mlir.selection {
    spirv.mlir.merge
  }
  return
}

// -----

func.func @test() {
  // expected-error @below {{last block must be the merge block}}
  spirv.mlir.selection {
    spirv.Return
  }
  return
}

// -----

func.func @test() {
  // expected-error @below {{op outside the merge block}}
  spirv.mlir.selection {
    spirv.mlir.merge
  ^m:
    spirv.mlir.merge
  }
  return
}

// -----

func.func @test() {
  // expected-error @below {{must have an entry block}}
  spirv.mlir.loop {
    spirv.mlir.merge
  }
  return
}

// -----

func.func @test() {
  // expected-error @below {{must have a loop header block}}
  spirv.mlir.loop {
    spirv.Branch ^m
  ^m:
    spirv.mlir.merge
  }
  return
}

// -----

func.func @test() {
  // expected-error @below {{entry block must only have one 'spirv.Branch' op}}
  spirv.mlir.loop {
    spirv.Branch ^m
  ^h:
    spirv.Branch ^m
  ^m:
    spirv.mlir.merge
  }
  return
}

// -----

func.func @test() {
  // expected-error @below {{requires a loop continue block}}
  spirv.mlir.loop {
    spirv.Branch ^h
  ^h:
    spirv.Branch ^m
  ^m:
    spirv.mlir.merge
  }
  return
}

// -----

func.func @test() {
  // expected-error @below {{second to last block must be the loop continue block}}
  spirv.mlir.loop {
    spirv.Branch ^h
  ^h:
    spirv.Branch ^c
  ^c:
    spirv.Branch ^m
  ^m:
    spirv.mlir.merge
  }
  return
}

// -----

func.func @test() {
  // expected-error @below {{can only have the entry and loop continue block}}
  spirv.mlir.loop {
    spirv.Branch ^h
  ^h:
    spirv.Branch ^body
  ^body:
    spirv.Branch ^h
  ^c:
    spirv.Branch ^h
  ^m:
    spirv.mlir.merge
  }
  return
}

// -----

func.func @test() {
  // expected-error @below {{operand #0 does not dominate this use}}
  %0 = spirv.Not %1 : i32
  // expected-note @below {{(op in the same block)}}
  %1 = spirv.Undef : i32
  return
}

// -----

func.func @test(%b: i1) {
  spirv.BranchConditional %b, ^a, ^m
^a:
  // expected-note @below {{(op in the same region)}}
  %0 = spirv.Undef : i32
  spirv.Branch ^m
^m:
  // expected-error @below {{does not dominate this use}}
  %1 = spirv.Not %0 : i32
  return
}

// -----

// expected-note @below {{as a block argument (block #1 in the same region)}}
func.func @f() {
  // expected-error @below {{does not dominate this use}}
  %0 = spirv.Not %1 : i32
  spirv.Branch ^a(%0 : i32)
^a(%1: i32):
  return
}

// -----

func.func @test() {
  spirv.Return
^unreachable:
  %0 = spirv.Not %0 : i32
  return
}

// -----

%0 = spirv.Undef : i32
// expected-note @below {{required by region isolation constraints}}
func.func @f() {
  // expected-error @below {{using value defined outside the region}}
  %1 = spirv.Not %0 : i32
  return
}

// -----

func.func @f(%n: f32) {
  // expected-error @below {{operand #0 must be}}
  %0 = spirv.Not %n : f32
  %1 = spirv.Not %n : f32
  return
}
func.func @g(%n: f32) {
  // expected-error @below {{operand #0 must be}}
  %0 = spirv.Not %n : f32
  return
}

// -----

spirv.func @test() "None" {
  // expected-error @below {{cannot be used in reachable block}}
  spirv.Unreachable
}

// -----

gpu.module @device {
  // expected-error @below {{operand #0 does not dominate this use}}
  gpu.printf "%d", %0 : i32
  gpu.func @fill() kernel {
    // expected-note @below {{(op in a child region)}}
    %0 = spirv.Constant 0 : i32
    gpu.return
  }
}

func.func @test() {
  // expected-error @below {{only be used to model function-level variables}}
  %0 = spirv.Variable : !spirv.ptr<f32, Uniform>
  return
}

// -----

func.func @test() {
  // expected-error @below {{storage class must match result pointer's}}
  %0 = "spirv.Variable"() <{storage_class = #spirv.storage_class<Function>}> : () -> !spirv.ptr<f32, Uniform>
  return
}

// -----

func.func @test(%f: f32) {
  // expected-error @below {{group starting at #0 requires 0 or 1 element, but found 2}}
  %0 = "spirv.Variable"(%f, %f) <{storage_class = #spirv.storage_class<Function>}> : (f32, f32) -> !spirv.ptr<f32, Function>
  return
}

// -----

func.func @test(%f: f32) {
  // expected-error @below {{initializer must be the result of a constant}}
  %0 = spirv.Variable init(%f) : !spirv.ptr<f32, Function>
  return
}

// -----

func.func @test() {
  // expected-error @below {{cannot have 'descriptor_set' attribute}}
  %0 = spirv.Variable bind(0, 1) : !spirv.ptr<f32, Function>
  return
}

// -----

func.func @test() {
  // expected-error @below {{must be decorated either 'AliasedPointer' or 'RestrictPointer'}}
  %0 = spirv.Variable : !spirv.ptr<!spirv.ptr<f32, PhysicalStorageBuffer>, Function>
  return
}

// -----

func.func @test() {
  // expected-error @below {{exactly one aliasing decoration}}
  %0 = spirv.Variable {aliased_pointer, restrict_pointer} : !spirv.ptr<!spirv.ptr<f32, PhysicalStorageBuffer>, Function>
  return
}

// -----

func.func @test(%pf: !spirv.ptr<f32, Function>, %i: i32) {
  // expected-error @below {{non-composite type 'f32' with index 0}}
  %0 = spirv.AccessChain %pf[%i] : !spirv.ptr<f32, Function>, i32 -> !spirv.ptr<f32, Function>
  return
}

// -----

func.func @test(%ps: !spirv.ptr<!spirv.struct<(f32, i32)>, Function>, %i: i32) {
  // expected-error @below {{'spirv.AccessChain' op index must be an integer spirv.Constant}}
  %0 = spirv.AccessChain %ps[%i] : !spirv.ptr<!spirv.struct<(f32, i32)>, Function>, i32 -> !spirv.ptr<f32, Function>
  return
}

// -----

func.func @test(%i: i32, %ps: !spirv.ptr<!spirv.struct<(f32, i32)>, Function>) {
  %1 = spirv.Not %i : i32
  // expected-error @below {{but provided spirv.Not}}
  %0 = spirv.AccessChain %ps[%1] : !spirv.ptr<!spirv.struct<(f32, i32)>, Function>, i32 -> !spirv.ptr<f32, Function>
  return
}

// -----

func.func @test(%ps: !spirv.ptr<!spirv.struct<(f32, i32)>, Function>) {
  %1 = spirv.Constant 2 : i32
  // expected-error @below {{index 2 out of bounds}}
  %0 = spirv.AccessChain %ps[%1] : !spirv.ptr<!spirv.struct<(f32, i32)>, Function>, i32 -> !spirv.ptr<f32, Function>
  return
}

// -----

func.func @test(%ps: !spirv.ptr<!spirv.struct<(f32, i32)>, Function>) {
  %1 = spirv.Constant 1 : i32
  // expected-error @below {{invalid result type: expected}}
  %0 = spirv.AccessChain %ps[%1] : !spirv.ptr<!spirv.struct<(f32, i32)>, Function>, i32 -> !spirv.ptr<f32, Function>
  return
}

// -----

func.func @test(%pf: !spirv.ptr<f32, Function>) {
  // expected-error @below {{mismatch in result type and pointer type}}
  %0 = "spirv.Load"(%pf) : (!spirv.ptr<f32, Function>) -> i32
  return
}

// -----

func.func @test(%pf: !spirv.ptr<f32, Function>) {
  // expected-error @below {{whose value is a power of two}}
  %0 = spirv.Load "Function" %pf ["Aligned", 3] : f32
  return
}

// -----

func.func @test(%pf: !spirv.ptr<f32, Function>, %f: f32) {
  // expected-error @below {{without aligned memory access}}
  "spirv.Store"(%pf, %f) <{alignment = 4 : i32}> : (!spirv.ptr<f32, Function>, f32) -> ()
  return
}

// -----

func.func @test(%pf: !spirv.ptr<f32, Function>, %f: f32) {
  // expected-error @below {{with non-aligned memory access}}
  "spirv.Store"(%pf, %f) <{alignment = 4 : i32, memory_access = #spirv.memory_access<Volatile>}> : (!spirv.ptr<f32, Function>, f32) -> ()
  return
}

// -----

func.func @test(%pf: !spirv.ptr<f32, Function>) {
  // expected-error @below {{missing alignment value}}
  "spirv.CopyMemory"(%pf, %pf) <{source_memory_access = #spirv.memory_access<Aligned>}> : (!spirv.ptr<f32, Function>, !spirv.ptr<f32, Function>) -> ()
  return
}

// -----

func.func @test(%pf: !spirv.ptr<f32, Function>, %pi: !spirv.ptr<i32, Function>) {
  // expected-error @below {{both operands must be pointers to the same type}}
  "spirv.CopyMemory"(%pf, %pi) : (!spirv.ptr<f32, Function>, !spirv.ptr<i32, Function>) -> ()
  return
}

// -----

func.func @test(%pf: !spirv.ptr<f32, Function>) {
  // expected-error @below {{mismatch in result type and pointer type}}
  %0 = spirv.INTEL.SubgroupBlockRead %pf : !spirv.ptr<f32, Function> -> vector<2xi32>
  return
}

// -----

func.func @test(%pi: !spirv.ptr<i32, Function>, %s: si32) {
  // expected-error @below {{`value` type matches pointee type of `pointer`}}
  %0 = "spirv.AtomicIAdd"(%pi, %s) <{memory_scope = #spirv.scope<Device>, semantics = #spirv.memory_semantics<None>}> : (!spirv.ptr<i32, Function>, si32) -> i32
  return
}

// -----

func.func @test(%pi: !spirv.ptr<i32, Function>, %i: i32) {
  // expected-error @below {{at most one of these four memory constraints}}
  %0 = spirv.AtomicIAdd <Device> <Acquire|Release> %pi, %i : !spirv.ptr<i32, Function>
  return
}

// -----

func.func @test() {
  // expected-error @below {{at most one of these four memory constraints}}
  spirv.MemoryBarrier <Device>, <Acquire|Release>
  return
}

// -----

func.func @test() {
  // expected-error @below {{at most one of these four memory constraints}}
  spirv.ControlBarrier <Device>, <Device>, <Acquire|Release>
  return
}

func.func @test(%x: f32) {
  // expected-error @below {{operand #0 must be}}
  %0 = spirv.KHR.Expect %x, %x : f32
  return
}

// -----

func.func @test(%x: vector<2xf32>, %n: vector<3xi32>) {
  // expected-error @below {{the same number of elements}}
  %0 = spirv.CL.rootn %x, %n : vector<2xf32>, vector<3xi32> -> vector<2xf32>
  return
}

// -----

func.func @test(%p: !spirv.ptr<i32, Workgroup>) {
  // expected-error @below {{at most one of these four}}
  %0 = spirv.AtomicLoad <Device> <Acquire|Release> %p : !spirv.ptr<i32, Workgroup>
  return
}

// -----

func.func @test(%x: f32) {
  // expected-error @below {{execution scope must be}}
  %0 = spirv.GroupNonUniformBroadcastFirst <Device> %x : f32
  return
}

// -----

func.func @test(%x: f32) {
  // expected-error @below {{expected 2 operands, but found 1}}
  %0 = "spirv.GroupNonUniformQuadSwap"(%x) <{execution_scope = #spirv.scope<Subgroup>}> : (f32) -> f32
  return
}

// -----

func.func @test(%v: vector<2xf32>) {
  // expected-error @below {{the result has 3 columns, but vector2 has 2}}
  %0 = spirv.OuterProduct %v, %v : vector<2xf32>, vector<2xf32> -> !spirv.matrix<3 x vector<2xf32>>
  return
}

// -----

func.func @test() {
  // expected-error @below {{result type ('f32') does not match value type ('i32')}}
  %0 = spirv.Constant [#spirv.null : i32] : !spirv.array<1 x f32>
  return
}

// -----

func.func @test(%s: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, %uv: vector<2xf32>, %n: i32) {
  // expected-error @below {{Lod}}
  %0 = spirv.ImageSampleExplicitLod %s, %uv ["Lod"](%n) : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32> (i32) -> vector<4xf32>
  return
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() "None" { spirv.Return }
  // expected-error @below {{that are <id> operands, got: LocalSize}}
  spirv.ExecutionModeId @f "LocalSize", 1 : i32
}

// -----

// expected-error @below {{'spirv.alignment' requires a pointer parameter}}
spirv.func @test(f32 {spirv.alignment = 4 : i32}) "None"

// -----

// expected-error @below {{'Zext' and 'Sext' are mutually exclusive}}
spirv.func @test(i8 {spirv.func_param_attr = [#spirv.function_parameter_attribute<Sext>, #spirv.function_parameter_attribute<Zext>]}) "None"

// -----

// expected-error @below {{'NoWrite' is not valid on function results}}
spirv.func @test() -> (i8 {spirv.func_param_attr = [#spirv.function_parameter_attribute<NoWrite>]}) "None"

// -----

spirv.ARM.Graph @test(%a: !spirv.arm.tensor<2x3xf32>, %b: !spirv.arm.tensor<2x2xf32>) -> !spirv.arm.tensor<2x3xf32> {
  // expected-error @below {{compatible for broadcasting}}
  %0 = spirv.Tosa.Add %a, %b : !spirv.arm.tensor<2x3xf32>, !spirv.arm.tensor<2x2xf32> -> !spirv.arm.tensor<2x3xf32>
  spirv.ARM.GraphOutputs %a : !spirv.arm.tensor<2x3xf32>
}

// -----

spirv.ARM.Graph @test(%a: !spirv.arm.tensor<2x3xf32>, %b: !spirv.arm.tensor<2x1xf16>) -> !spirv.arm.tensor<2x3xf32> {
  // expected-error @below {{all of {input1, input2} have same element type}}
  %0 = spirv.Tosa.Sub %a, %b : !spirv.arm.tensor<2x3xf32>, !spirv.arm.tensor<2x1xf16> -> !spirv.arm.tensor<2x3xf32>
  spirv.ARM.GraphOutputs %a : !spirv.arm.tensor<2x3xf32>
}

// -----

spirv.ARM.Graph @test(%a: !spirv.arm.tensor<2xi8>, %b: !spirv.arm.tensor<2xi8>) -> !spirv.arm.tensor<2xi8> {
  // expected-error @below {{'input' must have elements of the kind float}}
  %0 = spirv.Tosa.Erf %a : !spirv.arm.tensor<2xi8> -> !spirv.arm.tensor<2xi8>
  spirv.ARM.GraphOutputs %a : !spirv.arm.tensor<2xi8>
}

// -----

spirv.ARM.Graph @test(%a: !spirv.arm.tensor<2xf32>, %b: !spirv.arm.tensor<2xf32>) -> !spirv.arm.tensor<2xf32> {
  // expected-error @below {{lower than rank(input)}}
  %0 = spirv.Tosa.ReduceSum axis = 1, %a : !spirv.arm.tensor<2xf32> -> !spirv.arm.tensor<2xf32>
  spirv.ARM.GraphOutputs %a : !spirv.arm.tensor<2xf32>
}

// -----

spirv.ARM.Graph @test(%a: !spirv.arm.tensor<2xf32>, %b: !spirv.arm.tensor<2xf32>) -> !spirv.arm.tensor<2xf32> {
  // expected-error @below {{expected 2 operands, but found 1}}
  %0 = spirv.Tosa.Pow %a : !spirv.arm.tensor<2xf32> -> !spirv.arm.tensor<2xf32>
  spirv.ARM.GraphOutputs %a : !spirv.arm.tensor<2xf32>
}

// -----

spirv.ARM.Graph @test(%a: !spirv.arm.tensor<2xf32>, %b: !spirv.arm.tensor<2xf32>) -> !spirv.arm.tensor<2xf32> {
  // expected-error @below {{'input' must have the rank 4}}
  %0 = spirv.Tosa.MaxPool2D kernel = [1, 1], stride = [1, 1], pad = [0, 0, 0, 0], nan_mode = <Ignore>, %a : !spirv.arm.tensor<2xf32> -> !spirv.arm.tensor<2xf32>
  spirv.ARM.GraphOutputs %a : !spirv.arm.tensor<2xf32>
}

// -----

!pointer = !spirv.ptr<i32, CrossWorkgroup>
func.func @test(%p: !pointer, %n: i32, %mask: vector<2xi1>, %fill: vector<2xi32>) {
  %0 = spirv.CompositeConstruct %p, %p : (!pointer, !pointer) -> vector<2x!pointer>
  %1 = spirv.INTEL.MaskedGather %0, 4, %mask, %fill : vector<2x!pointer>, vector<2xi1>, vector<2xi32> -> vector<2xi32>
  // expected-error @below {{the pointers must point to the element type of 'vector<2xi1>'}}
  spirv.INTEL.MaskedScatter %0, %n, %mask, %mask : vector<2x!pointer>, i32, vector<2xi1>, vector<2xi1>
  return
}

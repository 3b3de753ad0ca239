// expected-error @below {{cannot have more than one result}}
spirv.func @f() -> (i32, i32) "None"

// -----

spirv.func @f() -> i32 "None" {
  // expected-error @below {{cannot be used in functions returning value}}
  spirv.Return
}

// -----

spirv.func @f(%n: i32) "None" {
  // expected-error @below {{returns 1 value but enclosing function requires 0 results}}
  spirv.ReturnValue %n : i32
}

// -----

spirv.func @f(%n: i32) -> f32 "None" {
  // expected-error @below {{('i32') mismatch with function's result type ('f32')}}
  spirv.ReturnValue %n : i32
}

// -----

// expected-error @below {{must be decorated either 'Aliased' or 'Restrict'}}
spirv.func @f(!spirv.ptr<f32, PhysicalStorageBuffer>) "None"

// -----

// expected-error @below {{must be decorated either 'AliasedPointer' or 'RestrictPointer'}}
spirv.func @f(!spirv.ptr<!spirv.ptr<f32, PhysicalStorageBuffer>, Function>) "None"

// -----

// expected-error @below {{entry block must have 1 arguments}}
"func.func"() <{function_type = (i32) -> (), sym_name = "f"}> ({
  spirv.Return
}) : () -> ()

// -----

// expected-error @below {{type of entry block argument #0('f32') must match}}
"func.func"() <{function_type = (i32) -> (), sym_name = "f"}> ({
^a(%0: f32):
  spirv.Return
}) : () -> ()

// -----

// expected-error @below {{symbol declaration cannot have public visibility}}
func.func @f()

// -----

// expected-error @below {{visibility expected to be one of}}
spirv.func @f() "None" attributes {sym_visibility = "secret"}

// -----

func.func @test() {
  // expected-error @below {{symbol's parent must have the SymbolTable trait}}
  func.func private @g()
  return
}

// -----

func.func @f() -> i32 {
  // expected-error @below {{has 0 operands, but enclosing function (@f) returns 1}}
  return
}

// -----

func.func @f(%n: f32) -> i32 {
  // expected-error @below {{doesn't match function result type ('i32') in function @f}}
  return %n : f32
}

// -----

func.func @test() {
  // expected-error @below {{'g' does not reference a valid function}}
  call @g() : () -> ()
  return
}

// -----

func.func @test(%i: i32) {
  // expected-error @below {{incorrect number of operands for callee}}
  call @test(%i, %i) : (i32, i32) -> ()
  return
}

// -----

func.func @test() {
  // expected-error @below {{incorrect number of results for callee}}
  %0 = call @test() : () -> i32
  return
}

// -----

func.func @f() -> i32 {
  // expected-error @below {{result type mismatch at index 0}}
  // expected-note @below {{result types: '}}
  %0 = call @f() : () -> f32
  spirv.Kill
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    // expected-error @below {{callee function 'g' not found}}
    spirv.FunctionCall @g() : () -> ()
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f(%n: i32) "None" {
    // expected-error @below {{expected 1, but provided 0}}
    spirv.FunctionCall @f() : () -> ()
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f(%n: i32) "None" {
    %0 = spirv.Undef : f32
    // expected-error @below {{for operand number 0}}
    spirv.FunctionCall @f(%0) : (f32) -> ()
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    // expected-error @below {{incorrect number of results has for callee}}
    %0 = spirv.FunctionCall @f() : () -> i32
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() -> f32 "None" {
    // expected-error @below {{result type mismatch: expected 'f32'}}
    %0 = spirv.FunctionCall @f() : () -> i32
    spirv.Kill
  }
}

// -----

spirv.module Logical GLSL450 {
  // expected-note @below {{see existing symbol definition here}}
  spirv.SpecConstant @a = true
  // expected-error @below {{redefinition of symbol named 'a'}}
  spirv.GlobalVariable @a : !spirv.ptr<f32, Uniform>
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{can only contain spirv.* ops}}
  func.func private @f()
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    // expected-error @below {{functions in 'spirv.module' can only contain spirv.* ops}}
    builtin.module {
    }
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{without 'Import' linkage_attributes}}
  spirv.func @f() "None"
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{function 'f' not found in 'spirv.module'}}
  spirv.EntryPoint "Vertex" @f
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    spirv.Return
  }
  // expected-error @below {{symbol reference instead of'@f'}}
  spirv.EntryPoint "Vertex" @f, @f
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    spirv.Return
  }
  spirv.EntryPoint "Vertex" @f
  // expected-error @below {{duplicate of a previous EntryPointOp}}
  spirv.EntryPoint "Vertex" @f
}

// -----

func.func @test() {
  // expected-error @below {{must appear in a module-like op's block}}
  spirv.SpecConstant @a = true
  return
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{storage class cannot be 'Function'}}
  spirv.GlobalVariable @v : !spirv.ptr<f32, Function>
}

// -----

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @a : !spirv.ptr<f32, Uniform>
  // expected-error @below {{initializer must be result of a spirv.SpecConstant}}
  spirv.GlobalVariable @b initializer(@a) : !spirv.ptr<f32, Uniform>
}

// -----

func.func @test() {
  // expected-error @below {{expected spirv.GlobalVariable symbol}}
  %0 = spirv.mlir.addressof @test : !spirv.ptr<f32, Uniform>
  return
}

// -----

func.func @test() {
  // expected-error @below {{expected spirv.SpecConstant or spirv.SpecConstantComposite symbol}}
  %0 = spirv.mlir.referenceof @test : i32
  return
}

// -----

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @v : !spirv.ptr<f32, Uniform>
  spirv.func @f() "None" {
    // expected-error @below {{referenced global variable's type}}
    %0 = spirv.mlir.addressof @v : !spirv.ptr<f32, Function>
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.SpecConstant @c = true
  spirv.func @f() "None" {
    // expected-error @below {{referenced specialization constant's type}}
    %0 = spirv.mlir.referenceof @c : i32
    spirv.Return
  }
}

// -----

// expected-error @below {{only contain attributes with dialect-prefixed names, found: 'plain'}}
module attributes {plain} {}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{type of argument #0 must be a TensorArmType}}
  spirv.ARM.Graph @g(%0: f32) -> !spirv.arm.tensor<2xi32>
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{there should be at least one result}}
  spirv.ARM.Graph @g() -> ()
}

// -----

spirv.module Logical GLSL450 {
  spirv.ARM.Graph @g(%0: !spirv.arm.tensor<2xi32>) -> (!spirv.arm.tensor<2xi32>, !spirv.arm.tensor<2xi32>) {
    // expected-error @below {{is returning 1 value(s)}}
    spirv.ARM.GraphOutputs %0 : !spirv.arm.tensor<2xi32>
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.ARM.Graph @g(%0: !spirv.arm.tensor<2xi32>) -> !spirv.arm.tensor<3xi32> {
    // expected-error @below {{doesn't match graph result type}}
    spirv.ARM.GraphOutputs %0 : !spirv.arm.tensor<2xi32>
  }
}

// -----

func.func @test() {
  // expected-error @below {{must appear in a spirv.ARM.Graph op's block}}
  %0 = spirv.ARM.GraphConstant {graph_constant_id = 1 : i32} : !spirv.arm.tensor<2xi32>
  return
}

// -----

func.func @test() {
  // expected-error @below {{found unsupported 'spirv.gadget' attribute on operation}}
  %0 = spirv.Undef {spirv.gadget} : i32
  return
}

// -----

func.func @test() {
  // expected-error @below {{must be a spirv::TargetEnvAttr}}
  %0 = spirv.Undef {spirv.target_env} : i32
  return
}

// -----

func.func @test() {
  // expected-error @below {{must be an entry point ABI attribute}}
  %0 = spirv.Undef {spirv.entry_point_abi} : i32
  return
}

// -----

// expected-error @below {{arguments may only have dialect attributes}}
func.func private @f(i32 {plain})

// -----

// expected-error @below {{attribute on region argument}}
func.func private @f(i32 {spirv.gadget})

// -----

// expected-error @below {{must be a spirv::DecorationAttr}}
func.func private @f(i32 {spirv.decoration})

// -----

// expected-error @below {{must be a spirv::InterfaceVarABIAttr}}
func.func private @f(i32 {spirv.interface_var_abi})

// -----

// expected-error @below {{cannot specify storage class}}
func.func private @f(!spirv.ptr<f32, Function> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1), Uniform>})

// -----

// expected-error @below {{cannot attach SPIR-V attributes to region result}}
func.func private @f() -> (i32 {spirv.decoration})

// -----

func.func @f() -> (i32, i32) {
  %0:2 = call @f() : () -> (i32, i32)
  return %0#1, %0#0 : i32, i32
}

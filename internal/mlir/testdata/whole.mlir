#map = affine_map<(d0) -> (d0 * 2)>
module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  gpu.module @device {
    spirv.module @kernels Logical GLSL450 {
      spirv.func @fill() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
        spirv.Return
      }
    }
    gpu.func @fill(%x: i32 loc("a":1:2)) kernel {
      %zero = spirv.Constant 0 : i32
      %0 = spirv.IAdd %x, %zero : i32
      gpu.printf "%d", %0 : i32
      gpu.return
    }
  }
  func.func private @twice(%x: f32) -> f32 {
    %0 = spirv.FAdd %x, %x : f32
    return %0 : f32
  }
  func.func @main(%x: f32, %n: index, %c: i1) -> f32 {
    %y = call @twice(%x) : (f32) -> f32
    %r:2 = scf.for %i = %n to %n step %n iter_args(%a = %y, %b = %x) -> (f32, f32) {
      %j = affine.apply #map(%i)
      %s = spirv.FMul %a, %b : f32
      %t = func.call @twice(%s) : (f32) -> f32
      scf.yield %t, %a : f32, f32
    }
    "cf.cond_br"(%c)[^then, ^else] <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> ()
  ^then:
    cf.br ^end(%r#1 : f32)
  ^else:
    cf.br ^end(%y : f32)
  ^end(%z: f32):
    return %z : f32
  }
  memref.global @g : memref<1xf32> = dense_resource<blob>
}
{-# dialect_resources: {builtin: {blob: "0x040000000000803F"}} #-}

// A kernel as MLIR's gpu dialect lowers it: its buffer and its workgroup size are still ABI attributes.
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.module Logical GLSL450 {
    spirv.GlobalVariable @id built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
    spirv.func @square(%data: !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0])>, StorageBuffer> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>}) "None"
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [64, 1, 1]>} {
      %zero = spirv.Constant 0 : i32
      %address = spirv.mlir.addressof @id : !spirv.ptr<vector<3xi32>, Input>
      %id = spirv.Load "Input" %address : vector<3xi32>
      %i = spirv.CompositeExtract %id[0 : i32] : vector<3xi32>
      %element = spirv.AccessChain %data[%zero, %i] : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0])>, StorageBuffer>, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
      %x = spirv.Load "StorageBuffer" %element : f32
      %y = spirv.FMul %x, %x : f32
      spirv.Store "StorageBuffer" %element, %y : f32
      spirv.Return
    }
  }
}

spirv.module Logical Vulkan requires #spirv.vce<v1.5, [Shader, VulkanMemoryModel, RayQueryKHR, DemoteToHelperInvocation], [SPV_KHR_ray_query, SPV_EXT_demote_to_helper_invocation, SPV_KHR_non_semantic_info]> attributes {spvkit.debug = [["Source", "GLSL", 460, "sky.frag"], ["SourceExtension", "GL_EXT_ray_query"]], spvkit.structs = {Light_2_ = {members = ["colour", "range"], name = "Light<2>"}}, spvkit.types = [{spvkit.name = "type.sampler", type = !spirv.sampler}]} {
  spirv.ExtInstImport @printf("NonSemantic.DebugPrintf")
  spirv.SpecConstant @count spec_id(0) = 4 : i32
  spirv.SpecConstantOp @twice(<IMul>, @count, (2 : i32)) : i32
  spirv.SpecConstantComposite @size (@count, 1 : i32) : vector<2xi32>
  spirv.GlobalVariable @weights : !spirv.ptr<!spirv.array<@twice x f32>, Private>
  spirv.GlobalVariable @pair initializer({type = !spirv.struct<(f32, i32)>, value = [5.000000e-01 : f32, 3 : i32]}) : !spirv.ptr<!spirv.struct<(f32, i32)>, Private>
  spirv.GlobalVariable @light bind(0, 0) : !spirv.ptr<!spirv.struct<Light_2_, (vector<3xf32> [0], i32 [12]), Block>, StorageBuffer>
  spirv.GlobalVariable @image bind(0, 1) : !spirv.ptr<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, UniformConstant>
  spirv.GlobalVariable @filter bind(0, 2) {spvkit.name = "image"} : !spirv.ptr<!spirv.sampler, UniformConstant>
  spirv.GlobalVariable @scene bind(0, 3) : !spirv.ptr<!spirv.acceleration_structure_khr, UniformConstant>
  spirv.GlobalVariable @spirv_var_0 {component = 1 : i32, location = 0 : i32} : !spirv.ptr<f32, Output>
  spirv.func @shade(%arg0: vector<2xf32> {spirv.decoration = #spirv.decoration<RelaxedPrecision>, spvkit.name = "uv"}) -> f32 "None" {
    %image_addr = spirv.mlir.addressof @image : !spirv.ptr<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, UniformConstant>
    %0 = spirv.Load "UniformConstant" %image_addr : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown> loc("sky.frag":7:3)
    %filter_addr = spirv.mlir.addressof @filter : !spirv.ptr<!spirv.sampler, UniformConstant>
    %1 = spirv.Load "UniformConstant" %filter_addr : !spirv.sampler
    %2 = spirv.SampledImage %0, %1 : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, !spirv.sampler -> !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>
    %cst2_i32 = spirv.Constant 2 : i32
    %cst_vec_2xsi32 = spirv.Constant dense<[1, -1]> : vector<2xsi32>
    %3 = spirv.ImageGather %2, %arg0, %cst2_i32 ["ConstOffset"], %cst_vec_2xsi32 : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, i32, vector<2xsi32> -> vector<4xf32>
    %4 = "spirv.CompositeExtract"(%3) <{indices = [0 : i32]}> {relaxed_precision} : (vector<4xf32>) -> f32
    %5 = spirv.DPdx %4 {spvkit.name = "slope"} : f32 -> f32
    %6 = spirv.ExtInst @printf, <DebugPrintf>, ("slope %f\0A"), %5 : f32 -> none
    spirv.ReturnValue %5 : f32
  }
  spirv.func @fragment() "None" {
    %cst = spirv.Constant [#spirv.null, [#spirv.undef, 1 : i32]] : !spirv.array<2 x !spirv.struct<(f32, i32)>>
    %0 = spirv.Variable init(%cst) : !spirv.ptr<!spirv.array<2 x !spirv.struct<(f32, i32)>>, Function>
    %light_addr = spirv.mlir.addressof @light : !spirv.ptr<!spirv.struct<Light_2_, (vector<3xf32> [0], i32 [12]), Block>, StorageBuffer>
    %cst1_i32 = spirv.Constant 1 : i32
    %1 = spirv.AccessChain %light_addr[%cst1_i32] : !spirv.ptr<!spirv.struct<Light_2_, (vector<3xf32> [0], i32 [12]), Block>, StorageBuffer>, i32 -> !spirv.ptr<i32, StorageBuffer>
    %2 = spirv.Load "StorageBuffer" %1 ["MakePointerVisible|NonPrivatePointer"] {visibility_scope = #spirv.scope<QueueFamily>} : i32
    %3 = spirv.AtomicLoad %1, <QueueFamily>, <None> : !spirv.ptr<i32, StorageBuffer> -> i32
    %cst-1_si32 = spirv.Constant -1 : si32
    %4 = spirv.IAdd %2, %cst-1_si32 : (i32, si32) -> i32
    %5 = spirv.IEqual %3, %4 : i32
    spirv.mlir.loop control(DontUnroll|MinIterations, 1) {
      spirv.Branch ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb4
      spirv.Branch ^bb2
    ^bb2:  // pred: ^bb1
      spirv.mlir.selection {
        spirv.BranchConditional %5, ^bb1, ^bb2
      ^bb1:  // pred: ^bb0
        spirv.Branch ^^bb5 {spvkit.block = {name = "if.true"}}
      ^bb2:  // pred: ^bb0
        spirv.mlir.merge
      }
      spirv.Branch ^bb3
    ^bb3 continue:  // pred: ^bb2
      spirv.Branch ^bb4
    ^bb4:  // pred: ^bb3
      spirv.Branch ^bb1
    ^bb5:  // pred: ^bb2
      spirv.mlir.merge
    }
    spirv.DemoteToHelperInvocation
    spirv.Return
  }
  spirv.EntryPoint "Fragment" @fragment as "main", @light, @spirv_var_0
  spirv.ExecutionMode @fragment "OriginUpperLeft"
}

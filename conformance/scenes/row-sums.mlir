// Each invocation scales the sum of the positive numbers in one row.
!Rows = memref<64x8xf32, #spirv.storage_class<StorageBuffer>>
!Sums = memref<64xf32, #spirv.storage_class<StorageBuffer>>
#target = #spirv.target_env<#spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>

module attributes {gpu.container_module} {
  gpu.module @kernels attributes {spirv.target_env = #target} {
    gpu.func @row_sums(%scale: f32, %rows: !Rows, %sums: !Sums) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [16, 1, 1]>} {
      %row = gpu.global_id x
      %first = arith.constant 0 : index
      %step = arith.constant 1 : index
      %columns = arith.constant 8 : index
      %zero = arith.constant 0.0 : f32
      %total = scf.for %column = %first to %columns step %step iter_args(%sum = %zero) -> f32 {
        %x = memref.load %rows[%row, %column] : !Rows
        %positive = arith.cmpf ogt, %x, %zero : f32
        %next = scf.if %positive -> f32 {
          %more = arith.addf %sum, %x : f32
          scf.yield %more : f32
        } else {
          scf.yield %sum : f32
        }
        scf.yield %next : f32
      }
      %scaled = arith.mulf %total, %scale : f32
      memref.store %scaled, %sums[%row] : !Sums
      gpu.return
    }
  }
}

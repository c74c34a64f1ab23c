; No triple, undeclared and unmangled intrinsics, calls over several lines, and unnamed results.
define <4 x float> @first(i32, i32* %old.pointer) {
  %buffer = call target("dx.TypedBuffer", <4 x float>, 0, 0, 0)
      @llvm.dx.handle.fromBinding.tdx.TypedBuffer_v4f32_0_0_0(
          i32 0, i32 3, i32 1, i32 0, i1 false)
  call <4 x float> @llvm.dx.typedBufferLoad(
      target("dx.TypedBuffer", <4 x float>, 0, 0, 0) %buffer, i32 %0)
  call void @llvm.donothing()
  ret <4 x float> %2
}

; From DXIL 1.6 markers stay, with the cast that LLVM 3.7 needs.
; passes: dxil-op-lower, dxil-prepare
target triple = "dxil-pc-shadermodel6.6-compute"

@initialised = internal global [2 x i32] [i32 1, i32 2]

define void @f() {
  %array = alloca [2 x i32]
  call void @llvm.lifetime.start.p0(ptr %array)
  call void @llvm.lifetime.start.p0(ptr @initialised)
  call void @llvm.lifetime.end.p0(ptr %array)
  ret void
}

; Below validator 1.6 the store is of zero.
target triple = "dxil-pc-shadermodel6.5-compute"

@initialised = internal global [2 x i32] [i32 1, i32 2]

define void @f() {
  %array = alloca [2 x i32]
  call void @llvm.lifetime.start.p0(ptr %array)
  call void @llvm.lifetime.start.p0(ptr @initialised)
  call void @llvm.lifetime.end.p0(ptr %array)
  ret void
}

!dx.valver = !{!0}
!0 = !{i32 1, i32 5}

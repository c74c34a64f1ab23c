; Pieces follow the struct, and a fill gives each its own type.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @f() {
  %a = alloca { float, <2 x i32> }
  %b = alloca { float, <2 x i32> }
  call void @llvm.memset.p0.i32(ptr %a, i8 1, i32 12, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr %b, ptr %a, i32 12, i1 false)
  ret void
}

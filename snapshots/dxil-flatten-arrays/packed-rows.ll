; A copy into rows of 12 bytes promises no alignment, so its `i64` is not taken to start at a multiple of 8.
; passes: dxil-mem-intrinsics, dxil-resource-access, dxil-flatten-arrays
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %rows = alloca [8 x <{ i64, i32 }>]
  %buffer = call target("dx.RawBuffer", <{ i64, i32 }>, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", <{ i64, i32 }>, 1, 0) %buffer, i32 %id)
  %row = getelementptr <{ i64, i32 }>, ptr %rows, i32 %id
  call void @llvm.memcpy.p0.p0.i32(ptr %row, ptr %slot, i32 12, i1 false)
  %wide = load i64, ptr %row, align 1
  %top = lshr i64 %wide, 32
  %result = trunc i64 %top to i32
  store i32 %result, ptr %slot
  ret void
}

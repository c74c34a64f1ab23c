; A move of unknown length is a loop, which runs backwards when it must.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %array = alloca [5 x i32]
  store [5 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5], ptr %array
  %bytes = and i32 %x, 12
  %second = getelementptr i32, ptr %array, i32 1
  call void @llvm.memmove.p0.p0.i32(ptr %second, ptr %array, i32 %bytes, i1 false)
  %third = getelementptr i32, ptr %array, i32 2
  call void @llvm.memcpy.p0.p0.i32(ptr %slot, ptr %third, i32 4, i1 false)
  ret void
}

; The copies in and out go, and the variable is changed in place.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %array = alloca [8 x i32]
  %tmp = alloca [8 x i32]
  call void @llvm.memset.p0.i32(ptr %array, i8 0, i32 32, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr %tmp, ptr %array, i32 32, i1 false)
  %element = getelementptr i32, ptr %tmp, i32 %id
  store i32 %x, ptr %element
  call void @llvm.memcpy.p0.p0.i32(ptr %array, ptr %tmp, i32 32, i1 false)
  %first = load i32, ptr %array
  store i32 %first, ptr %slot
  ret void
}

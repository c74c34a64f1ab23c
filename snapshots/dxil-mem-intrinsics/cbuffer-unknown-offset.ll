; At an unknown offset, a copy from a cbuffer moves the bytes that would be padding at offset zero.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="2,1,1" {
  %cb = call target("dx.CBuffer", <{ i32, target("dx.Padding", 12), <4 x i32> }>) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call target("dx.RawBuffer", <4 x i32>, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %thread = call i32 @llvm.dx.thread.id(i32 0)
  %base = call ptr addrspace(2) @llvm.dx.resource.getbasepointer(target("dx.CBuffer", <{ i32, target("dx.Padding", 12), <4 x i32> }>) %cb)
  %row = getelementptr [16 x i8], ptr addrspace(2) %base, i32 %thread
  %place = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", <4 x i32>, 1, 0) %out, i32 %thread)
  call void @llvm.memcpy(ptr %place, ptr addrspace(2) %row, i32 16, i1 false)
  ret void
}

; An index that steps back from a later element may lead into the row before.
; passes: dxil-resource-access, dce
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
  %cb = call target("dx.CBuffer", <{ <4 x double> }>) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %thread = call i32 @llvm.dx.thread.id(i32 0)
  %base = call ptr addrspace(2) @llvm.dx.resource.getbasepointer(target("dx.CBuffer", <{ <4 x double> }>) %cb)
  %last = getelementptr i8, ptr addrspace(2) %base, i32 24
  %back = sub i32 0, %thread
  %at = getelementptr double, ptr addrspace(2) %last, i32 %back
  %value = load double, ptr addrspace(2) %at
  %whole = fptosi double %value to i32
  %place = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %out, i32 %thread)
  store i32 %whole, ptr %place
  ret void
}

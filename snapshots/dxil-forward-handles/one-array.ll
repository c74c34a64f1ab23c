; A choice between elements of one array is a choice of index, marked non-uniform.
; passes: dxil-resource-access, dce, dxil-forward-handles
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %a = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 4, i32 1, ptr null)
  %b = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 4, i32 3, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %is.odd = trunc i32 %id to i1
  %either = select i1 %is.odd, target("dx.RawBuffer", i32, 1, 0) %a, target("dx.RawBuffer", i32, 1, 0) %b
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %either, i32 %id)
  store i32 1, ptr %slot
  ret void
}

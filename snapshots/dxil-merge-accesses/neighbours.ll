; Loads of one element merge, and so do adjacent stores.
; passes: dxil-resource-access, dce, dxil-merge-accesses
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %buffer = call target("dx.RawBuffer", [4 x i32], 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %at.0 = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", [4 x i32], 1, 0) %buffer, i32 %id)
  %at.1 = getelementptr i32, ptr %at.0, i32 1
  %at.3 = getelementptr i32, ptr %at.0, i32 3
  %w = load i32, ptr %at.3
  %y = load i32, ptr %at.1
  store i32 %w, ptr %at.1
  store i32 %y, ptr %at.0
  ret void
}

; Before shader model 6.2 there are no raw operations, and a double moves as two words.
; passes: dxil-resource-access, dce
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %buffer = call target("dx.RawBuffer", { <3 x float>, i32, double }, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %element = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", { <3 x float>, i32, double }, 1, 0) %buffer, i32 %id)
  %weight = getelementptr i8, ptr %element, i32 16
  %wide = load double, ptr %weight
  store double %wide, ptr %element
  ret void
}

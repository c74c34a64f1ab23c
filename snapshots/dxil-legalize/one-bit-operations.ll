; An operation with no overload for `i1` takes it as a word, whose sign and top bit are the `i1`'s.
; passes: dxil-intrinsic-expansion, dxil-legalize
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
  %out = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %thread = call i32 @llvm.dx.thread.id(i32 0)
  %odd = trunc i32 %thread to i1
  %late = icmp ugt i32 %thread, 1
  %reversed = call i1 @llvm.bitreverse.i1(i1 %odd)
  %greater = call i1 @llvm.smax.i1(i1 %reversed, i1 %late)
  %word = zext i1 %greater to i32
  %place = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %out, i32 %thread)
  store i32 %word, ptr %place
  ret void
}

; An array of resources takes no memory, so the limit on variables does not hold for it.
target triple = "dxil-pc-shadermodel6.3-library"

define void @f(i32 %index) {
  %out = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 100000000, i32 %index, ptr null)
  %first = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %out, i32 0)
  store i32 2, ptr %first
  ret void
}

; A store to an SRV is refused.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @f() {
  %input = call target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 0, 0) %input, i32 0)
  store i32 1, ptr %element
  ret void
}

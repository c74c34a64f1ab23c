; A callee that takes a value by pointer changes only its own copy.
target triple = "dxil-pc-shadermodel6.5-compute"

define internal void @clobber(ptr byval(i32) %own) {
  store i32 0, ptr %own
  ret void
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  call void @clobber(ptr byval(i32) %slot)
  ret void
}

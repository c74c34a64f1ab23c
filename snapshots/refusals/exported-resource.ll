; Only a resource that is bound in this module can be followed to its accesses.
target triple = "dxil-pc-shadermodel6.5-library"

define i32 @first(target("dx.RawBuffer", i32, 1, 0) %buffer) {
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 0)
  %x = load i32, ptr %slot
  ret i32 %x
}

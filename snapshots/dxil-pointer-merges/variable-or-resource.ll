; Where the roots differ, the access alone branches.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %local = alloca i32
  store i32 9, ptr %local
  %is.odd = trunc i32 %x to i1
  %either = select i1 %is.odd, ptr %local, ptr %slot
  %value = load i32, ptr %either
  %sum = call i32 @llvm.dx.wave.reduce.usum(i32 %value)
  store i32 %sum, ptr %slot
  ret void
}

; Accesses that overlap unevenly are cut until they agree.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %v = alloca <2 x i32>
  store <2 x i32> <i32 1, i32 2>, ptr %v
  %y = getelementptr i32, ptr %v, i32 1
  store i32 %x, ptr %y
  %both = load i64, ptr %v
  %middle = lshr i64 %both, 16
  %low = trunc i64 %middle to i32
  store i32 %low, ptr %slot
  ret void
}

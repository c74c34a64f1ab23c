; An unknown index keeps only its own array in memory.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %stack = alloca { i32, [8 x i32] }
  store i32 %x, ptr %stack
  %top = getelementptr { i32, [8 x i32] }, ptr %stack, i32 0, i32 1, i32 %id
  store i32 5, ptr %top
  %depth = load i32, ptr %stack
  %value = load i32, ptr %top
  %sum = add i32 %depth, %value
  store i32 %sum, ptr %slot
  ret void
}

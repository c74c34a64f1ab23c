; Upper bits are cleared or extended only where they would be seen.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %byte = trunc i32 %x to i8
  %sum = add i8 %byte, 100
  %product = mul i8 %sum, 3
  %is.negative = icmp slt i8 %product, 0
  %wide = zext i8 %product to i32
  %result = select i1 %is.negative, i32 %wide, i32 0
  store i32 %result, ptr %slot
  ret void
}

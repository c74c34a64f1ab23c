; Each field becomes a value, with a phi where two stores meet.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %pair = alloca { i32, float }
  %second = getelementptr i8, ptr %pair, i32 4
  store i32 %x, ptr %pair
  store float 1.0, ptr %second
  %is.small = icmp ult i32 %x, 100
  br i1 %is.small, label %then, label %end
then:
  store float 2.0, ptr %second
  br label %end
end:
  %first = load i32, ptr %pair
  %bits = load i32, ptr %second
  %sum = add i32 %first, %bits
  store i32 %sum, ptr %slot
  ret void
}

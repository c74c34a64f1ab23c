; A small branch becomes a select.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %is.small = icmp ult i32 %x, 100
  br i1 %is.small, label %then, label %else
then:
  %y = add i32 %x, 1
  br label %end
else:
  br label %end
end:
  %result = phi i32 [ %y, %then ], [ %x, %else ]
  store i32 %result, ptr %slot
  ret void
}

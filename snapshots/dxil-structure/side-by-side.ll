; An unrolled loop has two ways out, and neither leads to the other. dxil-spirv writes invalid code for that.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="16,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %odd = trunc i32 %id to i1
  %is.low = icmp ult i32 %id, 4
  %is.high = icmp ugt i32 %id, 11
  br i1 %is.low, label %first, label %again
first:
  br i1 %odd, label %found, label %missed
again:
  br i1 %is.high, label %second, label %missed
second:
  br i1 %odd, label %end, label %found
found:
  %where = phi i32 [ 1, %first ], [ 2, %second ]
  store i32 %where, ptr %slot
  br label %end
missed:
  %why = phi i32 [ 3, %first ], [ 4, %again ]
  store i32 %why, ptr %slot
  br label %end
end:
  ret void
}

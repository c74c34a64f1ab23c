; Three joins lie side by side. One is the way into a loop.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="16,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %odd = trunc i32 %id to i1
  %third = urem i32 %id, 3
  %is.first = icmp eq i32 %third, 0
  %is.low = icmp ult i32 %id, 8
  br i1 %is.first, label %a, label %b
a:
  br i1 %odd, label %left, label %d
b:
  br i1 %is.low, label %c, label %right
c:
  br i1 %odd, label %left, label %loop
d:
  br i1 %is.low, label %loop, label %right
left:
  store i32 1, ptr %slot
  ret void
loop:
  %i = phi i32 [ 2, %c ], [ 3, %d ], [ %next, %loop ]
  %next = add i32 %i, 2
  store i32 %next, ptr %slot
  %more = icmp ult i32 %next, 9
  br i1 %more, label %loop, label %done
done:
  ret void
right:
  %from = phi i32 [ 4, %b ], [ 5, %d ]
  store i32 %from, ptr %slot
  ret void
}

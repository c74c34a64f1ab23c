; A return from two loops leaves them one at a time.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %next.i, %outer.next ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %next.j, %inner.next ]
  %product = mul i32 %i, %j
  %found = icmp ugt i32 %product, %id
  br i1 %found, label %return, label %inner.next
inner.next:
  %next.j = add i32 %j, 1
  %more.j = icmp ult i32 %next.j, 3
  br i1 %more.j, label %inner, label %outer.next
outer.next:
  %next.i = add i32 %i, 1
  %more.i = icmp ult i32 %next.i, 4
  br i1 %more.i, label %outer, label %return
return:
  %result = phi i32 [ %product, %inner ], [ -1, %outer.next ]
  store i32 %result, ptr %slot
  ret void
}

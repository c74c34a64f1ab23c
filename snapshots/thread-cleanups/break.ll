; Each way out of a scope goes straight to its destination.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %dest = alloca i32
  %scoped = alloca i32
  %stops = icmp ult i32 %x, 5
  br i1 %stops, label %break, label %rest
break:
  store i32 2, ptr %dest
  br label %cleanup
rest:
  store i32 0, ptr %dest
  br label %cleanup
cleanup:
  call void @llvm.lifetime.end.p0(ptr %scoped)
  %to = load i32, ptr %dest
  switch i32 %to, label %done [ i32 0, label %next ]
next:
  store i32 1, ptr %slot
  br label %done
done:
  ret void
}

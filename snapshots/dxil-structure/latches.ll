; Two ways round a loop become one.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  br label %loop
loop:
  %n = phi i32 [ %id, %entry ], [ %halved, %even ], [ %tripled, %odd ]
  %is.odd = trunc i32 %n to i1
  br i1 %is.odd, label %odd, label %even
even:
  %halved = or i32 %n, 1
  br label %loop
odd:
  %tripled = mul i32 %n, 3
  %more = icmp ult i32 %tripled, 50
  br i1 %more, label %loop, label %done
done:
  store i32 %tripled, ptr %slot
  ret void
}

; `[flatten]` lifts the limit on size.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %is.small = icmp ult i32 %x, 100
  br i1 %is.small, label %then, label %else, !hlsl.controlflow.hint !0
then:
  %a = mul i32 %x, %x
  %b = mul i32 %a, %x
  %c = mul i32 %b, %x
  %d = mul i32 %c, %x
  %e = mul i32 %d, %x
  %f = mul i32 %e, %x
  %g = mul i32 %f, %x
  %h = mul i32 %g, %x
  %y = mul i32 %h, %x
  br label %end
else:
  br label %end
end:
  %result = phi i32 [ %y, %then ], [ %x, %else ]
  store i32 %result, ptr %slot
  ret void
}

!0 = !{!"hlsl.controlflow.hint", i32 2}

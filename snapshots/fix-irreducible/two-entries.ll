; A cycle with two ways in gets one header.
; passes: fix-irreducible, sroa, dce
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %start = and i32 %x, 15
  %is.odd = trunc i32 %x to i1
  br i1 %is.odd, label %a, label %b
a:
  %in.a = phi i32 [ %start, %entry ], [ %from.b, %b ]
  %from.a = add i32 %in.a, 3
  br label %b
b:
  %in.b = phi i32 [ %start, %entry ], [ %from.a, %a ]
  %from.b = add i32 %in.b, 1
  %more = icmp ult i32 %from.b, 20
  br i1 %more, label %a, label %done
done:
  store i32 %from.b, ptr %slot
  ret void
}

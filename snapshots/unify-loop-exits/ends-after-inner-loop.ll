; The outer loop ends only after the inner one, so it gets a test on its way round. Its hint moves there.
target triple = "dxil-pc-shadermodel6.0-compute"

declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0), i32)
declare token @llvm.experimental.convergence.entry()
declare i32 @llvm.dx.flattened.thread.id.in.group()
declare i32 @llvm.dx.wave.reduce.usum(i32)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
entry:
  %all = call token @llvm.experimental.convergence.entry()
  %id = call i32 @llvm.dx.flattened.thread.id.in.group()
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %place = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %again ]
  %is.turn = icmp eq i32 %i, %id
  br i1 %is.turn, label %inner, label %again
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %body ]
  %more = icmp ult i32 %j, %i
  br i1 %more, label %body, label %after
body:
  %j.next = add i32 %j, 1
  br label %inner
after:
  %is.done = icmp eq i32 %j, %id
  br i1 %is.done, label %end, label %again
again:
  %i.next = add i32 %i, 1
  br label %outer, !llvm.loop !0
end:
  %sum = call i32 @llvm.dx.wave.reduce.usum(i32 %j) [ "convergencectrl"(token %all) ]
  store i32 %sum, ptr %place
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}

; The block before a `break` is copied with each iteration, so its lanes stay apart.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %all = call token @llvm.experimental.convergence.entry()
  %turn = and i32 %id, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %iteration = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %all) ]
  %is.mine = icmp eq i32 %i, %turn
  br i1 %is.mine, label %found, label %latch
found:
  %lanes = call i32 @llvm.dx.wave.active.countbits(i1 true) [ "convergencectrl"(token %iteration) ]
  store i32 %lanes, ptr %slot
  br label %done
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.enable"}

; A loop before `break` is tied to the loop around it where it ends, so that it keeps its own shape.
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
  %sum = phi i32 [ 0, %loop ], [ %added, %found ]
  %inner = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %iteration) ]
  %lanes = call i32 @llvm.dx.wave.active.countbits(i1 true) [ "convergencectrl"(token %inner) ]
  %added = add i32 %sum, %lanes
  store i32 %added, ptr %slot
  %again = icmp ult i32 %added, %id
  br i1 %again, label %found, label %done
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret void
}

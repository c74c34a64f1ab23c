; A wave operation in another loop stays tied to it, even when the branch that goes round is folded.
; passes: fix-irreducible, sroa, instsimplify, dxil-convergence
target triple = "dxil-pc-shadermodel6.0-compute"

declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0), i32)
declare i32 @llvm.dx.flattened.thread.id.in.group()
declare i32 @llvm.dx.wave.reduce.usum(i32)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
entry:
  %id = call i32 @llvm.dx.flattened.thread.id.in.group()
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %place = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %again ]
  %is.turn = icmp eq i32 %i, %id
  br i1 %is.turn, label %turn, label %again
turn:
  %lanes = call i32 @llvm.dx.wave.reduce.usum(i32 1)
  store i32 %lanes, ptr %place
  br i1 false, label %again, label %tangle
again:
  %next = add i32 %i, 1
  br label %loop
tangle:
  br i1 false, label %a, label %b
a:
  br i1 false, label %b, label %end
b:
  br label %a
end:
  ret void
}

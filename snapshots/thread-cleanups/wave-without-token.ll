; A wave operation whose block leaves the loop is given a token that ties it there.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %dest = alloca i32
  %turn = and i32 %id, 1
  br label %loop
loop:
  %chosen = call i32 @llvm.dx.wave.reduce.umax.i32(i32 %turn)
  %is.mine = icmp eq i32 %chosen, %turn
  br i1 %is.mine, label %break, label %rest
break:
  %lanes = call i32 @llvm.dx.wave.active.countbits(i1 true)
  store i32 %lanes, ptr %slot
  store i32 2, ptr %dest
  br label %cleanup
rest:
  store i32 0, ptr %dest
  br label %cleanup
cleanup:
  %to = load i32, ptr %dest
  switch i32 %to, label %done [ i32 0, label %loop ]
done:
  ret void
}

; What follows the loop stays outside it, though it shares a block with what precedes the `break`.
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
  %iteration = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %all) ]
  %chosen = call i32 @llvm.dx.wave.reduce.umax.i32(i32 %turn) [ "convergencectrl"(token %iteration) ]
  %is.mine = icmp eq i32 %chosen, %turn
  br i1 %is.mine, label %found, label %loop
found:
  %some = call i32 @llvm.dx.wave.active.countbits(i1 true) [ "convergencectrl"(token %iteration) ]
  %total = call i32 @llvm.dx.wave.reduce.usum.i32(i32 %some) [ "convergencectrl"(token %all) ]
  store i32 %total, ptr %slot
  ret void
}

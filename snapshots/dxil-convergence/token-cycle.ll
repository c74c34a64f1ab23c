; Tokens that are made from each other name no loop, and are dropped like any other.
define i32 @f(i32 %x) {
  %a = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %b) ]
  %b = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %a) ]
  %sum = call i32 @llvm.dx.wave.reduce.sum.i32(i32 %x) [ "convergencectrl"(token %b) ]
  ret i32 %sum
}

; A token that is made after its use, or from itself, names no loop around the use, and is dropped.
define internal i32 @sum(i32 %x) {
  %early = call i32 @llvm.dx.wave.reduce.sum.i32(i32 %x) [ "convergencectrl"(token %own) ]
  %own = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %own) ]
  ret i32 %early
}

define i32 @f(i32 %x) {
  %result = call i32 @sum(i32 %x) [ "convergencectrl"(token %late) ]
  %late = call token @llvm.experimental.convergence.entry()
  ret i32 %result
}

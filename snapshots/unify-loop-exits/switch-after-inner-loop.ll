; The outer loop ends only after the inner one, by two edges of a switch that lead to one place. One new block settles it.
target triple = "dxil-pc-shadermodel6.5-compute"

define i32 @f(i32 %x, i1 %again, ptr %p) {
entry:
  %start = call token @llvm.experimental.convergence.entry()
  br label %outer
outer:
  %round = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %start) ]
  %sum = call i32 @llvm.dx.wave.reduce.sum(i32 %x) [ "convergencectrl"(token %round) ]
  br label %inner
inner:
  br i1 %again, label %inner, label %choose
choose:
  switch i32 %sum, label %next [ i32 1, label %first
                                 i32 2, label %first
                                 i32 3, label %second ]
next:
  store i32 %sum, ptr %p
  br label %outer
first:
  br label %end
second:
  br label %end
end:
  %result = phi i32 [ 1, %first ], [ %sum, %second ]
  ret i32 %result
}

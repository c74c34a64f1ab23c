; Where the exits and the way round share a switch, the way round is its first case, so that it is tested first.
define i32 @f(i1 %stop, i1 %skip, i32 %n) {
entry:
  %0 = call token @llvm.experimental.convergence.entry()
  br label %outer

outer:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %trip = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %0) ]
  br label %inner

inner:
  %spins = icmp ugt i32 %i, %n
  br i1 %spins, label %inner, label %body

body:
  br i1 %stop, label %leave, label %latch

leave:
  br i1 %skip, label %skipped, label %vote

skipped:
  br label %end

vote:
  %sum = call i32 @llvm.dx.wave.reduce.sum.i32(i32 %i) [ "convergencectrl"(token %trip) ]
  br label %end

latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %outer, label %end

end:
  %result = phi i32 [ 0, %skipped ], [ %sum, %vote ], [ 1, %latch ]
  ret i32 %result
}

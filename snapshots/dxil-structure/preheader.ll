; Two branches meet at the start of a loop, so they get a block before it. The first loop keeps its hint.
define i32 @f(i1 %skip, i1 %more) {
entry:
  br i1 %skip, label %second, label %first
first:
  br i1 %more, label %first, label %second, !llvm.loop !0
second:
  %i = phi i32 [ 1, %entry ], [ 2, %first ], [ %next, %second ]
  %next = add i32 %i, 1
  br i1 %more, label %second, label %end
end:
  ret i32 %next
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}

; A loop that stays loses its count, which dxil-spirv would take as an order never to unroll. `[loop]` is kept.
define void @f(i1 %more) {
entry:
  br label %counted
counted:
  br i1 %more, label %counted, label %kept, !llvm.loop !0
kept:
  br i1 %more, label %kept, label %end, !llvm.loop !2
end:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 2}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.disable"}

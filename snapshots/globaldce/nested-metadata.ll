; A node that lists a removed global goes with it. Deeper down, the mention becomes `undef`.
@unused = internal global i32 0

!notes = !{!0, !1}

!0 = !{ptr @unused, !"direct"}
!1 = !{!2, !"nested"}
!2 = !{ptr @unused, i32 7}

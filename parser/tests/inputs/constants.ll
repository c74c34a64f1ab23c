; Every spelling of a constant, and names that need quotes.
@integers = constant { i1, i1, i8, i33, i64, i128 } { i1 true, i1 0, i8 255, i33 -4294967296, i64 -9223372036854775808, i128 18446744073709551616 }
@floats = constant [6 x float] [float -0.0, float 1.5, float 1.000000e-01, float 0x3FF0000020000000, float f0x00000001, float 0x7FF0000020000000]
@specials = constant [6 x float] [float +inf, float -inf, float +qnan, float -nan(0x3FFFFF), float +nan(0x1), float +snan(0x1)]
@halves = constant <4 x half> <half 0xH7BFF, half 1.5, half f0x8001, half -inf>
@doubles = constant <3 x double> <double 0x7FF8000000000001, double 0.1, double f0x3FF0000000000000>
@packed = constant <{ i8, {}, <2 x i16> }> <{ i8 undef, {} {}, <2 x i16> <i16 poison, i16 -1> }>
@"Größe \22\\" = constant [4 x i8] c"\\\0A\22\FF"
@0 = global ptr addrspace(3) addrspacecast (ptr @later to ptr addrspace(3))
@1 = global [2 x ptr] [ptr null, ptr @0]
@later = weak_odr global i32 ptrtoint (ptr @later to i32)

!list = !{!0}
!list = !{!1}
!0 = distinct !{!0, !{!"inline", float 1.0}}
!1 = !{!"a\0Ab", i64 7, null}

; A cast keeps the size of what is pointed at, also for the first member of a parameter.
; target: lib_6_5
; passes: dxil-translate-metadata, dxil-typed-pointers
define void @f(ptr %pair) {
  %count = getelementptr [2 x i32], ptr %pair, i32 0, i32 1
  store i32 1, ptr %count
  store float 1.0, ptr %pair
  ret void
}

; A library keeps its exports, but not its hidden helpers.
; target: lib_6_5
define float @exported(float %x) {
  ret float %x
}

define hidden void @helper() {
  ret void
}

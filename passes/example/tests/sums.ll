; A sum is fused only when it and its product both have `contract`.
; passes: fuse, dce
target triple = "dxil-pc-shadermodel6.6-library"

define float @sums(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %fused = fadd contract float %c, %product
  %exact = fmul float %fused, %a
  %kept = fadd contract float %exact, %c
  ret float %kept
}

; Each lane is expanded on its own, and a dot product stays whole.
; passes: dxil-intrinsic-expansion, early-cse, dce
target triple = "dxil-pc-shadermodel6.5-compute"

define float @f(<2 x float> %v) {
  %e = call fast <2 x float> @llvm.exp.v2f32(<2 x float> %v)
  %d = call float @llvm.dx.fdot.v2f32(<2 x float> %e, <2 x float> %v)
  ret float %d
}

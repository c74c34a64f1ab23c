; A scalar access to an array gets its element address. A whole-array access is left.
target triple = "dxil-pc-shadermodel6.5-compute"

@counts = global [4 x i32] zeroinitializer

define float @f(float %x) {
  %grid = alloca [2 x [2 x float]]
  %steady = freeze float %x
  %negated = fneg float %steady
  store float %negated, ptr %grid
  store i32 1, ptr @counts
  %all = load [4 x i32], ptr @counts
  %first = load float, ptr %grid
  ret float %first
}

; `round` and `modf` truncate, for which DXIL has no operation on a double.
; passes: dxil-scalar-ops, dce
target triple = "dxil-pc-shadermodel6.5-compute"

define double @fraction(double %x) {
  %parts = call { double, double } @llvm.modf.f64(double %x)
  %r = extractvalue { double, double } %parts, 0
  ret double %r
}

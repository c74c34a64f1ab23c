; DXIL has no root, fraction or power of two for a double, so each is built from arithmetic.
; passes: dxil-intrinsic-expansion, early-cse, dce
target triple = "dxil-pc-shadermodel6.5-compute"

define double @root(double %x) {
  %r = call fast double @llvm.sqrt.f64(double %x)
  ret double %r
}

define double @fraction(double %x) {
  %r = call fast double @llvm.dx.frac.f64(double %x)
  ret double %r
}

define double @scale(double %x, i32 %n) {
  %r = call fast double @llvm.ldexp.f64.i32(double %x, i32 %n)
  ret double %r
}

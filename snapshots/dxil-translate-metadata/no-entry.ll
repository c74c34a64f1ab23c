; A module needs an entry point.
target triple = "dxil-pc-shadermodel6.0-compute"

define void @helper() {
  ret void
}

; A pointer cannot be returned.
target triple = "dxil-pc-shadermodel6.5-compute"

define ptr @f(ptr %p) {
  ret ptr %p
}

; Recursion is an error that shows the cycle.
target triple = "dxil-pc-shadermodel6.5-compute"

define internal void @even() {
  call void @odd()
  ret void
}

define internal void @odd() {
  call void @even()
  ret void
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  call void @even()
  ret void
}

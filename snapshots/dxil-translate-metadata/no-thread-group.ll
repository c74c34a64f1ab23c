; A compute shader needs a thread group size.
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() "hlsl.shader"="compute" {
  ret void
}

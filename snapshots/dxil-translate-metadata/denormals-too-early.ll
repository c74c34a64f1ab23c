; Before shader model 6.2, DXIL cannot state a mode for denormals.
target triple = "dxil-pc-shadermodel6.1-pixel"

define void @main() "hlsl.shader"="pixel" denormal_fpenv(float: preservesign) {
  ret void
}

; An entry point states its mode for 32-bit denormals, in either of LLVM's spellings. The mode for `float` wins.
target triple = "dxil-pc-shadermodel6.3-library"

define void @flush() "hlsl.shader"="pixel" "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  ret void
}

define void @flush_to_plus() "hlsl.shader"="pixel" #0 {
  ret void
}

define void @preserve() "hlsl.shader"="pixel" denormal_fpenv(preservesign, float: ieee) {
  ret void
}

define void @preserve_operands() "hlsl.shader"="pixel" #1 {
  ret void
}

define void @unknown() "hlsl.shader"="pixel" denormal_fpenv(float: dynamic) {
  ret void
}

define void @exported() #0 {
  ret void
}

attributes #0 = { denormal_fpenv(positivezero) nounwind }
attributes #1 = { denormal_fpenv(float: preservesign|ieee) }

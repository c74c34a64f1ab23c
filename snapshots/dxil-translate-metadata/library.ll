; A library has a record of its own, and then its entry points by name.
target triple = "dxil-pc-shadermodel6.3-library"

define void @second() "hlsl.shader"="compute" "hlsl.numthreads"="8,4,1" {
  ret void
}

define void @first() "hlsl.shader"="pixel" "hlsl.earlydepthstencil" {
  ret void
}

define i32 @exported(i32 %x) {
  ret i32 %x
}

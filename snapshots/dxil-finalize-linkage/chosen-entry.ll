; One entry point of a library becomes a plain shader.
; target: lib_6_5
; entry: sharpen
define void @blur() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  ret void
}

define void @sharpen() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  ret void
}

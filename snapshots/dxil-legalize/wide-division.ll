; There is no division past 64 bits.
target triple = "dxil-pc-shadermodel6.5-compute"

define i32 @f(i32 %x) {
  %wide = zext i32 %x to i128
  %third = udiv i128 %wide, 3
  %result = trunc i128 %third to i32
  ret i32 %result
}

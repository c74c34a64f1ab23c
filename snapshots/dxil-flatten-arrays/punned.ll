; An access that is wider than the elements is cut into them.
target triple = "dxil-pc-shadermodel6.5-compute"

define i64 @f(i32 %i, i32 %x) {
  %words = alloca [4 x i32]
  %at = getelementptr i32, ptr %words, i32 %i
  store i32 %x, ptr %at
  %both = load i64, ptr %words
  ret i64 %both
}

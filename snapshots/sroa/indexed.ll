; An array with an unknown index stays, while the variable that held its address goes.
target triple = "dxil-pc-shadermodel6.5-compute"

define i32 @f(i32 %i) {
  %array = alloca [4 x i32]
  %this = alloca ptr
  store ptr %array, ptr %this
  %base = load ptr, ptr %this
  %element = getelementptr i32, ptr %base, i32 %i
  %value = load i32, ptr %element
  ret i32 %value
}

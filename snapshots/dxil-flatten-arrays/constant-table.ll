; A local array of constants becomes a constant global.
; passes: scalarizer, dxil-flatten-arrays
target triple = "dxil-pc-shadermodel6.5-compute"

define i32 @f(i32 %i) {
  %primes = alloca [3 x i32]
  store [3 x i32] [i32 2, i32 3, i32 5], ptr %primes
  %at = getelementptr i32, ptr %primes, i32 %i
  %prime = load i32, ptr %at
  ret i32 %prime
}

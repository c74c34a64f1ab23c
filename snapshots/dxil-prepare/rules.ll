; What the validator refuses, on a path that a correct program never takes.
target triple = "dxil-pc-shadermodel6.5-compute"

@table = internal constant [2 x i32] [i32 1, i32 2]

define i32 @f(i32 %x, i1 %never) {
entry:
  br i1 %never, label %wild, label %dead.end
wild:
  %beyond = getelementptr [2 x i32], ptr @table, i32 0, i32 2
  %divisor = load i32, ptr %beyond
  %quotient = udiv i32 %x, %divisor
  %sum = add i32 %x, undef
  %result = xor i32 %quotient, %sum
  ret i32 %result
dead.end:
  unreachable
}

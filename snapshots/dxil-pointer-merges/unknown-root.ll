; A pointer made from an integer has no root.
target triple = "dxil-pc-shadermodel6.5-compute"

define i32 @f(i1 %c, i32 %address) {
  %local = alloca i32
  %wild = inttoptr i32 %address to ptr
  %either = select i1 %c, ptr %local, ptr %wild
  %value = load i32, ptr %either
  ret i32 %value
}

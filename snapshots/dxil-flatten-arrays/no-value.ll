; An external variable that is not groupshared has nothing to read.
target triple = "dxil-pc-shadermodel6.5-compute"

@missing = external global i32

define i32 @f() {
  %value = load i32, ptr @missing
  ret i32 %value
}

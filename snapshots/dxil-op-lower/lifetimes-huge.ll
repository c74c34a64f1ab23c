; A variable that is too large to be one value loses its marker, and gets no store in its place.
target triple = "dxil-pc-shadermodel6.5-compute"

define i32 @first() {
  %huge = alloca [100000 x i32]
  call void @llvm.lifetime.start.p0(ptr %huge)
  %first = load i32, ptr %huge
  ret i32 %first
}

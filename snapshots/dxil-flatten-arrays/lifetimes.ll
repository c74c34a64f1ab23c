; An array keeps its lifetime markers, unless it is used outside them.
target triple = "dxil-pc-shadermodel6.6-compute"

define i32 @f(i32 %i, i32 %x) {
  %scoped = alloca [4 x i32]
  %early = alloca [4 x i32]
  call void @llvm.lifetime.start.p0(ptr %scoped)
  store i32 %x, ptr %scoped
  store i32 %x, ptr %early
  call void @llvm.lifetime.start.p0(ptr %early)
  %in.scoped = getelementptr i32, ptr %scoped, i32 %i
  %in.early = getelementptr i32, ptr %early, i32 %i
  %a = load i32, ptr %in.scoped
  %b = load i32, ptr %in.early
  call void @llvm.lifetime.end.p0(ptr %early)
  call void @llvm.lifetime.end.p0(ptr %scoped)
  %sum = add i32 %a, %b
  ret i32 %sum
}

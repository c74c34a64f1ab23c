; A handle that no binding reaches is refused.
target triple = "dxil-pc-shadermodel6.5-compute"

define i32 @f(ptr %p) {
  %handle = load target("dx.RawBuffer", i32, 1, 0), ptr %p
  %count = call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", i32, 1, 0) %handle, i8 1)
  ret i32 %count
}

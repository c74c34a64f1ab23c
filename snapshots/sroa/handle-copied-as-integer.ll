; A handle that is copied as an integer is still a handle.
; passes: sroa, dce
target triple = "dxil-pc-shadermodel6.5-compute"

define i32 @f() {
  %pair = alloca [2 x target("dx.RawBuffer", i32, 1, 0)]
  %copy = alloca [2 x target("dx.RawBuffer", i32, 1, 0)]
  %bound = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %second = getelementptr i8, ptr %pair, i32 4
  store target("dx.RawBuffer", i32, 1, 0) %bound, ptr %pair
  store target("dx.RawBuffer", i32, 1, 0) %bound, ptr %second
  %bits = load i64, ptr %pair
  call void @llvm.lifetime.start.p0(ptr %copy)
  store i64 %bits, ptr %copy
  %handle = load target("dx.RawBuffer", i32, 1, 0), ptr %copy
  call void @llvm.lifetime.end.p0(ptr %copy)
  %count = call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", i32, 1, 0) %handle, i8 1)
  ret i32 %count
}

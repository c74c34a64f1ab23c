; An `i33` fits an `i64`, and an `i128` takes two.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %a = zext i32 %x to i33
  %doubled = add i33 %a, %a
  %b = sext i33 %doubled to i128
  %raised = shl i128 %b, 60
  %lowered = lshr i128 %raised, 70
  %result = trunc i128 %lowered to i32
  store i32 %result, ptr %slot
  ret void
}

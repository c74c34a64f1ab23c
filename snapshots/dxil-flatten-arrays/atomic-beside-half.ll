; The half is not in the word of the atomic operation, but a wide load ties the two into one column.
; passes: dxil-resource-access, dxil-flatten-arrays
target triple = "dxil-pc-shadermodel6.5-compute"

@shared = internal addrspace(3) global [2 x i64] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  store i64 0, ptr addrspace(3) @shared
  store i16 7, ptr addrspace(3) @shared
  %word = getelementptr i8, ptr addrspace(3) @shared, i32 4
  %old = atomicrmw add ptr addrspace(3) %word, i32 327683 monotonic
  %element = getelementptr i64, ptr addrspace(3) @shared, i32 %id
  %both = load i64, ptr addrspace(3) %element
  %high = lshr i64 %both, 24
  %mixed = or i64 %high, %both
  %result = trunc i64 %mixed to i32
  store i32 %result, ptr %slot
  ret void
}

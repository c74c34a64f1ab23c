; Each field gets an array of its own, and one that is never read gets none.
; passes: dxil-resource-access, dxil-flatten-arrays, globaldce
target triple = "dxil-pc-shadermodel6.5-compute"

@shared = external addrspace(3) global [8 x { float, i32, i32 }]

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %weight = getelementptr { float, i32, i32 }, ptr addrspace(3) @shared, i32 %id, i32 0
  %count = getelementptr i8, ptr addrspace(3) %weight, i32 4
  %unread = getelementptr i8, ptr addrspace(3) %weight, i32 8
  store float 1.0, ptr addrspace(3) %weight
  store i32 %x, ptr addrspace(3) %count
  store i32 0, ptr addrspace(3) %unread
  %bits = load i32, ptr addrspace(3) %weight
  %old = atomicrmw add ptr addrspace(3) %count, i32 %bits monotonic
  store i32 %old, ptr %slot
  ret void
}

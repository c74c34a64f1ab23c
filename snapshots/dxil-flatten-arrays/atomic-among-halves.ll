; An atomic keeps its element whole, and narrower accesses that may share it change only their part.
; passes: dxil-resource-access, dxil-flatten-arrays, globaldce
target triple = "dxil-pc-shadermodel6.5-compute"

@shared = external addrspace(3) global { i32, [8 x i16] }

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %count = atomicrmw xchg ptr addrspace(3) @shared, i32 1 monotonic
  %mine = getelementptr i16, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @shared, i32 4), i32 %id
  store i16 7, ptr addrspace(3) %mine
  %half = load i16, ptr addrspace(3) %mine
  %result = zext i16 %half to i32
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  store i32 %result, ptr %slot
  ret void
}

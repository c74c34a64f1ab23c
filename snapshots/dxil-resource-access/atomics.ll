; Atomics on a resource, with the flag of a compare-exchange worked out.
; passes: dxil-resource-access, instsimplify, dce
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %old = atomicrmw sub ptr %slot, i32 3 monotonic
  %pair = cmpxchg ptr %slot, i32 %old, i32 0 monotonic monotonic
  %swapped = extractvalue { i32, i1 } %pair, 1
  %flag = zext i1 %swapped to i32
  store i32 %flag, ptr %slot
  ret void
}

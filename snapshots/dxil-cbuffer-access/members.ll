; Members become offsets in the cbuffer. Padding is no member.
target triple = "dxil-pc-shadermodel6.5-compute"

%layout = type <{ float, target("dx.Padding", 12), <4 x i32> }>
@cb = internal global target("dx.CBuffer", %layout) poison
@scale = external addrspace(2) global float
@sizes = external addrspace(2) global <4 x i32>

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %handle = call target("dx.CBuffer", %layout) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  store target("dx.CBuffer", %layout) %handle, ptr @cb
  %z = load i32, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @sizes, i32 8)
  store i32 %z, ptr %slot
  ret void
}

!hlsl.cbs = !{!0}
!0 = !{ptr @cb, ptr addrspace(2) @scale, ptr addrspace(2) @sizes}

; A field of a struct is where the struct's `dx.Layout` says: here in the second row, not at byte 4.
; passes: dxil-cbuffer-access, dxil-scalar-ops, dce
target triple = "dxil-pc-shadermodel6.5-compute"

%Inner = type <{ float, float }>
%Outer = type <{ target("dx.Layout", %Inner, 20, 0, 16) }>
@cb = internal global target("dx.CBuffer", target("dx.Layout", %Outer, 20, 0)) poison
@inner = external addrspace(2) global target("dx.Layout", %Inner, 20, 0, 16)

define float @f() {
  %handle = call target("dx.CBuffer", target("dx.Layout", %Outer, 20, 0)) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  store target("dx.CBuffer", target("dx.Layout", %Outer, 20, 0)) %handle, ptr @cb
  %field = getelementptr %Inner, ptr addrspace(2) @inner, i32 0, i32 1
  %a = load float, ptr addrspace(2) %field
  %b = load float, ptr addrspace(2) getelementptr (%Inner, ptr addrspace(2) @inner, i32 0, i32 1)
  %sum = fadd float %a, %b
  ret float %sum
}

!hlsl.cbs = !{!0}
!0 = !{ptr @cb, ptr addrspace(2) @inner}

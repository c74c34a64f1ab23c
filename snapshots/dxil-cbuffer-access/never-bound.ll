; A member of a cbuffer that has no binding is refused.
target triple = "dxil-pc-shadermodel6.5-compute"

@cb = internal global target("dx.CBuffer", <{ float }>) poison
@scale = external addrspace(2) global float

define float @f() {
  %scale = load float, ptr addrspace(2) @scale
  ret float %scale
}

!hlsl.cbs = !{!0}
!0 = !{ptr @cb, ptr addrspace(2) @scale}

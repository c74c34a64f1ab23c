; `dx.Layout` states the offsets itself.
target triple = "dxil-pc-shadermodel6.0-compute"

@Old.cb = external global target("dx.CBuffer", target("dx.Layout", { float, [2 x double] }, 40, 0, 16))
@scale = external addrspace(2) global float
@bounds = external addrspace(2) global [2 x double]

!hlsl.cbs = !{!0}
!0 = !{ptr @Old.cb, ptr addrspace(2) @scale, ptr addrspace(2) @bounds}

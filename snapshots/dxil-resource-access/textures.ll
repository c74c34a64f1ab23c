; Vector operands are spread over scalars, and the rest are `undef`.
; passes: dxil-resource-access, dce
target triple = "dxil-pc-shadermodel6.6-compute"

define float @f(<2 x float> %uv, <2 x i32> %xy) {
  %t = call target("dx.Texture", <4 x float>, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %s = call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %biased = call float @llvm.dx.resource.samplebias(target("dx.Texture", <4 x float>, 0, 0, 0, 2) %t, target("dx.Sampler", 0) %s, <2 x float> %uv, float 0.5, <2 x i32> <i32 1, i32 -1>)
  %loaded = call float @llvm.dx.resource.load.level(target("dx.Texture", <4 x float>, 0, 0, 0, 2) %t, <2 x i32> %xy, i32 2, <2 x i32> zeroinitializer)
  %sum = fadd float %biased, %loaded
  ret float %sum
}

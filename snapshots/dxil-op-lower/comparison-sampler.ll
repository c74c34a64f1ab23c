; A sampler that compares is a comparison sampler, though clang gives it the plain type.
target triple = "dxil-pc-shadermodel6.6-compute"

define float @f(<2 x float> %uv) {
  %shadow = call target("dx.Texture", float, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %s = call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %lit = call float @llvm.dx.resource.samplecmplevelzero(target("dx.Texture", float, 0, 0, 0, 2) %shadow, target("dx.Sampler", 0) %s, <2 x float> %uv, float 0.5, <2 x i32> zeroinitializer)
  ret float %lit
}

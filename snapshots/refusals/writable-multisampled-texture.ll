; Even to be only measured, a `RWTexture2DMS` needs shader model 6.7.
target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %samples = call target("dx.MSTexture", float, 1, 0, 0, 3) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %size = call <2 x i32> @llvm.dx.resource.getdimensions.xy(target("dx.MSTexture", float, 1, 0, 0, 3) %samples)
  %out = call target("dx.RawBuffer", <2 x i32>, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", <2 x i32>, 1, 0) %out, i32 0, i32 0, <2 x i32> %size)
  ret void
}

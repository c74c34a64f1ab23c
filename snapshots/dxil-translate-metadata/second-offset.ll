; The validator overlooks the second offset of a load, so a variable there alone sets no flag.
target triple = "dxil-pc-shadermodel6.7-compute"

%dx.types.Handle = type { ptr }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %y = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %texel = call %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32 66, %dx.types.Handle undef, i32 0, i32 0, i32 0, i32 undef, i32 0, i32 %y, i32 undef)
  ret void
}

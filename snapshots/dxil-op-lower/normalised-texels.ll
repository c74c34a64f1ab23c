; 2 and 3 in place of a texel's signedness make it snorm (13) and unorm (14).
target triple = "dxil-pc-shadermodel6.6-compute"

define i32 @f() {
  %snorm = call target("dx.TypedBuffer", float, 1, 0, 2) @llvm.dx.resource.handlefromheap(i32 0)
  %unorm = call target("dx.TypedBuffer", float, 1, 0, 3) @llvm.dx.resource.handlefromheap(i32 1)
  %a = call %dx.types.Dimensions @dx.op.getDimensions(i32 72, target("dx.TypedBuffer", float, 1, 0, 2) %snorm, i32 undef)
  %b = call %dx.types.Dimensions @dx.op.getDimensions(i32 72, target("dx.TypedBuffer", float, 1, 0, 3) %unorm, i32 undef)
  ret i32 0
}

%dx.types.Dimensions = type { i32, i32, i32, i32 }

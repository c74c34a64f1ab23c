; Each resource takes the first gap that fits, in order, and an unbounded array goes last.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @f() {
  %u1 = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %u0 = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 2, i32 0, i32 1, i32 0, ptr null)
  %u2.u3 = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 1, i32 0, i32 2, i32 0, ptr null)
  %u4.on = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 3, i32 0, i32 -1, i32 0, ptr null)
  %t0 = call target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 4, i32 0, i32 1, i32 0, ptr null)
  ret void
}

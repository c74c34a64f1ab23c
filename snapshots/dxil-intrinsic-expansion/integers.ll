; Rotations, leading zeros and overflow need no wider type.
; passes: dxil-intrinsic-expansion, instsimplify, dce
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %rotated = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 7)
  %zeros = call i32 @llvm.ctlz.i32(i32 %rotated, i1 false)
  %product = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %x, i32 %zeros)
  %overflows = extractvalue { i32, i1 } %product, 1
  %result = select i1 %overflows, i32 %rotated, i32 %zeros
  store i32 %result, ptr %slot
  ret void
}

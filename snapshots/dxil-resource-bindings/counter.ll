; A counter moves one way only.
; passes: dxil-intrinsic-expansion, dxil-resource-bindings
target triple = "dxil-pc-shadermodel6.5-compute"

@a = private constant [2 x i8] c"A\00"
@b = private constant [2 x i8] c"B\00"

define void @f() {
  %a = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @a)
  %up = call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", i32, 1, 0) %a, i8 1)
  %down = call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", i32, 1, 0) %a, i8 -1)
  ret void
}

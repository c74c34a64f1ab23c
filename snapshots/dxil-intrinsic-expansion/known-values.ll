; Each expansion folds to the value in its name.
; passes: dxil-intrinsic-expansion, instsimplify, dce
target triple = "dxil-pc-shadermodel6.5-library"

declare void @floats(float, float, float)
declare void @integers(i32, i32, i32, i32)

define void @f() {
  %twelve = call { float, i32 } @llvm.frexp.f32.i32(float -12.0)
  %minus.three.quarters = extractvalue { float, i32 } %twelve, 0
  %four = extractvalue { float, i32 } %twelve, 1
  %least = call { double, i32 } @llvm.frexp.f64.i32(double 0x1)
  %minus.1073 = extractvalue { double, i32 } %least, 1
  %nothing = call { float, i32 } @llvm.frexp.f32.i32(float 0.0)
  %zero = extractvalue { float, i32 } %nothing, 1
  %seven = call i32 @llvm.expect.with.probability.i32(i32 7, i32 1, double 0.5)
  call void @integers(i32 %four, i32 %minus.1073, i32 %zero, i32 %seven)

  %minus.three = call i32 @llvm.lround.i32.f32(float -2.5)
  %minus.two = call i32 @llvm.lrint.i32.f32(float -2.5)
  %all.ones = call i32 @llvm.ushl.sat.i32(i32 5, i32 30)
  %greatest = call i32 @llvm.sshl.sat.i32(i32 2, i32 30)
  call void @integers(i32 %minus.three, i32 %minus.two, i32 %all.ones, i32 %greatest)

  %reversed = call <2 x float> @llvm.vector.reverse.v2f32(<2 x float> <float 1.0, float 2.0>)
  %two = extractelement <2 x float> %reversed, i32 0
  %one = call float @llvm.vector.reduce.fminimum.v2f32(<2 x float> %reversed)
  call void @floats(float %minus.three.quarters, float %two, float %one)
  ret void
}

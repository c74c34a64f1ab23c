; Loads, shuffles and phis are taken apart, and a vector is rebuilt only to be returned.
target triple = "dxil-pc-shadermodel6.5-compute"

define <2 x float> @f(ptr %p, i1 %c) {
entry:
  %v = load <2 x float>, ptr %p
  br i1 %c, label %then, label %end
then:
  %swapped = shufflevector <2 x float> %v, <2 x float> poison, <2 x i32> <i32 1, i32 0>
  %doubled = fmul <2 x float> %swapped, splat (float 2.0)
  br label %end
end:
  %result = phi <2 x float> [ %v, %entry ], [ %doubled, %then ]
  ret <2 x float> %result
}

; Before shader model 6.7 an offset must be a constant, so the loop that counts it goes without being asked.
; passes: dxil-scalar-ops, loop-unroll, dce, simplifycfg
target triple = "dxil-pc-shadermodel6.5-compute"

define float @blur(<2 x i32> %at) {
entry:
  %texture = call target("dx.Texture", float, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  br label %loop
loop:
  %x = phi i32 [ -1, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.5, %entry ], [ %total, %loop ]
  %offset = insertelement <2 x i32> zeroinitializer, i32 %x, i32 0
  %texel = call float @llvm.dx.resource.load.level(target("dx.Texture", float, 0, 0, 0, 2) %texture, <2 x i32> %at, i32 0, <2 x i32> %offset)
  %squared = fmul float %texel, %texel
  %scaled = fmul float %squared, 0.25
  %damped = fmul float %sum, 0.75
  %total = fadd float %damped, %scaled
  %next = add i32 %x, 1
  %more = icmp slt i32 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret float %total
}

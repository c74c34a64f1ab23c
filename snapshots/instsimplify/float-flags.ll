; A float identity applies only under the flags that make it true.
target triple = "dxil-pc-shadermodel6.5-compute"

declare void @use(float)

define void @f(float %x) {
  %kept.sum = fadd float %x, 0.0
  %sum = fadd nsz float %x, 0.0
  %kept.product = fmul nsz float %x, 0.0
  %product = fmul nnan nsz float %x, 0.0
  %kept.quotient = fdiv float %x, 3.0
  %quotient = fdiv arcp float %x, 4.0
  call void @use(float %kept.sum)
  call void @use(float %sum)
  call void @use(float %kept.product)
  call void @use(float %product)
  call void @use(float %kept.quotient)
  call void @use(float %quotient)
  ret void
}

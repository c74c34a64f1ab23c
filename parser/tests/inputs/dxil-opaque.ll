; DXIL before its pointers have been given types.
target triple = "dxil-ms-dx"

@table = internal constant [2 x float] [float 1.0, float 2.5]

define void @main() {
  %local = alloca float
  %value = load float, ptr @table
  %root = call float @dx.op.unary.f32(i32 24, float %value)
  store float %root, ptr %local
  ret void
}

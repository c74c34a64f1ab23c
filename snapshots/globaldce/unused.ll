; What only unused functions use goes with them.
target triple = "dxil-pc-shadermodel6.5-compute"

@used = internal global i32 0
@unused = internal global i32 0

declare void @declared()

define internal void @helper() {
  store i32 1, ptr @unused
  call void @declared()
  ret void
}

define void @main() {
  store i32 1, ptr @used
  ret void
}

; Only the entry stays external, and it calls the global constructor.
target triple = "dxil-pc-shadermodel6.5-compute"

@seed = internal global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @init, ptr null }]

define linkonce_odr void @init() {
  store i32 7, ptr @seed
  ret void
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  ret void
}

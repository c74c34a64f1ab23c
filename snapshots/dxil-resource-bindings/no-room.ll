; After an unbounded array, its space is full.
target triple = "dxil-pc-shadermodel6.5-compute"

@a = private constant [2 x i8] c"A\00"
@b = private constant [2 x i8] c"B\00"

define void @f() {
  %a = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 -1, i32 0, ptr @a)
  %b = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 0, i32 0, i32 1, i32 0, ptr @b)
  ret void
}

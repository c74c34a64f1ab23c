; A private global of an entry point starts from its initialiser.
target triple = "dxil-pc-shadermodel6.5-compute"

@counts = internal global [2 x i32] [i32 5, i32 6]

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  store i32 %x, ptr @counts
  %first = load i32, ptr @counts
  %second = load i32, ptr getelementptr (i32, ptr @counts, i32 1)
  %sum = add i32 %first, %second
  store i32 %sum, ptr %slot
  ret void
}

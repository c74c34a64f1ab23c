; Neither a triple nor an option says what to compile for.

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %i = call i32 @llvm.dx.thread.id(i32 0)
  %sum = add i32 %i, 1
  ret void
}

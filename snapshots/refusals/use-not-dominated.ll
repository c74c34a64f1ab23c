; A value from one side of a branch is used after the join.
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %i = call i32 @llvm.dx.thread.id(i32 0)
  %first = icmp eq i32 %i, 0
  br i1 %first, label %then, label %join
then:
  %next = add i32 %i, 1
  br label %join
join:
  %twice = mul i32 %next, 2
  ret void
}

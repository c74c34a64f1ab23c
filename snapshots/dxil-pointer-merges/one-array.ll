; A pointer that walks an array becomes a counter.
; passes: dxil-pointer-merges, dce
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %array = alloca [4 x i32]
  %end = getelementptr i32, ptr %array, i32 4
  br label %loop
loop:
  %at = phi ptr [ %array, %entry ], [ %next, %loop ]
  store i32 %x, ptr %at
  %next = getelementptr i32, ptr %at, i32 1
  %is.done = icmp eq ptr %next, %end
  br i1 %is.done, label %done, label %loop
done:
  %last = load i32, ptr %at
  store i32 %last, ptr %slot
  ret void
}

; A switch that jumps into other code becomes comparisons.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %is.small = icmp ult i32 %id, 6
  br i1 %is.small, label %choose, label %done
choose:
  switch i32 %id, label %done [ i32 1, label %one i32 2, label %even i32 4, label %even ]
one:
  br label %done
even:
  br label %done
done:
  %result = phi i32 [ 0, %entry ], [ 1, %choose ], [ 2, %one ], [ 3, %even ]
  store i32 %result, ptr %slot
  ret void
}

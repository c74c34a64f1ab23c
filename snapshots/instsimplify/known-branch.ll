; A known branch lets the phi after it fold in the same sweep.
; passes: instsimplify, dce
target triple = "dxil-pc-shadermodel6.5-compute"

@table = internal constant [2 x i32] [i32 3, i32 4]

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %four = load i32, ptr getelementptr (i32, ptr @table, i32 1)
  %is.four = icmp eq i32 %four, 4
  br i1 %is.four, label %yes, label %no
yes:
  %scaled = mul i32 %x, %four
  br label %end
no:
  br label %end
end:
  %merged = phi i32 [ %scaled, %yes ], [ 0, %no ]
  %result = shl i32 %merged, 1
  store i32 %result, ptr %slot
  ret void
}

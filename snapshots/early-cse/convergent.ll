; An equal wave operation under a branch has other lanes, and stays.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %all = call i32 @llvm.dx.wave.reduce.usum(i32 %x)
  %is.odd = trunc i32 %id to i1
  br i1 %is.odd, label %then, label %end
then:
  %odd = call i32 @llvm.dx.wave.reduce.usum(i32 %x)
  %even = sub i32 %all, %odd
  store i32 %even, ptr %slot
  br label %end
end:
  ret void
}

; A barrier ends what is known of groupshared memory, and an overwritten store goes.
target triple = "dxil-pc-shadermodel6.5-compute"

@shared = addrspace(3) global [8 x i32] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %mine = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  store i32 0, ptr addrspace(3) %mine
  store i32 %x, ptr addrspace(3) %mine
  %forwarded = load i32, ptr addrspace(3) %mine
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  %reloaded = load i32, ptr addrspace(3) %mine
  %sum = add i32 %forwarded, %reloaded
  %same = add i32 %reloaded, %forwarded
  %result = mul i32 %sum, %same
  store i32 %result, ptr %slot
  ret void
}

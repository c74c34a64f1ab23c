; clang marks a `static const` invariant once it is set, and traps where a function lacks a `return`. Both calls are dropped.
target triple = "dxil-pc-shadermodel6.5-compute"

@scale = internal global i32 0

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  store i32 %id, ptr @scale
  %0 = call ptr @llvm.invariant.start.p0(i64 4, ptr @scale)
  %returns = icmp ult i32 %id, 8
  br i1 %returns, label %done, label %fell.off
fell.off:
  call void @llvm.trap()
  unreachable
done:
  %scale = load i32, ptr @scale
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  store i32 %scale, ptr %slot
  ret void
}

declare ptr @llvm.invariant.start.p0(i64 immarg, ptr captures(none))
declare void @llvm.trap()

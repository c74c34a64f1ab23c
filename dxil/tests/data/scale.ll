; Out[i] = 2 * In[i] + 1, through a local variable and a call, as a front end would write it.
target triple = "dxil-pc-shadermodel6.0-compute"

@in.name = private constant [3 x i8] c"In\00"
@out.name = private constant [4 x i8] c"Out\00"

define internal float @scale(float %x) {
  %local = alloca float
  store float %x, ptr %local
  %value = load float, ptr %local
  %twice = fmul float %value, 2.0
  %sum = fadd float %twice, 1.0
  ret float %sum
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %in = call target("dx.RawBuffer", float, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @in.name)
  %out = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @out.name)
  %i = call i32 @llvm.dx.thread.id(i32 0)
  %from = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", float, 0, 0) %in, i32 %i)
  %x = load float, ptr %from
  %y = call float @scale(float %x)
  %to = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", float, 1, 0) %out, i32 %i)
  store float %y, ptr %to
  ret void
}

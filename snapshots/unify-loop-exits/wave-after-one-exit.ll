; Lanes that finish the loop must meet before `%lanes`, though another exit skips it.
target triple = "dxil-pc-shadermodel6.0-compute"

declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0), i32)
declare token @llvm.experimental.convergence.entry()
declare i32 @llvm.dx.flattened.thread.id.in.group()
declare i32 @llvm.dx.wave.reduce.usum(i32)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
entry:
  %all = call token @llvm.experimental.convergence.entry()
  %id = call i32 @llvm.dx.flattened.thread.id.in.group()
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %place = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %id
  br i1 %more, label %body, label %finished
body:
  %next = add i32 %i, 1
  %found = icmp eq i32 %i, 2
  br i1 %found, label %end, label %loop
finished:
  %lanes = call i32 @llvm.dx.wave.reduce.usum(i32 1) [ "convergencectrl"(token %all) ]
  br label %end
end:
  %result = phi i32 [ %next, %body ], [ %lanes, %finished ]
  store i32 %result, ptr %place
  ret void
}

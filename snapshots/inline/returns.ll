; Several returns join in a phi, variables move to the entry, and one that only holds a parameter goes.
target triple = "dxil-pc-shadermodel6.5-compute"

define internal i32 @halve(i32 %n) {
entry:
  %n.addr = alloca i32
  %result = alloca i32
  store i32 %n, ptr %n.addr
  %is.small = icmp ult i32 %n, 2
  br i1 %is.small, label %small, label %large
small:
  ret i32 0
large:
  %again = load i32, ptr %n.addr
  %half = lshr i32 %again, 1
  store i32 %half, ptr %result
  %returned = load i32, ptr %result
  ret i32 %returned
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %once = call i32 @halve(i32 %x)
  %twice = call i32 @halve(i32 %once)
  store i32 %twice, ptr %slot
  ret void
}

; An unknown lane is picked by selects, and a cast between shapes moves bits.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %x = load i32, ptr %slot
  %halves = bitcast i32 %x to <2 x i16>
  %lane = and i32 %id, 1
  %changed = insertelement <2 x i16> %halves, i16 7, i32 %lane
  %result = bitcast <2 x i16> %changed to i32
  store i32 %result, ptr %slot
  ret void
}

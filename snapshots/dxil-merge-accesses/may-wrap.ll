; Byte addresses stay apart when one could lie before the buffer and the other inside.
; passes: dxil-resource-access, dce, dxil-merge-accesses
target triple = "dxil-pc-shadermodel6.5-compute"

define i32 @f(i32 %i) {
  %buffer = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %here = shl i32 %i, 2
  %before = add i32 %here, -4
  %at.here = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i8, 1, 0) %buffer, i32 %here)
  %at.before = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i8, 1, 0) %buffer, i32 %before)
  %a = load i32, ptr %at.here
  %b = load i32, ptr %at.before
  %sum = add i32 %a, %b
  ret i32 %sum
}

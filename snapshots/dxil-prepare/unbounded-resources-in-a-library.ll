; The array that stands for unbounded resources has no length, so no index is past it.
; passes: dxil-scalar-ops, dxil-resource-bindings, dxil-op-lower, dxil-prepare
target triple = "dxil-pc-shadermodel6.3-library"

@name = private constant [4 x i8] c"Out\00"

define void @main() "hlsl.shader"="raygeneration" {
  %out = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 -1, i32 3, ptr @name)
  %first = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %out, i32 0)
  store i32 7, ptr %first
  ret void
}

; Extracts are forwarded, a vector is rebuilt only for its user, and a double is two words.
target triple = "dxil-pc-shadermodel6.5-compute"

declare void @use(half, <2 x half>, double, i1)

define void @f() {
  %halves = call target("dx.TypedBuffer", <2 x half>, 0, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %doubles = call target("dx.TypedBuffer", double, 0, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %first = call <2 x half> @llvm.dx.typedBufferLoad(target("dx.TypedBuffer", <2 x half>, 0, 0, 0) %halves, i32 0)
  %y = extractelement <2 x half> %first, i32 1
  %second = call <2 x half> @llvm.dx.typedBufferLoad(target("dx.TypedBuffer", <2 x half>, 0, 0, 0) %halves, i32 1)
  %checked = call { double, i1 } @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", double, 0, 0, 0) %doubles, i32 0)
  %wide = extractvalue { double, i1 } %checked, 0
  %is.mapped = extractvalue { double, i1 } %checked, 1
  call void @use(half %y, <2 x half> %second, double %wide, i1 %is.mapped)
  ret void
}

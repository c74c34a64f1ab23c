; `Load(index, status)` of a struct is one call in clang's output.
target triple = "dxil-pc-shadermodel6.5-compute"

%Item = type { i32, float }

define i1 @first(ptr %out) {
  %buffer = call target("dx.RawBuffer", %Item, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %both = call { %Item, i1 } @llvm.dx.resource.load.rawbuffer(target("dx.RawBuffer", %Item, 0, 0) %buffer, i32 3, i32 0)
  %item = extractvalue { %Item, i1 } %both, 0
  store %Item %item, ptr %out
  %is.mapped = extractvalue { %Item, i1 } %both, 1
  ret i1 %is.mapped
}

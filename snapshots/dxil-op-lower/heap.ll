; An index that depends on a non-uniform one is non-uniform too.
target triple = "dxil-pc-shadermodel6.6-compute"

define i32 @f(i32 %i) {
  %varying = call i32 @llvm.dx.resource.nonuniformindex(i32 %i)
  %next = add i32 %varying, 1
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromheap(i32 %next)
  %count = call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", i32, 1, 0) %buffer, i8 1)
  ret i32 %count
}

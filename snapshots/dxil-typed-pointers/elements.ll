; Variables and elements have their own type, and a parameter the one that it is used as.
; target: lib_6_5
; passes: dxil-translate-metadata, dxil-typed-pointers
@shared = addrspace(3) global [4 x float] undef

define void @f(ptr %out, i32 %i) {
  %at = getelementptr [4 x float], ptr addrspace(3) @shared, i32 0, i32 %i
  %value = load float, ptr addrspace(3) %at
  store float %value, ptr %out
  ret void
}

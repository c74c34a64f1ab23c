; An atomic operation of more than 64 bits is refused, also where a narrow store shares its element.
@wide = external addrspace(3) global i128

define i128 @f(i128 %x) {
  store i8 0, ptr addrspace(3) @wide
  %old = atomicrmw or ptr addrspace(3) @wide, i128 %x seq_cst
  ret i128 %old
}

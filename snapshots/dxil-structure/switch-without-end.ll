; One case goes on to two places outside the switch. dxil-spirv loses the store in `%odd` if the switch stays.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @ways(i1 %c, i1 %d, i32 %way, ptr %p) {
entry:
  br i1 %c, label %choose, label %other
choose:
  switch i32 %way, label %first [ i32 1, label %second
                                  i32 2, label %third ]
first:
  store i32 1, ptr %p
  br label %end
second:
  store i32 2, ptr %p
  br label %end
third:
  br i1 %d, label %odd, label %other
odd:
  store i32 3, ptr %p
  br label %end
other:
  store i32 4, ptr %p
  br label %end
end:
  ret void
}

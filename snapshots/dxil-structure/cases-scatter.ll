; The cases of the switch end at different places outside it, so it becomes a comparison.
define void @f(i1 %a, i1 %b, i32 %x, ptr %out) {
entry:
  br i1 %a, label %outer, label %end
outer:
  br i1 %b, label %choose, label %near
choose:
  switch i32 %x, label %other [ i32 0, label %zero ]
zero:
  br label %near
other:
  br label %end
near:
  store i32 1, ptr %out
  br label %end
end:
  ret void
}

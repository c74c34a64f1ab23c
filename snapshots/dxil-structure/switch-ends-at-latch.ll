; The cases meet only once the latches are merged. One of them leaves the loop, so the switch becomes a comparison.
define void @f(i1 %c, ptr %out) {
entry:
  br label %loop
loop:
  %i = load i32, ptr %out
  br label %body
body:
  switch i32 %i, label %check [ i32 0, label %zero ]
check:
  br i1 %c, label %end, label %loop
zero:
  store i32 1, ptr %out
  br label %loop
end:
  ret void
}

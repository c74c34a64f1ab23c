; The first switch has a case that leaves the loop, and becomes comparisons. The second stays.
define void @f(i32 %x, ptr %out) {
entry:
  br label %loop
loop:
  %i = load i32, ptr %out
  br label %body
body:
  switch i32 %i, label %again [ i32 0, label %check ]
check:
  %is.done = icmp eq i32 %x, 0
  br i1 %is.done, label %after, label %again
again:
  store i32 %x, ptr %out
  br label %loop
after:
  switch i32 %x, label %end [ i32 0, label %zero ]
zero:
  store i32 1, ptr %out
  br label %end
end:
  ret void
}

; A switch whose cases run into each other becomes comparisons.
define void @f(i32 %x, ptr %out) {
entry:
  switch i32 %x, label %end [ i32 0, label %first  i32 1, label %second ]
first:
  store i32 1, ptr %out
  br label %second
second:
  store i32 2, ptr %out
  br label %end
end:
  ret void
}

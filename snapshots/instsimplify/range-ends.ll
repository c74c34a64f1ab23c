; No value lies beyond the ends of its type. Mesa never finishes compiling a loop that tests for one.
define void @f(i32 %x, i64 %wide, ptr %out) {
  %above = icmp sgt i32 %x, 2147483647
  store i1 %above, ptr %out
  %from = icmp sge i64 %wide, -9223372036854775808
  store i1 %from, ptr %out
  %within = icmp ule i32 %x, -1
  store i1 %within, ptr %out
  %last = icmp sge i32 %x, 2147483647
  store i1 %last, ptr %out
  %half = icmp sgt i64 %wide, 2147483647
  store i1 %half, ptr %out
  ret void
}

; A signed division moves unless its divisor is -1, which can overflow.
define i32 @sum(i32 %x, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %moves = sdiv i32 %x, 255
  %stays = sdiv i32 %x, -1
  %step = add i32 %moves, %stays
  %next = add i32 %i, %step
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

; Neither switch has an end of its own. The one whose cases all leave to one place stays, whatever its size.
target triple = "dxil-pc-shadermodel6.5-compute"

define void @two_places(i1 %c, i1 %d, i32 %way, ptr %p) {
entry:
  br i1 %c, label %choose, label %other
choose:
  switch i32 %way, label %first [ i32 1, label %second
                                  i32 2, label %third
                                  i32 3, label %fourth
                                  i32 4, label %last ]
first:
  br label %end
second:
  br label %end
third:
  br label %end
fourth:
  br label %end
last:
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

define void @one_place(i1 %c, i1 %d, i32 %way, ptr %p) {
entry:
  br i1 %c, label %choose, label %other
choose:
  switch i32 %way, label %first [ i32 1, label %second
                                  i32 2, label %third
                                  i32 3, label %fourth
                                  i32 4, label %last ]
first:
  br label %end
second:
  br label %end
third:
  br label %end
fourth:
  br label %end
last:
  br i1 %d, label %odd, label %end
odd:
  store i32 3, ptr %p
  br label %end
other:
  store i32 4, ptr %p
  br label %end
end:
  ret void
}

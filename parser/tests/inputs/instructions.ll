; Every shape of instruction, with uses before definitions.
define i32 @all(ptr byval({ i32, [2 x float] }) %p, <2 x float> %v, i32 %"a b") {
  %four = alloca i32, i32 4
  br label %second

"1st":
  %negated = fneg nnan <2 x float> %v
  %less = fcmp fast olt <2 x float> %negated, <float 1.000000e+00, float 0x3FB99999A0000000>
  %chosen = select <2 x i1> %less, <2 x float> %v, <2 x float> zeroinitializer
  %wide = shufflevector <2 x float> %chosen, <2 x float> poison, <3 x i32> <i32 0, i32 poison, i32 1>
  %lane = extractelement <3 x float> %wide, i64 2
  %again = insertelement <2 x float> undef, float %lane, i32 %later
  %whole = load volatile { i32, [2 x float] }, ptr %p
  %changed = insertvalue { i32, [2 x float] } %whole, float %lane, 1, 0
  %member = extractvalue { i32, [2 x float] } %changed, 1, 1
  %bits = bitcast float %member to i32
  %long = zext nneg i32 %bits to i64
  %pair = cmpxchg weak ptr %four, i32 0, i32 %bits syncscope("device") acq_rel monotonic, align 4
  %old = atomicrmw umax ptr %four, i32 %bits syncscope("workgroup") monotonic, align 4
  %seen = load atomic i32, ptr %four acquire, align 4
  %result = call i32 @callee(i32 %old)
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 4) ]
  store b16 7, ptr %p
  ret i32 %result

second:
  %later = freeze i32 %"a b"
  %add = or disjoint i32 %later, -8
  switch i32 %add, label %add.to [
    i32 0, label %"1st"
    i32 1, label %add.to
  ]

add.to:
  unreachable

  uselistorder i32 %later, { 1, 0 }
}

declare void @before.callee()
declare zeroext i32 @callee(i32 signext)

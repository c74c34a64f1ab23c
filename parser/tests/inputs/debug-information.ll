; Debug records, debug intrinsics and their metadata leave no trace.
@count = global i32 0, align 4, !dbg !9

define i32 @main(i32 %x) !dbg !4 {
    #dbg_value(i32 %x, !5, !DIExpression(DW_OP_LLVM_fragment, 0, 32), !6)
  tail call void @llvm.dbg.value(metadata i32 %x, i64 0, metadata !5, metadata !DIExpression()) #0, !dbg !6
  %y = add i32 %x, 1, !dbg !6, !DIAssignID !11
  br label %spin, !dbg !DILocation(line: 2, scope: !4)

spin:
  br label %spin, !dbg !6, !llvm.loop !7
}

declare !dbg !4 void @external()
declare void @llvm.dbg.value(metadata, i64, metadata, metadata) nounwind readnone

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}
!dx.source.mainFileName = !{!10}

!0 = distinct !DICompileUnit(language: DW_LANG_HLSL, file: !1, producer: "a ) in a string")
!1 = !DIFile(filename: "a.hlsl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 1, !"dx.nativelowprec", i32 1}
!4 = distinct !DISubprogram(name: "main", flags: DIFlagPrototyped | DIFlagArtificial, retainedNodes: !{})
!5 = !DILocalVariable(name: "x", scope: !4)
!6 = !DILocation(line: 1, column: 2, scope: !4)
!7 = distinct !{!7, !6, !6, !8}
!8 = !{!"llvm.loop.unroll.disable"}
!9 = !DIGlobalVariableExpression(var: !5, expr: !DIExpression())
!10 = !{!"a.hlsl"}
!11 = distinct !DIAssignID()

//! The pass on its own, and in a whole compile.

use dxil::passes::{OptLevel, Pipeline};
use dxil::snapshot::Case;
use dxil::{Compiler, Error, Options};
use dxil_example_pass::FUSE;

#[test]
fn sums() -> Result<(), Error> {
    let case = Case::new(include_str!("sums.ll"), FUSE)?;
    insta::assert_snapshot!(case.snapshot()?);
    Ok(())
}

#[test]
fn the_fused_operation_reaches_the_container() -> Result<(), Error> {
    let mut pipeline = Pipeline::new(OptLevel::Full);
    pipeline.insert_after("early-cse", FUSE)?;
    for (pipeline, is_fused) in [(Some(pipeline), true), (None, false)] {
        let mut compiler = Compiler::new(Options { pipeline, ..Options::default() });
        let shader = compiler.compile(include_str!("sums.ll"))?;
        assert_eq!(dxil::disassemble(shader.as_ref())?.contains("FMad"), is_fused);
    }
    Ok(())
}

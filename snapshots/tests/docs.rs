//! The pages that list what the code has. `UPDATE_EXPECT=1` rewrites the generated one.

use std::fmt::Write;

use dxil::ir::{Effects, Intrinsic};
use dxil::passes::PASSES;

#[test]
fn every_pass_has_its_line() {
    let page = include_str!("../../docs/passes.md");
    let missing = PASSES.iter().map(|pass| pass.name).filter(|name| !page.contains(&format!("\n| `{name}`")));
    assert_eq!(missing.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_table_of_intrinsics_is_current() {
    let mut page = String::from(
        "# Intrinsics\n\nGenerated from `ir/src/ops/intrinsic_table.rs`. A name may have any type suffix, and needs no \
         declaration.\nAny DXIL operation can also be called directly, as `dx.op.*`.\n\n\
         | Intrinsic | Effects | DXIL operation, where one does it all |\n|---|---|---|\n",
    );
    for info in Intrinsic::ALL.iter().map(|intrinsic| intrinsic.info()) {
        let effects: Vec<_> =
            Effects::iter_names(&info.effects).map(|(name, _)| name.to_lowercase()).collect();
        let direct = info.direct.map_or("", |(op, _)| op.info().name);
        writeln!(page, "| `llvm.{}` | {} | {direct} |", info.name, effects.join(", ")).unwrap();
    }
    expect_test::expect_file![concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/intrinsics.md")].assert_eq(&page);
}

//! `fuse`: turns `a * b + c` into one `FMad`, where the flags of both instructions allow it.
//!
//! ```llvm
//! %product = fmul contract float %a, %b
//! %sum = fadd contract float %product, %c      %sum = call float @dx.op.tertiary.f32(i32 46, …%a, …%b, …%c)
//! ```

use dxil::ir::{BinOp, Cursor, DxOp, Flags, Inst, Module, Op, Result, Value};
use dxil::passes::rewrite::visit_insts;
use dxil::passes::{Context, Pass};

/// The pass, to put in a pipeline or a snapshot case.
pub const FUSE: Pass = Pass { name: "fuse", summary: "Fuses a multiplication into an addition", run };

fn run(module: &mut Module, _: &Context) -> Result<()> {
    module.edit_bodies(|cursor| {
        visit_insts(cursor, |cursor, sum| {
            if let Some(operands) = fusable(cursor, sum) {
                let ty = cursor.body[sum].ty;
                let fused = cursor.before(sum).dx(DxOp::FMad, ty, &operands);
                cursor.body.replace(sum, fused);
            }
            Ok(())
        })
    })
}

/// The `a`, `b` and `c` of `sum`, if it is `a * b + c` or `c + a * b`.
fn fusable(cursor: &Cursor<'_>, sum: Inst) -> Option<[Value; 3]> {
    let may_fuse = |&inst: &Inst, op| {
        let data = &cursor.body[inst];
        data.op == Op::Binary(op) && data.ty.is_float() && data.flags.contains(Flags::CONTRACT)
    };
    let arg = |inst, index| cursor.body.arg(inst, index);
    (0..2).filter(|_| may_fuse(&sum, BinOp::FAdd)).find_map(|side| {
        let product = arg(sum, side).as_inst().filter(|product| may_fuse(product, BinOp::FMul))?;
        Some([arg(product, 0), arg(product, 1), arg(sum, 1 - side)])
    })
}

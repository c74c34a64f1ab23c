//! `dxil-forward-handles`: makes each handle where it is used.
//!
//! DXIL has no phi, select or variable of handles. A handle is a resource and an index, so one integer that
//! holds both flows in its place. Where it can name several resources, the access alone branches on it.
//! An index that was chosen at run time is marked non-uniform, since the choice may be.
//!
//! ```llvm
//! %h = select i1 %c, %handle %in.0, %handle %in.3      %h = select i1 %c, i32 0, i32 3
//!                                                      %made = call … @llvm.dx.resource.handlefrombinding(…, i32 %h, …)
//! call … @dx.op.bufferLoad.f32(…, %handle %h, …)       call … @dx.op.bufferLoad.f32(…, %handle %made, …)
//! ```

use dxil_ir::{BinOp, Cursor, Diagnostic, Inst, Kinds, Module, Op, Result, Type, Value, bail};
use hashbrown::HashMap;

use super::handle_calls::{Binding, Handle, makes_handle};
use crate::Context;
use crate::analysis::{Address, Webs};
use crate::rewrite::{
    add_twin, branch_around, fill_twin, find_insts, is_merge, merged_values, move_edges, sweep,
};

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    module.edit_bodies(forward)
}

pub(crate) fn forward(cursor: &mut Cursor<'_>) -> Result<()> {
    if !cursor.body.may_have(Kinds::MERGE | Kinds::ACCESS) {
        return Ok(());
    }
    let is_carrier = |&inst: &Inst| match cursor.body[inst].op {
        Op::Store(_) => cursor.module.types.is_resource(cursor.ty(cursor.body.arg(inst, 0))),
        Op::Phi | Op::Select | Op::Freeze | Op::Load(_) => {
            cursor.module.types.is_resource(cursor.body[inst].ty)
        }
        _ => false,
    };
    let carriers: Vec<Inst> = cursor.body.layout.insts().filter(is_carrier).collect();
    if carriers.is_empty() {
        return Ok(());
    }
    let mut flow = Flow::new(cursor, &carriers)?;
    flow.carry_numbers(cursor, &carriers);
    flow.remake_handles(cursor)?;
    carriers.into_iter().for_each(|carrier| cursor.body.layout.remove_inst(carrier));
    sweep(cursor);
    Ok(())
}

/// The resources that a group of carriers can hold. A handle's number is `index * span + position`.
#[derive(Default)]
struct Candidates {
    bindings: Vec<Binding>,
    positions: HashMap<Binding, u32>,
    /// The one index that every handle of a resource has, if there is one and it is constant.
    fixed_indices: Vec<Option<Value>>,
}

impl Candidates {
    fn span(&self) -> u32 {
        self.bindings.len().next_power_of_two() as u32
    }

    fn handle(&self, cursor: &mut Cursor<'_>, position: usize, number: Value) -> Value {
        let index = self.fixed_indices[position]
            .unwrap_or_else(|| cursor.binary_imm(BinOp::UDiv, number, self.span()));
        Handle { binding: self.bindings[position], index, is_non_uniform: true }.emit(cursor)
    }
}

struct Flow {
    webs: Webs,
    candidates: HashMap<Value, Candidates>,
    sources: HashMap<Value, Handle>,
    /// The integer that flows in place of each carrier.
    numbers: HashMap<Value, Value>,
}

/// The handles that `carrier` passes on.
fn inputs(cursor: &Cursor<'_>, carrier: Inst) -> dxil_ir::Values {
    match cursor.body[carrier].op {
        Op::Load(_) => dxil_ir::Values::new(),
        Op::Store(_) | Op::Freeze => cursor.body.operands(carrier).take(1).collect(),
        _ => merged_values(cursor.body, carrier),
    }
}

impl Flow {
    fn new(cursor: &Cursor<'_>, carriers: &[Inst]) -> Result<Self> {
        let (mut webs, mut sources, mut in_memory) = (Webs::default(), HashMap::new(), HashMap::new());
        for &carrier in carriers {
            if let Some((pointer, ty)) = crate::analysis::accessed(cursor, carrier) {
                let first = *in_memory.entry((Address::root_of(cursor, pointer), ty)).or_insert(carrier);
                webs.join(carrier.into(), first.into());
            }
            for input in inputs(cursor, carrier) {
                match cursor.def(input) {
                    Some((call, op)) if makes_handle(op) => {
                        sources.insert(input, Handle::read(cursor, call)?);
                    }
                    Some((_, Op::Phi | Op::Select | Op::Freeze | Op::Load(_))) => {
                        webs.join(carrier.into(), input)
                    }
                    _ if input.as_const().is_some() => {}
                    _ => bail!(
                        cursor.body[carrier].pos,
                        "this handle does not come from a binding in this function"
                    ),
                }
            }
        }
        let mut candidates = HashMap::<Value, Candidates>::new();
        for &carrier in carriers {
            let web = candidates.entry(webs.find(carrier.into())).or_default();
            for handle in inputs(cursor, carrier).iter().filter_map(|input| sources.get(input)) {
                let position =
                    *web.positions.entry(handle.binding).or_insert(web.bindings.len() as u32) as usize;
                if position == web.bindings.len() {
                    web.bindings.push(handle.binding);
                    web.fixed_indices.push(handle.index.as_const().map(Value::from));
                }
                web.fixed_indices[position].take_if(|index| *index != handle.index);
            }
        }
        Ok(Self { webs, candidates, sources, numbers: HashMap::new() })
    }

    fn carry_numbers(&mut self, cursor: &mut Cursor<'_>, carriers: &[Inst]) {
        for &carrier in
            carriers.iter().filter(|&&carrier| cursor.body[carrier].ty != Type::VOID).collect::<Vec<_>>()
        {
            let twin = add_twin(cursor, carrier, Type::I32);
            self.numbers.insert(carrier.into(), twin.into());
        }
        for &carrier in carriers {
            let web = &self.candidates[&self.webs.find(carrier.into())];
            let number = |cursor: &mut Cursor<'_>, input: Value| match self.sources.get(&input) {
                Some(handle) => {
                    let scaled = cursor.binary_imm(BinOp::Mul, handle.index, web.span());
                    cursor.binary_imm(BinOp::Or, scaled, web.positions[&handle.binding])
                }
                None => self.numbers.get(&input).copied().unwrap_or_else(|| cursor.undef(Type::I32)),
            };
            let twin = self.numbers.get(&Value::from(carrier)).and_then(|twin| twin.as_inst());
            match (cursor.body[carrier].op, twin) {
                (op, Some(twin)) if is_merge(op) => fill_twin(cursor, twin, number),
                (Op::Load(_), _) => {}
                (_, Some(twin)) => {
                    let input = cursor.body.arg(twin, 0);
                    cursor.body.args_mut(twin)[0] = number(cursor.before(twin), input);
                }
                (_, None) => {
                    let (input, pointer) = (cursor.body.arg(carrier, 0), cursor.body.arg(carrier, 1));
                    let number = number(cursor.before(carrier), input);
                    cursor.store(number, pointer);
                }
            }
        }
    }

    fn remake_handles(&mut self, cursor: &mut Cursor<'_>) -> Result<()> {
        let is_user =
            |op| matches!(op, Op::Dx(_) | Op::Intrinsic(_) | Op::Call(_) | Op::Ret | Op::InsertValue);
        let mut users = find_insts(cursor.body, |data| is_user(data.op));
        let mut moves = Vec::new();
        while let Some(user) = users.pop() {
            let mut operands = cursor.body.args(user).into_iter().enumerate();
            let Some((index, carrier)) = operands.find(|(_, arg)| self.numbers.contains_key(arg)) else {
                continue;
            };
            let (web, number) = (&self.candidates[&self.webs.find(carrier)], self.numbers[&carrier]);
            match web.bindings.len() {
                1 => {
                    cursor.body.args_mut(user)[index] = web.handle(cursor.before(user), 0, number);
                    users.push(user);
                }
                0 => {
                    let error =
                        Diagnostic::new(cursor.body[user].pos, "this handle is never bound to a resource");
                    return Err(
                        error.with_help("use a global resource; none can be passed to an exported function")
                    );
                }
                _ if cursor.body[user].op == Op::Ret => {
                    bail!(cursor.body[user].pos, "a handle cannot be returned")
                }
                count => {
                    let position = cursor.before(user).binary_imm(BinOp::URem, number, web.span());
                    let handle = |cursor: &mut Cursor<'_>, case| web.handle(cursor, case, number);
                    users.extend(branch_around(cursor, (user, index), position, count, &mut moves, handle));
                }
            }
        }
        move_edges(cursor.body, moves);
        Ok(())
    }
}

//! `dxil-pointer-merges`: removes phis, selects and comparisons of pointers.
//!
//! Afterwards every address has one root. DXIL has no pointer arithmetic, and the validator must see which
//! variable each access touches. The offset is merged instead, with the handle and index for a resource. Where
//! the roots differ, a selector is merged too, and each access branches on it.
//!
//! ```llvm
//! %a = getelementptr i32, ptr %array, i32 %i           %p = select i1 %c, i32 %i, i32 %j
//! %b = getelementptr i32, ptr %array, i32 %j           %q = getelementptr [4 x i8], ptr %array, i32 %p
//! %p = select i1 %c, ptr %a, ptr %b
//! ```

use dxil_ir::{
    BinOp, Cursor, Diagnostic, Inst, IntPredicate, Kinds, Module, Op, Result, Type, Value, Values, bail,
};
use hashbrown::HashMap;

use crate::Context;
use crate::analysis::{
    Address, Offset, Webs, gcd, has_spread_array, resource_at, resource_pointer, variable_type,
};
use crate::rewrite::{
    add_twin, branch_around, fill_twin, find_insts, is_merge, merged_values, move_edges, sweep, visit_insts,
};

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    module.edit_bodies(remove_merges)
}

pub(crate) fn remove_merges(cursor: &mut Cursor<'_>) -> Result<()> {
    if !cursor.body.may_have(Kinds::MERGE | Kinds::COMPARISON) {
        return Ok(());
    }
    let is_pointer = |cursor: &Cursor<'_>, ty| cursor.module.types.is_pointer(ty);
    let compares_pointers =
        |cursor: &Cursor<'_>, inst| is_pointer(cursor, cursor.ty(cursor.body.arg(inst, 0)));
    let has_work = |inst| match cursor.body[inst].op {
        Op::ICmp(_) => compares_pointers(cursor, inst),
        op => is_merge(op) && is_pointer(cursor, cursor.body[inst].ty),
    };
    if !cursor.body.layout.insts().any(has_work) {
        return Ok(());
    }
    let find = |cursor: &Cursor<'_>| {
        find_insts(cursor.body, |data| is_merge(data.op) && is_pointer(cursor, data.ty))
    };
    if !find(cursor).is_empty() {
        // Unused phis can join variables that never meet.
        sweep(cursor);
        let merges = find(cursor);
        let mut plan = Plan::new(cursor, &merges)?;
        plan.add_twins(cursor, &merges);
        plan.rebuild(cursor, &merges)?;
    }
    visit_insts(cursor, |cursor, inst| match cursor.body[inst].op {
        Op::ICmp(predicate) if compares_pointers(cursor, inst) => {
            compare(cursor.before(inst), inst, predicate)
        }
        _ => Ok(()),
    })
}

/// What a merged pointer can be derived from.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Origin {
    Variable(Value),
    /// A `getpointer` or `getbasepointer`: its operation, result type and operand types.
    Resource(Op, Type, Vec<Type>),
}

/// Merges that flow into each other. Each gets the same twins: offset, selector, then resource operands.
#[derive(Default)]
struct Web {
    /// Each origin, and the position of its first operand among the twins.
    origins: Vec<(Origin, usize)>,
    numbers: HashMap<Origin, u32>,
    operands: Vec<Type>,
    /// The bytes in one step of the merged offset.
    unit: u32,
}

struct Plan {
    names: Webs,
    webs: HashMap<Value, Web>,
    twins: HashMap<Value, Values>,
}

const OFFSET: usize = 0;
const SELECTOR: usize = 1;
const FIRST_OPERAND: usize = 2;

impl Plan {
    fn new(cursor: &Cursor<'_>, merges: &[Inst]) -> Result<Self> {
        let mut plan = Self { names: Webs::default(), webs: HashMap::new(), twins: HashMap::new() };
        let inputs =
            |merge| merged_values(cursor.body, merge).into_iter().map(|value| Address::of(cursor, value));
        let is_merged = |root| cursor.def(root).is_some_and(|(_, op)| is_merge(op));
        for &merge in merges {
            inputs(merge)
                .filter(|input| is_merged(input.root))
                .for_each(|input| plan.names.join(merge.into(), input.root));
        }
        for &merge in merges {
            let web = plan.webs.entry(plan.names.find(merge.into())).or_default();
            for Address { root, offset } in inputs(merge) {
                web.unit = gcd(web.unit, offset.common_step());
                if is_merged(root) || cursor.is_undefined(root) {
                    continue;
                }
                let Some(origin) = origin(cursor, root) else {
                    bail!(
                        cursor.body[merge].pos,
                        "one of these pointers is not into a variable or a resource"
                    );
                };
                if resource_at(cursor, root)
                    .is_some_and(|resource| has_spread_array(&cursor.module.types, resource.element))
                {
                    let error = Diagnostic::new(
                        cursor.body[merge].pos,
                        "pointers into a `dx.Layout` with an array cannot be merged",
                    );
                    return Err(
                        error.with_help("lay the cbuffer out with `dx.Padding`, as clang 22 and later do")
                    );
                }
                if web.numbers.try_insert(origin.clone(), web.origins.len() as u32).is_ok() {
                    let first = FIRST_OPERAND + web.operands.len();
                    if let Origin::Resource(_, _, operands) = &origin {
                        web.operands.extend(operands);
                    }
                    web.origins.push((origin, first));
                }
            }
        }
        Ok(plan)
    }

    fn add_twins(&mut self, cursor: &mut Cursor<'_>, merges: &[Inst]) {
        for &merge in merges {
            let types =
                [Type::I32; FIRST_OPERAND].iter().chain(&self.webs[&self.names.find(merge.into())].operands);
            self.twins.insert(merge.into(), types.map(|&ty| add_twin(cursor, merge, ty).into()).collect());
        }
        for &merge in merges {
            let web = &self.webs[&self.names.find(merge.into())];
            for (position, twin) in self.twins[&Value::from(merge)].iter().enumerate() {
                let Some(twin) = twin.as_inst() else { continue };
                let ty = cursor.body[twin].ty;
                fill_twin(cursor, twin, |cursor, pointer| {
                    let part = web.part(cursor, &self.twins, Address::of(cursor, pointer), position);
                    part.unwrap_or_else(|| cursor.undef(ty))
                });
            }
        }
    }

    fn rebuild(&mut self, cursor: &mut Cursor<'_>, merges: &[Inst]) -> Result<()> {
        let mut ambiguous = Vec::new();
        for &merge in merges {
            let web = &self.webs[&self.names.find(merge.into())];
            if web.origins.len() == 1 {
                let pointer = web.pointer(cursor.after(merge), &self.twins[&Value::from(merge)], 0);
                cursor.body.replace(merge, pointer);
            } else {
                ambiguous.push(merge);
            }
        }
        if ambiguous.is_empty() {
            return Ok(());
        }
        let mut users = find_insts(cursor.body, |data| !cursor.module.types.is_pointer(data.ty));
        let mut moves = Vec::new();
        while let Some(user) = users.pop() {
            let pointers = cursor.body.args(user).into_iter().enumerate();
            let pointers = pointers.filter(|&(_, arg)| cursor.module.types.is_pointer(cursor.ty(arg)));
            let addresses = pointers.map(|(index, pointer)| (index, Address::of(cursor, pointer)));
            let Some((index, address)) =
                { addresses }.find(|(_, address)| self.twins.contains_key(&address.root))
            else {
                continue;
            };
            let (web, twins) = (&self.webs[&self.names.find(address.root)], &self.twins[&address.root]);
            if web.origins.is_empty()
                || cursor.body[user].op.is_terminator()
                || is_merge(cursor.body[user].op)
            {
                bail!(cursor.body[user].pos, "this pointer is not into one known variable or resource");
            }
            users.extend(branch_around(
                cursor,
                (user, index),
                twins[SELECTOR],
                web.origins.len(),
                &mut moves,
                |cursor, case| {
                    let base = web.pointer(cursor, twins, case);
                    address.offset.apply(cursor, base)
                },
            ));
        }
        move_edges(cursor.body, moves);
        sweep(cursor);
        Ok(())
    }
}

impl Web {
    /// What the twin at `position` takes from a pointer with this address, if anything.
    fn part(
        &self,
        cursor: &mut Cursor<'_>,
        twins: &HashMap<Value, Values>,
        address: Address,
        position: usize,
    ) -> Option<Value> {
        let earlier = twins.get(&address.root).map(|twins| twins[position]);
        if position == OFFSET {
            let steps = address.offset.in_units(cursor, self.unit.max(1));
            return Some(earlier.map_or(steps, |earlier| cursor.binary(BinOp::Add, earlier, steps)));
        }
        earlier.or_else(|| {
            let number = *self.numbers.get(&origin(cursor, address.root)?)?;
            if position == SELECTOR {
                return Some(cursor.i32(number));
            }
            let operands = cursor.body.call_args(resource_pointer(cursor, address.root)?);
            operands.get(position.checked_sub(self.origins[number as usize].1)?).copied()
        })
    }

    /// The pointer that `twins` describe, given that it comes from the origin numbered `case`.
    fn pointer(&self, cursor: &mut Cursor<'_>, twins: &[Value], case: usize) -> Value {
        let base = match self.origins[case] {
            (Origin::Variable(root), _) => root,
            (Origin::Resource(op, ty, ref operands), first) => {
                cursor.emit(op, ty, Default::default(), &twins[first..][..operands.len()])
            }
        };
        let mut offset = Offset::default();
        offset.add(cursor, twins[OFFSET], self.unit);
        offset.apply(cursor, base)
    }
}

fn origin(cursor: &Cursor<'_>, root: Value) -> Option<Origin> {
    let Some(inst) = resource_pointer(cursor, root) else {
        let is_param = matches!(root.kind(), dxil_ir::ValueKind::Param(_));
        return (is_param || variable_type(cursor, root).is_some()).then_some(Origin::Variable(root));
    };
    let operands = cursor.body.call_args(inst).iter().map(|&arg| cursor.ty(arg)).collect();
    Some(Origin::Resource(cursor.body[inst].op, cursor.body[inst].ty, operands))
}

fn compare(cursor: &mut Cursor<'_>, inst: Inst, predicate: IntPredicate) -> Result<()> {
    let [a, b] = [0, 1].map(|index| Address::of(cursor, cursor.body.arg(inst, index)));
    let is_distinct = |root: Value| root.as_const().is_some() || variable_type(cursor, root).is_some();
    let result = if a.root == b.root {
        // Counting in whole elements lets a loop over an array compare its counter.
        let unit = gcd(a.offset.common_step(), b.offset.common_step()).max(1);
        let (a, b) = (a.offset.in_units(cursor, unit), b.offset.in_units(cursor, unit));
        cursor.icmp(predicate, a, b)
    } else if matches!(predicate, IntPredicate::Eq | IntPredicate::Ne)
        && is_distinct(a.root)
        && is_distinct(b.root)
    {
        (predicate == IntPredicate::Ne).into()
    } else {
        bail!(cursor.pos, "DXIL can compare pointers only when both are into one variable");
    };
    cursor.body.replace(inst, result);
    Ok(())
}

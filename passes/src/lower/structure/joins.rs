//! Joins that lie side by side: under one dominator, and with no path from one to the other.
//!
//! An unrolled loop with two ways out has them. Neither is the end of a construct that holds the other, and
//! dxil-spirv can crash on that or write invalid code. So their edges meet in one block, which sends control on.
//! No join starts a loop, since each loop has one way in by now.
//!
//! ```llvm
//! a: br i1 %x, label %left, label %right          a: br label %met
//! b: br i1 %y, label %left, label %right          b: br label %met
//!                                                 met:
//!                                                   %way = phi i1 [%x, %a], [%y, %b]
//!                                                   br i1 %way, label %left, label %right
//! ```

use cranelift_entity::SecondaryMap;
use dxil_ir::analysis::{Cfg, Dominators};
use dxil_ir::{Block, Cursor, IntPredicate, Type, Value, Values};
use smallvec::SmallVec;

use super::{is_join, ways_in};
use crate::analysis::Loops;
use crate::rewrite::{make_jump, reachable_cfg};

/// Each phi of a group gets an operand for each edge to any of its joins, so a group stays small.
const MOST_IN_GROUP: usize = 16;

type Group = SmallVec<[Block; 2]>;

pub(super) fn put_in_line(cursor: &mut Cursor<'_>) {
    let cfg = reachable_cfg(cursor.body);
    for group in side_by_side(&cfg) {
        meet_first(cursor, &cfg, &group);
    }
}

fn side_by_side(cfg: &Cfg) -> Vec<Group> {
    let joins = cfg.order().iter().copied().filter(|&block| is_join(cfg, block));
    if joins.clone().nth(1).is_none() {
        return Vec::new();
    }
    let (dominators, mut loops) = (Dominators::new(cfg), None);
    let (mut groups, mut newest) = (Vec::<Group>::new(), SecondaryMap::<Block, Option<usize>>::new());
    for join in joins {
        let Some(parent) = dominators.parent(join) else { continue };
        let follows =
            |&other: &Block| ways_in(cfg, join).iter().any(|&from| dominators.dominates(other, from));
        let mut around = |block| loops.get_or_insert_with(|| Loops::new(cfg, &dominators)).of(block);
        match newest[parent].map(|index| &mut groups[index]) {
            Some(group)
                if group.len() < MOST_IN_GROUP
                    && !group.iter().any(follows)
                    && around(group[0]) == around(join) =>
            {
                group.push(join);
            }
            _ => {
                newest[parent] = Some(groups.len());
                groups.push(Group::from_slice(&[join]));
            }
        }
    }
    groups.retain(|group| group.len() > 1);
    groups
}

/// Sends the edges to `joins` through one new block, which takes their phis.
fn meet_first(cursor: &mut Cursor<'_>, cfg: &Cfg, joins: &[Block]) {
    let mut sources: Vec<Block> = joins.iter().flat_map(|&join| ways_in(cfg, join)).copied().collect();
    dxil_ir::sort_unique(&mut sources);
    let last = sources[sources.len() - 1];
    let met = cursor.body.add_block_after(last);
    let ty = if joins.len() == 2 { Type::I1 } else { Type::I32 };
    let way = cursor.body.add_phi(met, ty);
    for &source in &sources {
        let number = reroute(cursor, source, joins, met, ty);
        cursor.body.push_args(way, [number, source.into()]);
    }
    let mut tester = met;
    for (number, &join) in joins.iter().enumerate().rev() {
        take_phis(cursor, join, met, &sources);
        if number > 0 {
            let next = if number > 1 { cursor.body.add_block_after(tester) } else { joins[0] };
            let is_way = match ty {
                Type::I1 => way.into(),
                _ => cursor.at_end(tester).icmp_imm(IntPredicate::Eq, way.into(), number as u32),
            };
            cursor.at_end(tester).cond_br(is_way, join, next);
            tester = if number > 1 { next } else { tester };
        }
    }
}

/// Makes `source` go to `met` instead of `joins`, and gives the number of the join that it meant.
/// No switch leads to such a join, since its cases would run into each other.
fn reroute(cursor: &mut Cursor<'_>, source: Block, joins: &[Block], met: Block, ty: Type) -> Value {
    let branch = cursor.body.terminator(source);
    let number = |target| joins.iter().position(|&join| join == target);
    let numbers: SmallVec<[usize; 2]> = cursor.body.successors(source).filter_map(number).collect();
    let first = cursor.before(branch).int(ty, numbers[0] as u32);
    let Some(&second) = numbers.get(1) else {
        cursor.body.retarget(branch, joins[numbers[0]], met);
        return first;
    };
    let (condition, second) = (cursor.body.arg(branch, 0), cursor.int(ty, second as u32));
    make_jump(cursor.body, branch, met);
    cursor.select(condition, first, second)
}

/// Moves the phis of `join` to `met`, which all of `sources` go to.
fn take_phis(cursor: &mut Cursor<'_>, join: Block, met: Block, sources: &[Block]) {
    for phi in cursor.body.phis(join) {
        let ty = cursor.body[phi].ty;
        let (merged, unused) = (cursor.body.add_phi(met, ty), cursor.undef(ty));
        let mut args: Values = sources.iter().flat_map(|&source| [unused, source.into()]).collect();
        for (value, source) in cursor.body.incoming(phi) {
            args[2 * sources.partition_point(|&other| other < source)] = value;
        }
        cursor.body.set_args(merged, &args);
        cursor.body.replace(phi, merged.into());
    }
}

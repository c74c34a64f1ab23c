//! Which scalars of its signatures a shader uses, and which inputs each output depends on. Drivers read the
//! latter to share work between views, and to drop what the next stage never reads.

use cranelift_entity::{EntityRef, SecondaryMap};
use dxil_container::{EntryPoint, SignatureElement};
use dxil_ir::analysis::Cfg;
use dxil_ir::{Block, Body, DxOp, Inst, Module, Op, Value};

use super::control_dependence::controlling_branches;

/// A `loadInput` or `storeOutput`.
struct Access {
    inst: Inst,
    is_output: bool,
    id: usize,
    row: Option<u32>,
    column: u8,
}

fn accesses<'a>(module: &'a Module, body: &'a Body) -> impl Iterator<Item = Access> + 'a {
    body.layout.insts().filter_map(|inst| {
        let Op::Dx(op @ (DxOp::LoadInput | DxOp::StoreOutput)) = body[inst].op else { return None };
        let number = |index| module.constants.bits(body.arg(inst, index).as_const()?).map(|bits| bits as u32);
        let (id, column) = (number(0)? as usize, number(2)? as u8 & 3);
        Some(Access { inst, is_output: op == DxOp::StoreOutput, id, row: number(1), column })
    })
}

/// Sets the usage and dynamic masks of each element.
pub(super) fn mark_usage(module: &Module, body: &Body, entry: &mut EntryPoint) {
    for access in accesses(module, body) {
        let elements = if access.is_output { &mut entry.outputs } else { &mut entry.inputs };
        if let Some(element) = elements.get_mut(access.id) {
            element.usage_mask |= 1 << access.column;
            element.dynamic_mask |= u8::from(access.row.is_none()) << access.column;
        }
    }
}

/// The inputs that a value depends on: a bit for each scalar of the registers, and the view.
#[derive(Clone, Copy, Default, PartialEq)]
struct Sources {
    scalars: u128,
    view: bool,
}

/// The words of `!dx.viewIdState`: the numbers of input and output scalars, the mask of the outputs that
/// depend on the view if it is read, and a mask of outputs for each input.
pub(super) fn view_id_state(module: &Module, body: &Body, entry: &EntryPoint, uses_view: bool) -> Vec<u32> {
    let scalars_of = |access: &Access| {
        let elements = if access.is_output { &entry.outputs } else { &entry.inputs };
        elements.get(access.id).map_or(0, |element| scalars(element, access.row, access.column))
    };
    let mut sources = vec![Sources::default(); Flow::node_count(body)];
    for inst in body.layout.insts() {
        sources[inst.index()].view = body[inst].op == Op::Dx(DxOp::ViewID);
    }
    for input in accesses(module, body).filter(|access| !access.is_output) {
        sources[input.inst.index()].scalars = scalars_of(&input);
    }
    Flow::new(module, body).spread(&mut sources);

    let (inputs, outputs) = (scalar_count(&entry.inputs), scalar_count(&entry.outputs));
    let (mut of_view, mut of_inputs) = (0, vec![0u128; inputs as usize]);
    for output in accesses(module, body).filter(|access| access.is_output) {
        let (written, from) = (scalars_of(&output), sources[output.inst.index()]);
        of_view |= if from.view { written } else { 0 };
        for (input, mask) in of_inputs.iter_mut().enumerate() {
            *mask |= if from.scalars >> input & 1 != 0 { written } else { 0 };
        }
    }
    let words = |mask: u128| (0..outputs.div_ceil(32)).map(move |word| (mask >> (32 * word)) as u32);
    let masks = uses_view.then_some(of_view).into_iter().chain(of_inputs);
    [inputs, outputs].into_iter().chain(masks.flat_map(words)).collect()
}

/// A bit for the scalar of the registers that an access reaches, or for each that it may reach.
fn scalars(element: &SignatureElement, row: Option<u32>, column: u8) -> u128 {
    let Some(first) = element.register else { return 0 };
    let rows = (0..element.rows()).filter(|&each| row.is_none_or(|row| row == each));
    rows.fold(0, |all, row| all | u128::from(element.in_register(1 << column)) << ((first + row) * 4))
}

fn scalar_count(elements: &[SignatureElement]) -> u32 {
    let all = elements.iter().fold(0, |all, element| all | scalars(element, None, element.columns - 1));
    u128::BITS - all.leading_zeros()
}

/// What affects what. The nodes are the instructions, then whether each block runs, then all global memory.
struct Flow {
    /// `(from, to)`, sorted.
    edges: Vec<(usize, usize)>,
}

impl Flow {
    fn node_count(body: &Body) -> usize {
        body.inst_id_count() + body.layout.block_id_count() + 1
    }

    fn new(module: &Module, body: &Body) -> Self {
        let runs = |block: Block| body.inst_id_count() + block.index();
        let globals = Self::node_count(body) - 1;
        let cfg = Cfg::new(body);
        let control = controlling_branches(body, &cfg).into_iter();
        let mut edges: Vec<_> =
            control.map(|(branch, block)| (body.terminator(branch).index(), runs(block))).collect();

        // A local variable's node is its `alloca`, so what is stored in it flows through its addresses to loads.
        let mut variables = SecondaryMap::<Inst, Option<Inst>>::new();
        for &block in cfg.order() {
            for inst in body.layout.block_insts(block) {
                let (node, args) = (inst.index(), body.stored_args(inst));
                edges.push((runs(block), node));
                edges.extend(args.iter().filter_map(|arg| Some((arg.as_inst()?.index(), node))));
                let variable = |pointer: Value| variables[pointer.as_inst()?];
                match body[inst].op {
                    Op::Phi => edges
                        .extend(body.incoming(inst).map(|(_, from)| (body.terminator(from).index(), node))),
                    Op::Alloca(..) => variables[inst] = Some(inst),
                    Op::Gep(_) | Op::Cast(_) if module.types.is_pointer(body[inst].ty) => {
                        variables[inst] = variable(args[0])
                    }
                    Op::Store(_) => edges.push((node, variable(args[1]).map_or(globals, Inst::index))),
                    Op::Load(_) if variable(args[0]).is_none() && !is_table(module, body, args[0]) => {
                        edges.push((globals, node))
                    }
                    _ => {}
                }
            }
        }
        dxil_ir::sort_by_pair(&mut edges, |&(from, to)| (from as i64, to as i64));
        Self { edges }
    }

    fn spread(&self, sources: &mut [Sources]) {
        let mut changed: Vec<usize> =
            (0..sources.len()).filter(|&node| sources[node] != Sources::default()).collect();
        while let Some(node) = changed.pop() {
            let (from, first) = (sources[node], self.edges.partition_point(|edge| edge.0 < node));
            for &(_, to) in self.edges[first..].iter().take_while(|edge| edge.0 == node) {
                let sum = Sources {
                    scalars: sources[to].scalars | from.scalars,
                    view: sources[to].view | from.view,
                };
                if std::mem::replace(&mut sources[to], sum) != sum {
                    changed.push(to);
                }
            }
        }
    }
}

/// Whether `pointer` is an element of a constant global.
fn is_table(module: &Module, body: &Body, pointer: Value) -> bool {
    let gep = pointer.as_inst().filter(|&inst| matches!(body[inst].op, Op::Gep(_)));
    let base = gep.and_then(|gep| module.constants.as_global(body.arg(gep, 0).as_const()?));
    base.is_some_and(|global| module.globals[global].is_constant)
}

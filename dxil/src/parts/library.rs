//! `RDAT`, from a library's module: which resources, imports and groupshared memory each function uses.

use std::collections::{BTreeMap, BTreeSet};

use dxil_container::{LibraryFunction, LibraryResource, RuntimeData};
use dxil_ir::{AddressSpace, Body, ConstKind, FuncId, GlobalId, Linkage, Module, Op};
use dxil_passes::shader::{Requirements, ShaderInfo};

/// What a function's own code mentions.
#[derive(Default)]
struct Uses {
    globals: BTreeSet<GlobalId>,
    callees: BTreeSet<FuncId>,
}

pub(super) fn runtime_data<'a>(module: &'a Module, shader: &'a ShaderInfo) -> RuntimeData<'a> {
    let uses: BTreeMap<FuncId, Uses> =
        module.bodies().map(|(id, body)| (id, Uses::of(module, body))).collect();
    let name_of = |function: FuncId| &module.symbols[module.functions[function].name];

    let symbols = shader.resources_in_table_order().zip(0..);
    let resource_at: BTreeMap<GlobalId, u32> =
        symbols.filter_map(|(resource, index)| Some((resource.global(module)?, index))).collect();
    let callees = uses.values().flat_map(|uses| &uses.callees).copied();
    let is_import =
        |id: &FuncId| !uses.contains_key(id) && module.functions[*id].linkage == Linkage::External;
    let imports = Vec::from_iter(callees.filter(is_import).collect::<BTreeSet<_>>());
    let entries: BTreeMap<_, _> =
        shader.entries.iter().map(|entry| (entry.function, &entry.interface)).collect();
    let requirements = Requirements::of_functions(module, shader);

    let functions = uses.iter().map(|(&id, own)| {
        let mut resources: Vec<u32> =
            own.globals.iter().filter_map(|global| resource_at.get(global).copied()).collect();
        resources.sort_unstable();
        let entry = entries.get(&id).copied();
        let is_node = entry.is_some_and(|entry| entry.stage == dxil_container::ShaderKind::Node);
        LibraryFunction {
            name: name_of(id),
            entry,
            resources,
            imports: own
                .callees
                .iter()
                .filter_map(|callee| Some(imports.binary_search(callee).ok()? as u32))
                .collect(),
            features: requirements[id].flags.features(),
            stages: requirements[id].stages.into(),
            min_model: requirements[id].model,
            groupshared_size: if is_node { groupshared_size(module, &uses, id) } else { 0 },
        }
    });
    let resources = shader.resources_in_table_order().map(|resource| LibraryResource {
        name: &module.symbols[resource.name],
        id: resource.id,
        binding: resource.binding(),
        globally_coherent: resource.globally_coherent,
        rasterizer_ordered: resource.rasterizer_ordered,
    });
    RuntimeData {
        resources: resources.collect(),
        functions: functions.collect(),
        imports: imports.iter().map(|&import| name_of(import)).collect(),
        subobjects: &shader.subobjects,
    }
}

impl Uses {
    fn of(module: &Module, body: &Body) -> Self {
        let (mut uses, mut pending, mut seen) = (Self::default(), Vec::new(), BTreeSet::new());
        for inst in body.layout.insts() {
            if let Op::Call(callee) = body[inst].op {
                uses.callees.insert(callee);
            }
            pending.extend(body.operands(inst).filter_map(|arg| arg.as_const()));
            while let Some(constant) = pending.pop() {
                match module.constants[constant].kind {
                    ConstKind::Global(global) => _ = uses.globals.insert(global),
                    ConstKind::Expr(_, _, ref operands) if seen.insert(constant) => pending.extend(operands),
                    _ => {}
                }
            }
        }
        uses
    }
}

/// The bytes of the groupshared variables that `function` and its callees use.
fn groupshared_size(module: &Module, uses: &BTreeMap<FuncId, Uses>, function: FuncId) -> u32 {
    let (mut seen, mut pending) = (BTreeSet::from([function]), vec![function]);
    let mut globals = BTreeSet::<GlobalId>::new();
    while let Some(next) = pending.pop() {
        let Some(own) = uses.get(&next) else { continue };
        pending.extend(own.callees.iter().filter(|&&callee| seen.insert(callee)));
        globals.extend(&own.globals);
    }
    let shared = globals
        .iter()
        .map(|&id| &module.globals[id])
        .filter(|global| global.space == AddressSpace::GROUPSHARED);
    shared.fold(0, |sum, global| sum.saturating_add(module.types.size(global.ty) as u32))
}

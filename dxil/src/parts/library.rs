//! `RDAT`, from a library's module: which resources, imports and groupshared memory each function uses.

use cranelift_entity::SecondaryMap;
use dxil_container::{LibraryFunction, LibraryResource, RuntimeData};
use dxil_ir::{
    AddressSpace, Body, ConstKind, FuncId, GlobalId, Linkage, Module, Op, sort_by_pair, sort_unique,
};
use dxil_passes::shader::{Requirements, ShaderInfo};
use hashbrown::HashSet;

/// What a function's own code mentions, in order and once each.
#[derive(Clone, Default)]
struct Uses {
    globals: Vec<GlobalId>,
    callees: Vec<FuncId>,
}

pub(super) fn runtime_data<'a>(module: &'a Module, shader: &'a ShaderInfo) -> RuntimeData<'a> {
    let uses: SecondaryMap<FuncId, Uses> =
        module.bodies().map(|(id, body)| (id, Uses::of(module, body))).collect();
    let name_of = |function: FuncId| &module.symbols[module.functions[function].name];

    let symbols = shader.resources_in_table_order().zip(0..);
    let resource_at: SecondaryMap<GlobalId, Option<u32>> =
        symbols.filter_map(|(resource, index)| Some((resource.global(module)?, Some(index)))).collect();
    let callees = uses.values().flat_map(|uses| &uses.callees).copied();
    let is_import = |&id: &FuncId| {
        module.functions[id].body.is_none() && module.functions[id].linkage == Linkage::External
    };
    let mut imports = callees.filter(is_import).collect();
    sort_unique(&mut imports);
    let entries: SecondaryMap<FuncId, _> =
        shader.entries.iter().map(|entry| (entry.function, Some(&entry.interface))).collect();
    let requirements = Requirements::of_functions(module, shader);

    let functions = module.bodies().map(|(id, _)| {
        let (own, entry) = (&uses[id], entries[id]);
        let mut resources: Vec<u32> = own.globals.iter().filter_map(|&global| resource_at[global]).collect();
        sort_by_pair(&mut resources, |&index| (index.into(), 0));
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
        let (mut uses, mut pending, mut seen) = (Self::default(), Vec::new(), HashSet::new());
        for inst in body.layout.insts() {
            if let Op::Call(callee) = body[inst].op {
                uses.callees.push(callee);
            }
            pending.extend(body.operands(inst).filter_map(|arg| arg.as_const()));
            while let Some(constant) = pending.pop() {
                match module.constants[constant].kind {
                    ConstKind::Global(global) => uses.globals.push(global),
                    ConstKind::Expr(_, _, ref operands) if seen.insert(constant) => pending.extend(operands),
                    _ => {}
                }
            }
        }
        sort_unique(&mut uses.globals);
        sort_unique(&mut uses.callees);
        uses
    }
}

/// The bytes of the groupshared variables that `function` and its callees use.
fn groupshared_size(module: &Module, uses: &SecondaryMap<FuncId, Uses>, function: FuncId) -> u32 {
    let (mut seen, mut pending, mut globals) = (HashSet::<_>::from([function]), vec![function], Vec::new());
    while let Some(next) = pending.pop() {
        pending.extend(uses[next].callees.iter().filter(|&&callee| seen.insert(callee)));
        globals.extend(&uses[next].globals);
    }
    sort_unique(&mut globals);
    let shared = globals
        .into_iter()
        .map(|id| &module.globals[id])
        .filter(|global| global.space == AddressSpace::GROUPSHARED);
    shared.fold(0, |sum, global| sum.saturating_add(module.types.size(global.ty) as u32))
}

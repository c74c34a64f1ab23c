//! The properties of a work graph's node, among those of its entry point.

use dxil_container::{Node, NodeId, NodeLaunch, NodePort};
use dxil_ir::Result;

use super::fields::Fields;

pub(super) fn read_property(node: &mut Node, tag: u32, value: &mut Fields<'_>) -> Result<()> {
    match tag {
        13 => node.launch = value.code(NodeLaunch::from_code)?,
        14 => node.is_program_entry = value.bool()?,
        15 => node.id = read_id(value)?,
        16 => node.local_root_arguments = read_index(value)?,
        17 => node.shares_input_of = read_id(value)?,
        18 => node.dispatch_grid = Some(value.node()?.words()?),
        19 => node.max_recursion_depth = value.u32()?,
        20 => node.inputs = value.node()?.each(read_port)?,
        21 => node.outputs = value.node()?.each(read_port)?,
        22 => node.max_dispatch_grid = Some(value.node()?.words()?),
        _ => {}
    }
    Ok(())
}

fn read_id(value: &mut Fields<'_>) -> Result<Option<NodeId>> {
    let mut fields = value.node()?;
    Ok(Some(NodeId { name: fields.string()?, index: fields.u32()? }).filter(|id| !id.name.is_empty()))
}

/// A number that is negative when there is none.
fn read_index(value: &mut Fields<'_>) -> Result<Option<u32>> {
    Ok(Some(value.u32()?).filter(|index| index.cast_signed() >= 0))
}

fn read_port(list: &mut Fields<'_>) -> Result<NodePort> {
    let mut port = NodePort::default();
    list.node()?.tagged(|tag, value| {
        match tag {
            0 => port.target = read_id(value)?,
            1 => port.flags = value.u32()?,
            2 => value.node()?.tagged(|tag, value| read_record_property(&mut port, tag, value))?,
            3 => port.max_records = value.u32()?,
            4 => port.max_records_shared_with = read_index(value)?,
            5 => port.array_size = value.u32()?,
            6 => port.allows_sparse_nodes = value.bool()?,
            _ => return Err(value.malformed("a property of a node's input or output")),
        }
        Ok(())
    })?;
    Ok(port)
}

fn read_record_property(port: &mut NodePort, tag: u32, value: &mut Fields<'_>) -> Result<()> {
    match tag {
        0 => port.record_size = value.u32()?,
        1 => port.dispatch_grid = Some(value.node()?.words()?),
        2 => port.record_alignment = value.u32()?,
        _ => return Err(value.malformed("a property of a node's record")),
    }
    Ok(())
}

//! No judge runs a vertex or fragment shader, so what it asks of the pipeline is compared with DXC's.
//!
//! The facts are read from Microsoft's disassembly of both: each signature element but for its register, which
//! we choose differently, the format and shape of each texture, and each texture call with its constant operands.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Result, ensure};
use dxil::ir::Stage;
use dxil::{Compiler, Options};
use xshell::{Shell, cmd};

use super::{Args, hlsl};
use crate::corpus::entry_points_in;

const TEXTURE_CALLS: [&str; 2] = ["@dx.op.sample", "@dx.op.texture"];

pub(super) fn compare(args: &Args) -> Result<()> {
    let mut inputs = args.corpus.wgsl()?;
    inputs.extend(entry_points_in(&super::own_folder("graphics"))?);
    let (sh, msdxc) = (Shell::new()?, args.judges.tool("msdxc"));
    let (mut compiler, container) =
        (Compiler::new(Options::default()), crate::work_folder("wgsl")?.join("ours.dxil"));
    let mut shaders = Vec::new();
    for input in args.corpus.select(inputs)? {
        let text = input.text()?;
        let shader = match super::compile(&mut compiler, &input, &text) {
            Ok(shader) => shader,
            Err(error) => {
                println!("{}: we refuse it: {}", input.name, error.diagnostics()[0].message);
                continue;
            }
        };
        let target = shader.module().require_target()?;
        if target.stage != Stage::Compute {
            fs::write(&container, shader)?;
            args.judges
                .validate(&[&container])?
                .remove(0)
                .map_err(|why| anyhow::anyhow!("{}: {why}", input.name))?;
            let ours = cmd!(sh, "{msdxc} disassemble {container}").read()?;
            match hlsl::write(&input, &text, target) {
                Ok(written) => shaders.push((input.name, ours, written)),
                Err(error) => println!("{}: naga refuses it: {error}", input.name),
            }
        }
    }
    let compiled = hlsl::compile(args, &shaders.iter().map(|shader| &shader.2).collect::<Vec<_>>(), 1)?;
    let (mut agreed, mut differed, mut compared) = (0, 0, 0);
    for ((name, ours, _), theirs) in shaders.iter().zip(compiled) {
        let Some(theirs) = theirs else {
            println!("{name}: DXC refuses it");
            continue;
        };
        let (ours, theirs) = (facts(ours), facts(&theirs.disassembly));
        ours.difference(&theirs).for_each(|fact| println!("{name}: only ours has {fact}"));
        theirs.difference(&ours).for_each(|fact| println!("{name}: only DXC's has {fact}"));
        *(if ours == theirs { &mut agreed } else { &mut differed }) += 1;
        compared += theirs.len();
    }
    println!("{agreed} entry points agree and {differed} differ, over {compared} facts");
    ensure!(differed == 0 && compared > 0, "some texture calls or signatures differ from DXC's");
    Ok(())
}

fn facts(disassembly: &str) -> BTreeSet<String> {
    let (mut facts, mut table) = (BTreeSet::new(), None);
    for line in disassembly.lines() {
        match *line.split_whitespace().collect::<Vec<_>>() {
            [";", side, "signature:"] => table = Some(side),
            [";", "Name", ..] | [";"] => {}
            [";", rule, ..] if rule.starts_with('-') => {}
            _ if line.starts_with(';') && line.contains(':') => table = None,
            [";", name, index, mask, _register, system_value, format, ..] if let Some(side) = table => {
                facts.insert(format!("{side} {name}{index}: {} of {format}, {system_value}", mask.len()));
            }
            [";", name, index, ref interpolation @ ..] if let Some(side) = table => {
                facts.insert(format!("{side} {name}{index}: {}", interpolation.join(" ")));
            }
            [";", _, class @ ("texture" | "UAV"), format, shape, ..] if !shape.starts_with("r/") => {
                facts.insert(format!("{class} of {format}, {shape}"));
            }
            _ if line.starts_with("  ") => facts.extend(texture_call(line)),
            _ => {}
        }
    }
    facts
}

/// The call, with `%` for each operand that is not a constant.
fn texture_call(line: &str) -> Option<String> {
    let start = TEXTURE_CALLS.iter().find_map(|call| line.find(call))?;
    let (name, operands) = line[start..].split_once(')')?.0.split_once('(')?;
    let values = operands.split(", ").filter_map(|operand| operand.rsplit(' ').next());
    let values: Vec<_> = values.map(|value| if value.starts_with('%') { "%" } else { value }).collect();
    Some(format!("{name}({})", values.join(", ")))
}

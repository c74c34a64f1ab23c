//! `cargo xtask quality`: the size of our code beside DXC's for the same HLSL.

use std::fs;

use anyhow::{Context, Result};
use dxil::ir::{AddressSpace, DxOp, Module, Op};
use dxil::{Compiler, Options};
use rayon::prelude::*;
use xshell::{Shell, cmd};

use crate::corpus::{Corpus, Input};
use crate::geometric_mean;
use crate::judges::Judges;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    corpus: Corpus,
    #[command(flatten)]
    judges: Judges,
    /// The form of IR that we start from
    #[arg(long, default_value = "raw.ll")]
    form: String,
    /// How many of the worst cases to list
    #[arg(long, default_value_t = 15)]
    worst: usize,
}

const COLUMNS: [&str; 4] = ["instructions", "buffer accesses", "cbuffer loads", "local bytes"];

/// A number for each of the [`COLUMNS`].
type Counts = [u64; 4];

struct Row<'a> {
    shader: &'a str,
    ours: Counts,
    theirs: Counts,
}

impl Row<'_> {
    fn ratio(&self) -> f64 {
        self.ours[0] as f64 / self.theirs[0] as f64
    }
}

pub fn run(args: &Args) -> Result<()> {
    let inputs = args.corpus.inputs(|input| input.set == "run" && input.form == args.form)?;
    let rows = inputs.par_iter().map(|input| compare(args, input).with_context(|| input.name.clone()));
    let mut rows: Vec<_> = rows.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    rows.sort_by(|a, b| b.ratio().total_cmp(&a.ratio()));

    println!("{:>6}{}  (ours / DXC's)", "ratio", COLUMNS.map(|column| format!("{column:>18}")).concat());
    let apps = rows.iter().filter(|row| row.shader.starts_with("app-")).collect();
    for (title, rows, worst) in
        [("all", rows.iter().collect::<Vec<_>>(), args.worst), ("app-*", apps, usize::MAX)]
    {
        if !rows.is_empty() {
            print_rows(
                &format!("{title}: geometric mean and totals of {}, whose worst are:", rows.len()),
                &rows,
            );
            rows.iter().take(worst).for_each(|&row| print_rows(&format!("  {}", row.shader), &[row]));
        }
    }
    println!("\nBoth containers of each shader are in target/quality.");
    Ok(())
}

fn print_rows(title: &str, rows: &[&Row<'_>]) {
    let cell = |column: usize| {
        let (ours, theirs) =
            rows.iter().fold((0, 0), |(a, b), row| (a + row.ours[column], b + row.theirs[column]));
        format!("{:>18}", format!("{ours} / {theirs}"))
    };
    let cells: String = (0..COLUMNS.len()).map(cell).collect();
    println!("{:6.3}{cells}  {title}", geometric_mean(rows.iter().map(|row| row.ratio())));
}

/// Nothing, if we refuse the input.
fn compare<'a>(args: &Args, input: &'a Input) -> Result<Option<Row<'a>>> {
    let folder = crate::work_folder("quality")?;
    let ours = match Compiler::new(Options::default()).compile(&input.text()?) {
        Ok(shader) => shader.into_bytes(),
        Err(error) => {
            println!("we refuse {}: {}", input.name, error.diagnostics()[0].message);
            return Ok(None);
        }
    };
    fs::write(folder.join(format!("{}.ours.dxil", input.shader)), &ours)?;

    let theirs = folder.join(format!("{}.dxc.dxil", input.shader));
    if !theirs.exists() {
        let case: serde_json::Value = serde_json::from_slice(&fs::read(input.case_file())?)?;
        let [profile, entry] = ["profile", "entry"].map(|key| case[key].as_str().unwrap_or_default());
        let options = case["options"].as_array().into_iter().flatten().filter_map(|option| option.as_str());
        let (sh, msdxc, source) =
            (Shell::new()?, args.judges.tool("msdxc"), input.path.with_file_name("source.hlsl"));
        cmd!(sh, "{msdxc} compile {source} {theirs} -T {profile} -E {entry} {options...}").quiet().run()?;
    }
    let [ours, theirs] =
        [ours, fs::read(theirs)?].map(|container| dxil::read(&container).map(|module| count(&module)));
    Ok(Some(Row { shader: &input.shader, ours: ours?, theirs: theirs? }))
}

fn count(module: &Module) -> Counts {
    use DxOp::*;
    let [mut instructions, mut buffers, mut cbuffers, mut local_bytes] = Counts::default();
    for op in module.bodies().flat_map(|(_, body)| body.layout.insts().map(|inst| body[inst].op)) {
        instructions += 1;
        match op {
            Op::Dx(BufferLoad | BufferStore | RawBufferLoad | RawBufferStore) => buffers += 1,
            Op::Dx(CBufferLoad | CBufferLoadLegacy) => cbuffers += 1,
            Op::Alloca(local) => local_bytes += module.types.size(local.ty()),
            _ => {}
        }
    }
    // A thread's own writable global costs what a local array does.
    let private = module.live_globals().filter(|(_, g)| g.space == AddressSpace::PRIVATE && !g.is_constant);
    local_bytes += private.map(|(_, global)| module.types.size(global.ty)).sum::<u64>();
    [instructions, buffers, cbuffers, local_bytes]
}

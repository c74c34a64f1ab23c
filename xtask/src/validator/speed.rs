//! Reading with validation, against DXC's validator in the same process.

use anyhow::{Result, anyhow};
use hassle_rs::{Dxc, Dxil};
use xshell::{Shell, cmd};

use super::Sample;
use crate::bench::best_time;
use crate::judges::Judges;

const REPETITIONS: u32 = 7;

pub fn compare(judges: &Judges, samples: &[Sample]) -> Result<()> {
    let (sh, msdxc) = (Shell::new()?, judges.tool("msdxc"));
    let path = cmd!(sh, "{msdxc} library").read()?;
    let (compiler, validators) = (Dxc::new(Some(path.clone().into()))?, Dxil::new(Some(path.into()))?);
    let (library, validator) = (compiler.create_library()?, validators.create_validator()?);

    let mut times = Vec::new();
    for (name, bytes) in samples {
        // DXC's validator may sign what it is given in place.
        let copy = bytes.clone();
        let theirs = best_time(REPETITIONS, || {
            let blob = library.create_blob_with_encoding(&copy)?.into();
            validator.validate(blob).map(drop).map_err(|(_, error)| anyhow!("DXC refuses {name}: {error}"))
        })?;
        let ours =
            best_time(REPETITIONS, || dxil::validate::container(bytes).map_err(|error| error.in_file(name)))?;
        times.push([theirs, ours]);
    }
    let [theirs, ours] = [0, 1].map(|side| crate::geometric_mean(times.iter().map(|best| best[side])));
    println!("\ngeometric mean of the best of {REPETITIONS} runs over {} containers:", samples.len());
    println!("DXC {theirs:.1} µs, ours {ours:.1} µs: {:.1} times as fast", theirs / ours);
    Ok(())
}

//! Holds our validator against Microsoft's: on DXC's containers, on faulty variants of them, and for speed.

mod code_faults;
mod faults;
mod speed;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use crate::corpus::Corpus;
use crate::judges::Judges;
use faults::FAMILIES;

/// The share of the variants that Microsoft's validator refuses that ours must refuse too, in percent.
const LEAST_CAUGHT: usize = 95;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    corpus: Corpus,
    #[command(flatten)]
    judges: Judges,
    /// Faulty variants to make for each family of rules
    #[arg(long, default_value_t = 300)]
    variants: u64,
    /// Where the random faults start
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Also time both validators, in this process
    #[arg(long)]
    speed: bool,
}

/// A container, and what to call it.
type Sample = (String, Vec<u8>);

pub fn run(args: &Args) -> Result<()> {
    let samples = args.corpus.containers()?;
    let refusals = samples.par_iter().filter_map(|(name, bytes)| {
        Some((name, dxil::validate::container(bytes).and(dxil::reflect(bytes)).err()?))
    });
    let refusals: Vec<_> = refusals.collect();
    refusals.iter().for_each(|(name, error)| println!("{}", error.clone().in_file(name)));
    println!(
        "read, reflected and accepted {} of {} containers made by DXC\n",
        samples.len() - refusals.len(),
        samples.len()
    );

    let totals = compare_variants(args, &samples)?;
    if args.speed {
        speed::compare(&args.judges, &samples)?;
    }
    ensure!(refusals.is_empty() && totals.too_strict == 0, "a valid container was refused");
    ensure!(
        totals.caught * 100 >= totals.invalid * LEAST_CAUGHT,
        "under {LEAST_CAUGHT}% of the faults were caught"
    );
    Ok(())
}

#[derive(Clone, Copy, Default)]
struct Tally {
    made: usize,
    /// Those that Microsoft's validator refuses, and of them, those that ours refuses.
    invalid: usize,
    caught: usize,
    /// Those that only ours refuses.
    too_strict: usize,
}

fn compare_variants(args: &Args, samples: &[Sample]) -> Result<Tally> {
    let folder = crate::work_folder("validator")?;
    let wanted: Vec<_> =
        FAMILIES.iter().flat_map(|family| (0..args.variants).map(move |n| (family, n))).collect();
    let variants = wanted.par_iter().filter_map(|&(family, number)| {
        let seed = args.seed + number;
        let (origin, bytes) = family.variant(samples, seed)?;
        let path = folder.join(format!("{}-{seed}.dxil", family.name.replace(' ', "-")));
        let ours = dxil::validate::container(&bytes).map_err(|error| error.diagnostics()[0].message.clone());
        Some(std::fs::write(&path, bytes).map(|()| (family.name, origin, path, ours)))
    });
    let variants = variants.collect::<Result<Vec<_>, _>>()?;
    let paths: Vec<&Path> = variants.iter().map(|variant| variant.2.as_path()).collect();

    let (mut by_family, mut totals) = (BTreeMap::<_, Tally>::new(), Tally::default());
    for ((family, origin, path, ours), theirs) in variants.iter().zip(args.judges.validate(&paths)?) {
        for tally in [by_family.entry(*family).or_default(), &mut totals] {
            tally.made += 1;
            tally.invalid += usize::from(theirs.is_err());
            tally.caught += usize::from(theirs.is_err() && ours.is_err());
            tally.too_strict += usize::from(theirs.is_ok() && ours.is_err());
        }
        match (ours, &theirs) {
            (Ok(_), Err(why)) => println!("missed\t{}\t{origin}\t{why}", path.display()),
            (Err(why), Ok(())) => println!("too strict\t{}\t{origin}\t{why}", path.display()),
            _ => {}
        }
    }

    println!(
        "\n{:<20}{:>10}{:>14}{:>14}{:>16}",
        "faults in", "variants", "DXC refuses", "we refuse too", "only we refuse"
    );
    for (family, Tally { made, invalid, caught, too_strict }) in
        by_family.into_iter().chain([("all", totals)])
    {
        println!("{family:<20}{made:>10}{invalid:>14}{caught:>14}{too_strict:>16}");
    }
    Ok(totals)
}

//! The options that `compile` and `opt` share, which become the library's.

use dxil::Options;
use dxil::ir::Target;
use dxil::passes::OptLevel;

use crate::input::Language;

#[derive(clap::Args, Default)]
pub struct Settings {
    /// What the inputs are written in [default: by their extension, .wgsl or .spv, or else ir]
    #[arg(short = 'x', long, value_name = "NAME")]
    pub language: Option<Language>,
    /// The stage and shader model, such as cs_6_6, in place of the module's own
    #[arg(short = 'T', long, value_name = "PROFILE")]
    target: Option<Target>,
    /// The entry point to compile, when the module has several
    #[arg(short = 'E', long, value_name = "NAME")]
    entry: Option<String>,
    /// 0 does only what legal DXIL needs; 1, 2 and 3 all optimise fully
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 3, value_parser = clap::value_parser!(u8).range(..=3))]
    opt_level: u8,
    /// The validator to write for, such as 1.7, in place of the module's own
    #[arg(long, value_name = "VERSION", value_parser = parse_version)]
    validator_version: Option<(u32, u32)>,
    #[cfg(feature = "naga")]
    #[command(flatten)]
    pub shading: crate::shading::Args,
}

impl Settings {
    pub fn options(&self) -> Options {
        Options {
            target: self.target,
            opt_level: if self.opt_level == 0 { OptLevel::None } else { OptLevel::Full },
            entry: self.entry.clone(),
            validator_version: self.validator_version,
            ..Options::default()
        }
    }
}

fn parse_version(text: &str) -> Result<(u32, u32), &'static str> {
    let version = text.split_once('.').and_then(|(major, minor)| major.parse().ok().zip(minor.parse().ok()));
    version.ok_or("a version looks like 1.8")
}

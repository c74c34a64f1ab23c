//! Reading and validating a shader with naga, whose errors become our diagnostics.

use std::error::Error;

use dxil_ir::{Diagnostic, Module, Result, SourcePos};
use naga::valid::{Capabilities, ModuleInfo, ValidationError, ValidationFlags, Validator};
use naga::{Span, WithSpan};

use crate::Options;

/// A shader that naga has read and validated.
#[derive(Debug)]
pub struct Source {
    /// Its code.
    pub module: naga::Module,
    /// What validation found out about it.
    pub info: ModuleInfo,
}

impl Source {
    /// Validates `module`, with every capability allowed.
    pub fn new(module: naga::Module) -> Result<Self> {
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
        Ok(Self { info: info.map_err(|error| invalid(&error))?, module })
    }

    /// Reads WGSL.
    #[cfg(feature = "wgsl")]
    pub fn from_wgsl(text: &str) -> Result<Self> {
        Self::new(naga::front::wgsl::parse_str(text).map_err(|error| {
            let (span, label) = error.labels().next().unwrap_or_default();
            let diagnostic = Diagnostic::new(pos(span), error.message());
            match error.notes().chain([label]).find(|note| !note.is_empty() && *note != error.message()) {
                Some(note) => diagnostic.with_help(note),
                None => diagnostic,
            }
        })?)
    }

    /// Reads SPIR-V. Positions stay as the shader computes them: the y axis is not flipped.
    #[cfg(feature = "spirv")]
    pub fn from_spirv(bytes: &[u8]) -> Result<Self> {
        let options = naga::front::spv::Options { adjust_coordinate_space: false, ..Default::default() };
        let module = naga::front::spv::parse_u8_slice(bytes, &options);
        Self::new(module.map_err(|error| Diagnostic::new(SourcePos::NONE, causes(&error)))?)
    }

    /// [Translates](crate::translate) one of its entry points.
    pub fn translate(&self, options: &Options) -> Result<Module> {
        crate::translate(&self.module, &self.info, options)
    }
}

pub(crate) fn pos(span: Span) -> SourcePos {
    span.to_range().map_or(SourcePos::NONE, |range| SourcePos::new(range.start))
}

/// Points at the last of the error's spans, which is the narrowest.
pub(crate) fn invalid(error: &WithSpan<ValidationError>) -> Diagnostic {
    Diagnostic::new(error.spans().last().map_or(SourcePos::NONE, |&(span, _)| pos(span)), causes(error))
}

pub(crate) fn causes(error: &dyn Error) -> String {
    let chain = std::iter::successors(Some(error), |&error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

//! The stage and shader model that a module is compiled for.

use std::fmt;
use std::str::FromStr;

use crate::{Diagnostic, SourcePos};

keywords! {
    /// A kind of shader, spelt as in a triple and numbered as in DXIL.
    pub enum Stage {
        Pixel = "pixel",
        Vertex = "vertex",
        Geometry = "geometry",
        Hull = "hull",
        Domain = "domain",
        Compute = "compute",
        Library = "library",
        RayGeneration = "raygeneration",
        Intersection = "intersection",
        AnyHit = "anyhit",
        ClosestHit = "closesthit",
        Miss = "miss",
        Callable = "callable",
        Mesh = "mesh",
        Amplification = "amplification",
        Node = "node",
    }
}

impl Stage {
    /// The prefix of this stage's profiles, such as `cs`. Stages that exist only in libraries give `lib`.
    pub fn profile_prefix(self) -> &'static str {
        match self {
            Self::Pixel => "ps",
            Self::Vertex => "vs",
            Self::Geometry => "gs",
            Self::Hull => "hs",
            Self::Domain => "ds",
            Self::Compute => "cs",
            Self::Mesh => "ms",
            Self::Amplification => "as",
            _ => "lib",
        }
    }

    /// The stage whose profiles start with `prefix`.
    pub(crate) fn from_profile_prefix(prefix: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|stage| stage.profile_prefix() == prefix)
    }
}

/// Shader model 6.x, by its minor version, which is also that of its DXIL 1.x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShaderModel(pub u8);

impl ShaderModel {
    /// The newest model that can be compiled for.
    pub const LATEST: Self = Self(8);
}

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "6.{}", self.0)
    }
}

/// A stage and a shader model. It is written, and parsed, as a profile: `cs_6_6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// The stage.
    pub stage: Stage,
    /// The shader model.
    pub model: ShaderModel,
}

impl Target {
    /// Checks that its shader model is at least `model`, which `feature` needs.
    ///
    /// # Errors
    /// It is lower. The error names the profile that would work, and has no position yet.
    #[inline]
    pub fn require(self, model: ShaderModel, feature: &dyn fmt::Display) -> Result<(), Diagnostic> {
        if self.model >= model { Ok(()) } else { Err(self.too_low(model, feature)) }
    }

    #[cold]
    fn too_low(self, model: ShaderModel, feature: &dyn fmt::Display) -> Diagnostic {
        let message = format!("{feature} needs shader model {model}, but the target is {}", self.model);
        Diagnostic::new(SourcePos::NONE, message)
            .with_help(format!("compile with `-T {}`", Self { model, ..self }))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_6_{}", self.stage.profile_prefix(), self.model.0)
    }
}

impl FromStr for Target {
    type Err = Diagnostic;

    fn from_str(profile: &str) -> Result<Self, Diagnostic> {
        let parsed = profile.split_once("_6_").and_then(|(prefix, minor)| {
            Some(Self { stage: Stage::from_profile_prefix(prefix)?, model: ShaderModel(minor.parse().ok()?) })
        });
        parsed.filter(|target| target.model <= ShaderModel::LATEST).ok_or_else(|| {
            let latest = ShaderModel::LATEST;
            let message =
                format!("`{profile}` is not a profile of shader model 6.0 to {latest}, such as `cs_6_6`");
            Diagnostic::new(SourcePos::NONE, message)
        })
    }
}

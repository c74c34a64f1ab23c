//! Seeded programs whose results are fully defined, in the dialect that clang writes.
//!
//! Divisors, shift counts and indices are forced into range. Floats hold small whole numbers, so no rounding
//! can differ. A thread writes only its own elements, and everything that it computes reaches a checksum.

/// Appends an instruction that gives a value of type `$ty`.
macro_rules! emit {
    ($this:expr, $ty:expr, $($text:tt)+) => {{
        let text = format!($($text)+);
        $this.assign($ty, &text)
    }};
}

/// Appends a line that gives no value.
macro_rules! line {
    ($this:expr, $($text:tt)+) => {{
        let text = format!($($text)+);
        $this.function.text.extend(["  ", &text, "\n"])
    }};
}

mod arithmetic;
mod choices;
mod control;
mod functions;
mod memory;
mod resources;
mod storage;
mod threads;
mod types;

use std::collections::BTreeMap;

use dxil::Options;
use dxil::passes::OptLevel;

use crate::case::Case;
use crate::check::Trial;
use crate::interpreter::Device;
use control::Loop;
use functions::Helper;
use types::{Ty, Val, list};

/// A generated compute shader.
#[derive(Clone, Debug)]
pub struct Program {
    /// Its LLVM IR.
    pub text: String,
    /// Its inputs, and how to compile and run it.
    pub trial: Trial,
}

impl Program {
    /// The program for `seed`.
    pub fn generate(seed: u64) -> Self {
        let mut generator = Generator::new(seed);
        generator.declare_variables();
        generator.declare_resources();
        for _ in 0..generator.random.u32(0..4) {
            generator.define_helper();
        }
        generator.define_main();
        generator.finish()
    }
}

/// What one program may use. Leaving things out of some programs takes the rest deeper.
struct Features {
    minor_model: u32,
    native_16_bit: bool,
    wide: bool,
    odd_widths: bool,
    floats: bool,
    vectors: bool,
    punning: bool,
    /// Whether structs have no padding, as clang lays them out. No access then promises an alignment.
    packed: bool,
    /// How often each kind of statement is chosen.
    weights: Vec<u32>,
}

/// The function that is being written.
#[derive(Default)]
struct Function {
    text: String,
    allocas: String,
    block: String,
    /// The values that dominate the end of the text, and whether each has been used.
    scope: Vec<(Val, bool)>,
    /// The convergence token. Inside an irreducible loop there is none, and so nothing convergent.
    token: Option<String>,
    loops: Vec<Loop>,
    /// A helper's result type. The entry point has none, and never returns early.
    result: Option<Ty>,
    depth: u32,
}

struct Generator {
    random: fastrand::Rng,
    features: Features,
    threads: u32,
    case: Case,
    names: u32,
    globals: String,
    definitions: String,
    metadata: String,
    /// The name of each intrinsic, by its declaration with no suffix.
    intrinsics: BTreeMap<(String, String, String), String>,
    /// The addresses of the global variables.
    variables: Vec<Val>,
    shared: Ty,
    element: Ty,
    helpers: Vec<Helper>,
    function: Function,
}

impl Generator {
    fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let minor_model = [0, 2, 5, 6, 6, 8][random.usize(..6)];
        let features = Features {
            minor_model,
            native_16_bit: minor_model >= 2 && random.u8(..3) == 0,
            wide: random.bool(),
            odd_widths: random.bool(),
            floats: random.bool(),
            vectors: random.u8(..3) != 0,
            punning: random.u8(..3) == 0,
            packed: seed % 4 == 3,
            weights: control::STATEMENTS.iter().map(|(weight, _)| weight * random.u32(..3)).collect(),
        };
        Self {
            threads: [4, 8, 12][random.usize(..3)],
            random,
            features,
            case: Case::empty(),
            names: 0,
            globals: String::new(),
            definitions: String::new(),
            metadata: String::new(),
            intrinsics: BTreeMap::new(),
            variables: Vec::new(),
            shared: types::I32,
            element: types::I32,
            helpers: Vec::new(),
            function: Function::default(),
        }
    }

    fn finish(mut self) -> Program {
        let Self { globals, definitions, metadata, threads, .. } = &self;
        let (minor, native) = (self.features.minor_model, u8::from(self.features.native_16_bit));
        let layout = dxil::ir::DataLayout::ElementAligned.text();
        let declarations = self
            .intrinsics
            .iter()
            .map(|((result, _, params), name)| format!("declare {result} @{name}({params})\n"));
        let declarations: String = declarations.collect();
        let text = format!(
            r#"target datalayout = "{layout}"
target triple = "dxilv1.{minor}-unknown-shadermodel6.{minor}-compute"

{globals}
{definitions}{declarations}
attributes #0 = {{ convergent "hlsl.numthreads"="{threads},1,1" "hlsl.shader"="compute" }}

!llvm.module.flags = !{{!0}}
!0 = !{{i32 1, !"dx.nativelowprec", i32 {native}}}
!1 = distinct !{{!1, !2}}
!2 = !{{!"llvm.loop.unroll.full"}}
!3 = distinct !{{!3, !4}}
!4 = !{{!"llvm.loop.unroll.disable"}}
!5 = distinct !{{!5, !6}}
!6 = !{{!"llvm.loop.unroll.count", i32 2}}
!7 = !{{!"hlsl.controlflow.hint", i32 1}}
!8 = !{{!"hlsl.controlflow.hint", i32 2}}
{metadata}"#
        );
        let device = Device { wave_size: self.pick(&[4, 8, 32]), step_limit: 5_000_000, ..Device::default() };
        let opt_level = if self.one_in(5) { OptLevel::None } else { OptLevel::Full };
        let options = Options { opt_level, ..Options::default() };
        Program { text, trial: Trial { case: self.case, device, options } }
    }

    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn assign(&mut self, ty: &Ty, text: &str) -> Val {
        let name = self.fresh("%v");
        line!(self, "{name} = {text}");
        Val::new(ty, name)
    }

    /// Offers `value` to later statements.
    fn keep(&mut self, value: Val) {
        self.function.scope.push((value, false));
    }

    fn call(&mut self, result: &Ty, callee: &str, args: &[&Val], token: Option<String>) -> Val {
        let bundle =
            token.map_or_else(String::new, |token| format!(" [ \"convergencectrl\"(token {token}) ]"));
        let text = format!("call {result} @{callee}({}){bundle}", list(args));
        if *result == void() {
            line!(self, "{text}");
            return Val::new(result, "");
        }
        self.assign(result, &text)
    }

    fn declare(&mut self, result: &Ty, name: &str, args: &[&Val]) -> String {
        // A suffix only has to keep the overloads apart.
        let unique = match self.intrinsics.keys().filter(|(_, other, _)| other == name).count() {
            0 => format!("llvm.{name}"),
            overloads => format!("llvm.{name}.v{overloads}"),
        };
        let key = (result.to_string(), name.to_owned(), list(args.iter().map(|arg| &arg.ty)));
        self.intrinsics.entry(key).or_insert(unique).clone()
    }

    fn intrinsic(&mut self, result: &Ty, name: &str, args: &[&Val]) -> Val {
        let callee = self.declare(result, name, args);
        self.call(result, &callee, args, None)
    }

    fn convergent(&mut self, result: &Ty, name: &str, args: &[&Val]) -> Val {
        let callee = self.declare(result, name, args);
        self.call(result, &callee, args, self.function.token.clone())
    }
}

fn void() -> Ty {
    Ty::Other("void".into())
}

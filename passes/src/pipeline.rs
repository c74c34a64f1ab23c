//! The passes by name, and the order in which they run.

use dxil_ir::{Module, Result};

use crate::{interface, link, lower, memory, optimize, resources};

/// How much work a compile does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OptLevel {
    /// Only what legal DXIL needs.
    None,
    /// Optimise.
    #[default]
    Full,
}

/// What a pass knows besides the module.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Context {
    /// How much work to do.
    pub opt_level: OptLevel,
    /// The entry point to compile, when the module has several.
    pub entry: Option<String>,
}

/// A transformation of a module.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    /// Its name on the command line.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    /// The function that does it.
    pub run: fn(&mut Module, &Context) -> Result<()>,
}

impl Pass {
    /// The built-in pass called `name`.
    pub fn named(name: &str) -> Option<Self> {
        PASSES.iter().copied().find(|pass| pass.name == name)
    }
}

macro_rules! passes {
    ($($id:ident $name:literal $($module:ident)::+ $summary:literal;)*) => {
        $(const $id: Pass = Pass { name: $name, summary: $summary, run: $($module)::+::run };)*

        /// Every built-in pass.
        pub const PASSES: &[Pass] = &[$($id),*];
    };
}

passes! {
    RECORD_CBUFFERS "dxil-record-cbuffers" interface::record_cbuffers "Notes the names, types and offsets of cbuffer members, for reflection";
    CBUFFER_ACCESS "dxil-cbuffer-access" resources::cbuffer_access "Turns cbuffer members into addresses in their cbuffer";
    FINALIZE_LINKAGE "dxil-finalize-linkage" link::finalize_linkage "Picks the entry points and exports, and calls global constructors";
    INLINE "inline" link::inline "Copies every callee into the external functions";
    THREAD_CLEANUPS "thread-cleanups" optimize::thread_cleanups "Sends `break`, `continue` and `return` past clang's cleanup blocks";
    PACKED_VECTORS "dxil-packed-vectors" memory::packed_vectors "Loads and stores vectors of `i1` as integers";
    FIX_IRREDUCIBLE "fix-irreducible" lower::irreducible "Gives every cycle one way in";
    SROA "sroa" memory::sroa "Turns variables into SSA values";
    CBUFFER_MATRICES "dxil-cbuffer-matrices" resources::cbuffer_matrices "Reads a matrix in a cbuffer's struct by its columns";
    POINTER_MERGES "dxil-pointer-merges" memory::pointer_merges "Removes phis, selects and comparisons of pointers";
    MEMCPY_OPT "memcpyopt" memory::memcpy_opt "Removes the copies in and out of an `inout` argument";
    MEM_INTRINSICS "dxil-mem-intrinsics" memory::mem_intrinsics "Expands `memcpy`, `memmove` and `memset`";
    SIGNATURES "dxil-signatures" interface::signatures "Packs the signatures, and accesses inputs and outputs one scalar at a time";
    RESOURCE_ACCESS "dxil-resource-access" resources::access "Turns accesses to resources into DXIL operations";
    INTRINSIC_EXPANSION "dxil-intrinsic-expansion" lower::intrinsics "Writes arithmetic and wave intrinsics as DXIL operations";
    SCALARIZER "scalarizer" memory::scalarizer "Replaces vectors, arrays and structs with their scalars";
    SCALAR_OPS "dxil-scalar-ops" lower::scalar_ops "Does the three above in one sweep";
    INSTSIMPLIFY "instsimplify" optimize::instsimplify "Folds constants, simplifies algebra and follows known branches";
    EARLY_CSE "early-cse" optimize::early_cse "Does that, computes each value once, and forwards stores to loads";
    DCE "dce" optimize::dce "Removes instructions that no effect depends on";
    SIMPLIFY_CFG "simplifycfg" optimize::simplify_cfg "Merges blocks, and turns small branches into selects";
    LOOP_UNROLL "loop-unroll" optimize::unroll "Unrolls loops that ask for it or gain by it";
    LOOP_EXITS "unify-loop-exits" lower::loop_exits "Makes it plain where each loop ends";
    FORWARD_HANDLES "dxil-forward-handles" resources::forward_handles "Makes each handle where it is used";
    FLATTEN_ARRAYS "dxil-flatten-arrays" memory::flatten_arrays "Stores what is left in memory as flat arrays of one scalar";
    LICM "licm" optimize::licm "Moves invariant work out of loops";
    MERGE_ACCESSES "dxil-merge-accesses" optimize::merge_accesses "Merges and narrows accesses to raw and structured buffers";
    CONVERGENCE "dxil-convergence" lower::convergence "Keeps wave operations in their loops, and drops convergence tokens";
    STRUCTURE "dxil-structure" lower::structure "Gives loops one way in and round, switches only targets of their own, and joins an order";
    LEGALIZE "dxil-legalize" lower::legalize "Replaces the integer widths, instructions and addresses that DXIL lacks";
    RESOURCE_BINDINGS "dxil-resource-bindings" resources::bindings "Assigns implicit registers, and checks ranges and counters";
    OP_LOWER "dxil-op-lower" lower::op_lower "Lowers handles, lifetime markers and any intrinsic that is left";
    PREPARE "dxil-prepare" lower::prepare "Removes `undef`, `unreachable` and the rest of what the validator refuses";
    GLOBAL_DCE "globaldce" link::global_dce "Removes unused functions and globals";
    ROOT_SIGNATURE "dxil-root-signature" interface::root_signature "Checks the root signature against the bindings, and serialises it";
    TRANSLATE_METADATA "dxil-translate-metadata" interface::translate_metadata "Writes DXIL's entry points and flags, and drops other metadata and attributes";
    TYPED_POINTERS "dxil-typed-pointers" lower::typed_pointers "Gives every pointer the pointee type that LLVM 3.7 needs";
}

/// One flat function for each entry point, of scalars and DXIL operations.
const FLATTEN: &[Pass] = &[
    RECORD_CBUFFERS,
    CBUFFER_ACCESS,
    FINALIZE_LINKAGE,
    INLINE,
    THREAD_CLEANUPS,
    PACKED_VECTORS,
    FIX_IRREDUCIBLE,
    SROA,
    CBUFFER_MATRICES,
    POINTER_MERGES,
    MEMCPY_OPT,
    MEM_INTRINSICS,
    SROA,
    SIGNATURES,
    SCALAR_OPS,
];

/// Handles and variables are given their last form as late as possible, when most have been folded away.
const OPTIMIZE: &[Pass] = &[
    EARLY_CSE,
    DCE,
    SIMPLIFY_CFG,
    LOOP_UNROLL,
    SROA,
    LOOP_EXITS,
    FORWARD_HANDLES,
    FLATTEN_ARRAYS,
    LICM,
    EARLY_CSE,
    DCE,
    SIMPLIFY_CFG,
    DCE,
    MERGE_ACCESSES,
];

/// What legal DXIL needs of the same stretch.
const UNOPTIMIZED: &[Pass] =
    &[INSTSIMPLIFY, DCE, LOOP_EXITS, FORWARD_HANDLES, FLATTEN_ARRAYS, INSTSIMPLIFY, DCE];

/// DXIL's own rules, bindings and metadata.
const FINISH: &[Pass] = &[
    CONVERGENCE,
    STRUCTURE,
    LEGALIZE,
    RESOURCE_BINDINGS,
    OP_LOWER,
    PREPARE,
    GLOBAL_DCE,
    ROOT_SIGNATURE,
    TRANSLATE_METADATA,
    TYPED_POINTERS,
];

/// A flat list of passes.
#[derive(Clone, Debug)]
pub struct Pipeline {
    /// The passes, in order. One may come more than once.
    pub passes: Vec<Pass>,
}

impl Pipeline {
    /// The passes that take a front end's output to DXIL.
    pub fn new(level: OptLevel) -> Self {
        let middle = match level {
            OptLevel::None => UNOPTIMIZED,
            OptLevel::Full => OPTIMIZE,
        };
        Self { passes: [FLATTEN, middle, FINISH].concat() }
    }

    /// Adds `pass` after the first one called `name`.
    ///
    /// # Errors
    /// No pass is called that.
    pub fn insert_after(&mut self, name: &str, pass: Pass) -> Result<()> {
        let Some(index) = self.passes.iter().position(|known| known.name == name) else {
            dxil_ir::bail!(dxil_ir::SourcePos::NONE, "the pipeline has no pass called `{name}`");
        };
        self.passes.insert(index + 1, pass);
        Ok(())
    }
}

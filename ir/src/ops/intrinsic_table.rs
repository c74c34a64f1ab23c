//! Every intrinsic that can be compiled. One that a single DXIL operation does is only a row here.
//!
//! A row is: name, spellings, effects, signature, and after `=>` the DXIL operation for each lane.

use crate::{DxOp, Effects, IntrinsicInfo, Slot, Type};

macro_rules! intrinsics {
    (@direct) => { None };
    (@direct $op:ident $($extra:literal)*) => { Some((DxOp::$op, &[$($extra),*])) };
    ($($variant:ident $name:literal $(| $alias:literal)* $effects:ident ($($param:expr),*) -> $result:expr
        $(=> $op:ident $($extra:literal)*)?;)*) => {
        /// An `llvm.*` intrinsic.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u32)]
        pub enum Intrinsic {
            $(#[doc = concat!("`llvm.", $name, "`")] $variant,)*
        }

        impl Intrinsic {
            /// Every intrinsic.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub(super) fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name $(| $alias)* => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// Its row of the table.
            #[inline]
            pub fn info(self) -> &'static IntrinsicInfo {
                static ROWS: &[IntrinsicInfo] = &[$(IntrinsicInfo {
                    name: $name,
                    effects: $effects,
                    result: $result,
                    params: &[$($param),*],
                    direct: intrinsics!(@direct $($op $($extra)*)?),
                }),*];
                &ROWS[self as usize]
            }
        }
    };
}

const PURE: Effects = Effects::empty();
const READS: Effects = Effects::READS;
const WRITES: Effects = Effects::WRITES;
const UPDATES: Effects = READS.union(WRITES);
const LANES: Effects = Effects::CONVERGENT;
const SAMPLES: Effects = READS.union(LANES);
const SYNCS: Effects = Effects::all();

use Slot::{
    AnyInt, AnyNumbers, Coordinates, Element, Handle, Location, Optional, Pair, Pointer, Row, Shaped, Varying,
};
use Slot::{ShapedInts, WithExponent, WithOverflow, WithStatus};
const F: Slot = Slot::Floats;
const I: Slot = Slot::Ints;
const N: Slot = Slot::Numbers;
const VOID: Slot = Slot::Fixed(Type::VOID);
const TOKEN: Slot = Slot::Fixed(Type::TOKEN);
const I1: Slot = Slot::Fixed(Type::I1);
const I8: Slot = Slot::Fixed(Type::I8);
const I32: Slot = Slot::Fixed(Type::I32);
const F16: Slot = Slot::Fixed(Type::F16);
const F32: Slot = Slot::Fixed(Type::F32);
const F64: Slot = Slot::Fixed(Type::F64);
const BOOLS: Slot = Shaped(Type::I1);
const WORDS: Slot = Shaped(Type::I32);

intrinsics! {
    // Floats
    FAbs "fabs" PURE (F) -> F => FAbs;
    Sqrt "sqrt" PURE (F) -> F => Sqrt;
    Sin "sin" PURE (F) -> F => Sin;
    Cos "cos" PURE (F) -> F => Cos;
    Tan "tan" PURE (F) -> F => Tan;
    Asin "asin" PURE (F) -> F => Asin;
    Acos "acos" PURE (F) -> F => Acos;
    Atan "atan" PURE (F) -> F => Atan;
    Sinh "sinh" PURE (F) -> F => Hsin;
    Cosh "cosh" PURE (F) -> F => Hcos;
    Tanh "tanh" PURE (F) -> F => Htan;
    Exp2 "exp2" PURE (F) -> F => Exp;
    Log2 "log2" PURE (F) -> F => Log;
    Floor "floor" PURE (F) -> F => RoundNi;
    Ceil "ceil" PURE (F) -> F => RoundPi;
    Trunc "trunc" PURE (F) -> F => RoundZ;
    RoundEven "roundeven" | "rint" | "nearbyint" PURE (F) -> F => RoundNe;
    MaxNum "maxnum" | "maximumnum" PURE (F, F) -> F => FMax;
    MinNum "minnum" | "minimumnum" PURE (F, F) -> F => FMin;
    FMulAdd "fmuladd" PURE (F, F, F) -> F => FMad;
    Fma "fma" PURE (F, F, F) -> F;
    Maximum "maximum" PURE (F, F) -> F;
    Minimum "minimum" PURE (F, F) -> F;
    Round "round" PURE (F) -> F;
    LRound "lround" | "llround" PURE (F) -> ShapedInts;
    LRint "lrint" | "llrint" PURE (F) -> ShapedInts;
    Exp "exp" PURE (F) -> F;
    Exp10 "exp10" PURE (F) -> F;
    Log "log" PURE (F) -> F;
    Log10 "log10" PURE (F) -> F;
    Pow "pow" PURE (F, F) -> F;
    PowI "powi" PURE (F, AnyInt) -> F;
    Ldexp "ldexp" PURE (F, ShapedInts) -> F;
    Frexp "frexp" PURE (F) -> WithExponent;
    Atan2 "atan2" PURE (F, F) -> F;
    CopySign "copysign" PURE (F, F) -> F;
    Canonicalize "canonicalize" | "arithmetic.fence" PURE (F) -> F;
    IsFpClass "is.fpclass" PURE (F, I32) -> BOOLS;
    SinCos "sincos" PURE (F) -> Pair(&F);
    Modf "modf" PURE (F) -> Pair(&F);
    FpToSiSat "fptosi.sat" PURE (F) -> ShapedInts;
    FpToUiSat "fptoui.sat" PURE (F) -> ShapedInts;
    Saturate "dx.saturate" PURE (F) -> F => Saturate;
    Frac "dx.frac" PURE (F) -> F => Frc;
    Rsqrt "dx.rsqrt" PURE (F) -> F => Rsqrt;
    IsInf "dx.isinf" PURE (F) -> BOOLS => IsInf;
    IsNan "dx.isnan" PURE (F) -> BOOLS => IsNaN;
    NClamp "dx.nclamp" PURE (F, F, F) -> F;
    Lerp "dx.lerp" PURE (F, F, F) -> F;
    Step "dx.step" PURE (F, F) -> F;
    Degrees "dx.degrees" PURE (F) -> F;
    Radians "dx.radians" PURE (F) -> F;
    Sign "dx.sign" PURE (N) -> WORDS;
    AsDouble "dx.asdouble" PURE (WORDS, I) -> Shaped(Type::F64) => MakeDouble;
    SplitDouble "dx.splitdouble" PURE (F) -> Pair(&WORDS);
    F16ToF32 "dx.legacyf16tof32" PURE (I) -> Shaped(Type::F32) => LegacyF16ToF32;
    F32ToF16 "dx.legacyf32tof16" PURE (F) -> WORDS => LegacyF32ToF16;

    // Integers
    SMax "smax" PURE (I, I) -> I => IMax;
    SMin "smin" PURE (I, I) -> I => IMin;
    UMax "umax" PURE (I, I) -> I => UMax;
    UMin "umin" PURE (I, I) -> I => UMin;
    BitReverse "bitreverse" PURE (I) -> I => Bfrev;
    Abs "abs" PURE (I, Optional(&I1)) -> I;
    CtPop "ctpop" PURE (I) -> I;
    Ctlz "ctlz" PURE (I, I1) -> I;
    Cttz "cttz" PURE (I, I1) -> I;
    BSwap "bswap" PURE (I) -> I;
    Fshl "fshl" PURE (I, I, I) -> I;
    Fshr "fshr" PURE (I, I, I) -> I;
    SCmp "scmp" PURE (I, I) -> ShapedInts;
    UCmp "ucmp" PURE (I, I) -> ShapedInts;
    UAddSat "uadd.sat" PURE (I, I) -> I;
    USubSat "usub.sat" PURE (I, I) -> I;
    SAddSat "sadd.sat" PURE (I, I) -> I;
    SSubSat "ssub.sat" PURE (I, I) -> I;
    UShlSat "ushl.sat" PURE (I, I) -> I;
    SShlSat "sshl.sat" PURE (I, I) -> I;
    UAddOverflow "uadd.with.overflow" PURE (I, I) -> WithOverflow;
    USubOverflow "usub.with.overflow" PURE (I, I) -> WithOverflow;
    UMulOverflow "umul.with.overflow" PURE (I, I) -> WithOverflow;
    SAddOverflow "sadd.with.overflow" PURE (I, I) -> WithOverflow;
    SSubOverflow "ssub.with.overflow" PURE (I, I) -> WithOverflow;
    SMulOverflow "smul.with.overflow" PURE (I, I) -> WithOverflow;
    Expect "expect" | "expect.with.probability" PURE (I, I, Optional(&F64)) -> I;
    IMad "dx.imad" PURE (I, I, I) -> I => IMad;
    UMad "dx.umad" PURE (I, I, I) -> I => UMad;
    IMul "dx.imul" PURE (I, I) -> Pair(&I);
    UMul "dx.umul" PURE (I, I) -> Pair(&I);
    SClamp "dx.sclamp" PURE (I, I, I) -> I;
    UClamp "dx.uclamp" PURE (I, I, I) -> I;
    FirstBitLow "dx.firstbitlow" PURE (I) -> WORDS => FirstbitLo;
    FirstBitUHigh "dx.firstbituhigh" PURE (I) -> WORDS => FirstbitHi;
    FirstBitSHigh "dx.firstbitshigh" PURE (I) -> WORDS => FirstbitSHi;
    Dot4AddI8 "dx.dot4add.i8packed" PURE (I32, I32, I32) -> I32 => Dot4AddI8Packed;
    Dot4AddU8 "dx.dot4add.u8packed" PURE (I32, I32, I32) -> I32 => Dot4AddU8Packed;

    // Across the lanes of a vector
    All "dx.all" PURE (N) -> I1;
    Any "dx.any" PURE (N) -> I1;
    FDot "dx.fdot" PURE (F, F) -> Element;
    SDot "dx.sdot" PURE (I, I) -> Element;
    UDot "dx.udot" PURE (I, I) -> Element;
    Dot2 "dx.dot2" PURE (F, F, F, F) -> F => Dot2;
    Dot3 "dx.dot3" PURE (F, F, F, F, F, F) -> F => Dot3;
    Dot4 "dx.dot4" PURE (F, F, F, F, F, F, F, F) -> F => Dot4;
    Dot2Add "dx.dot2add" PURE (F32, F16, F16, F16, F16) -> F32 => Dot2AddHalf;
    Cross "dx.cross" PURE (F, F) -> F;
    Normalize "dx.normalize" PURE (F) -> F;
    Length "dx.length" PURE (F) -> Element;
    ReduceAdd "vector.reduce.add" PURE (I) -> Element;
    ReduceMul "vector.reduce.mul" PURE (I) -> Element;
    ReduceAnd "vector.reduce.and" PURE (I) -> Element;
    ReduceOr "vector.reduce.or" PURE (I) -> Element;
    ReduceXor "vector.reduce.xor" PURE (I) -> Element;
    ReduceSMax "vector.reduce.smax" PURE (I) -> Element;
    ReduceSMin "vector.reduce.smin" PURE (I) -> Element;
    ReduceUMax "vector.reduce.umax" PURE (I) -> Element;
    ReduceUMin "vector.reduce.umin" PURE (I) -> Element;
    ReduceFMax "vector.reduce.fmax" PURE (F) -> Element;
    ReduceFMin "vector.reduce.fmin" PURE (F) -> Element;
    ReduceFMaximum "vector.reduce.fmaximum" PURE (F) -> Element;
    ReduceFMinimum "vector.reduce.fminimum" PURE (F) -> Element;
    ReduceFAdd "vector.reduce.fadd" PURE (Element, F) -> Element;
    ReduceFMul "vector.reduce.fmul" PURE (Element, F) -> Element;
    Reverse "vector.reverse" PURE (N) -> N;
    MatrixMultiply "matrix.multiply" PURE (AnyNumbers, AnyNumbers, I32, I32, I32) -> N;
    MatrixTranspose "matrix.transpose" PURE (N, I32, I32) -> N;

    // Threads, waves and quads
    ThreadId "dx.thread.id" PURE (I32) -> I32 => ThreadId;
    GroupId "dx.group.id" PURE (I32) -> I32 => GroupId;
    ThreadIdInGroup "dx.thread.id.in.group" PURE (I32) -> I32 => ThreadIdInGroup;
    FlatThreadId "dx.flattened.thread.id.in.group" PURE () -> I32 => FlattenedThreadIdInGroup;
    GroupBarrier "dx.group.memory.barrier" SYNCS () -> VOID => Barrier 8;
    GroupBarrierSync "dx.group.memory.barrier.with.group.sync" SYNCS () -> VOID => Barrier 9;
    DeviceBarrier "dx.device.memory.barrier" SYNCS () -> VOID => Barrier 2;
    DeviceBarrierSync "dx.device.memory.barrier.with.group.sync" SYNCS () -> VOID => Barrier 3;
    AllBarrier "dx.all.memory.barrier" SYNCS () -> VOID => Barrier 10;
    AllBarrierSync "dx.all.memory.barrier.with.group.sync" SYNCS () -> VOID => Barrier 11;
    WaveIsFirstLane "dx.wave.is.first.lane" LANES () -> I1 => WaveIsFirstLane;
    WaveLaneIndex "dx.wave.getlaneindex" LANES () -> I32 => WaveGetLaneIndex;
    WaveLaneCount "dx.wave.get.lane.count" LANES () -> I32 => WaveGetLaneCount;
    WaveAny "dx.wave.any" LANES (I1) -> I1 => WaveAnyTrue;
    WaveAll "dx.wave.all" LANES (I1) -> I1 => WaveAllTrue;
    WaveAllEqual "dx.wave.all.equal" LANES (N) -> BOOLS => WaveActiveAllEqual;
    WaveBallot "dx.wave.ballot" LANES (I1) -> Row(4);
    WaveCountBits "dx.wave.active.countbits" LANES (I1) -> I32 => WaveAllBitCount;
    WavePrefixCountBits "dx.wave.prefix.bit.count" LANES (I1) -> I32 => WavePrefixBitCount;
    WaveReadLane "dx.wave.readlane" LANES (N, I32) -> N => WaveReadLaneAt;
    WaveReadFirstLane "dx.wave.readlane.first" LANES (N) -> N => WaveReadLaneFirst;
    WaveSum "dx.wave.reduce.sum" LANES (N) -> N => WaveActiveOp 0 0;
    WaveUSum "dx.wave.reduce.usum" LANES (I) -> I => WaveActiveOp 0 1;
    WaveProduct "dx.wave.product" LANES (N) -> N => WaveActiveOp 1 0;
    WaveUProduct "dx.wave.uproduct" LANES (I) -> I => WaveActiveOp 1 1;
    WaveMin "dx.wave.reduce.min" LANES (N) -> N => WaveActiveOp 2 0;
    WaveUMin "dx.wave.reduce.umin" LANES (I) -> I => WaveActiveOp 2 1;
    WaveMax "dx.wave.reduce.max" LANES (N) -> N => WaveActiveOp 3 0;
    WaveUMax "dx.wave.reduce.umax" LANES (I) -> I => WaveActiveOp 3 1;
    WaveAnd "dx.wave.reduce.and" LANES (I) -> I => WaveActiveBit 0;
    WaveOr "dx.wave.reduce.or" LANES (I) -> I => WaveActiveBit 1;
    WaveXor "dx.wave.reduce.xor" LANES (I) -> I => WaveActiveBit 2;
    WavePrefixSum "dx.wave.prefix.sum" LANES (N) -> N => WavePrefixOp 0 0;
    WavePrefixUSum "dx.wave.prefix.usum" LANES (I) -> I => WavePrefixOp 0 1;
    WavePrefixProduct "dx.wave.prefix.product" LANES (N) -> N => WavePrefixOp 1 0;
    WavePrefixUProduct "dx.wave.prefix.uproduct" LANES (I) -> I => WavePrefixOp 1 1;
    QuadAcrossX "dx.quad.read.across.x" LANES (N) -> N => QuadOp 0;
    QuadAcrossY "dx.quad.read.across.y" LANES (N) -> N => QuadOp 1;
    QuadAcrossDiagonal "dx.quad.read.across.diagonal" LANES (N) -> N => QuadOp 2;
    ConvergenceEntry "experimental.convergence.entry" LANES () -> TOKEN;
    ConvergenceAnchor "experimental.convergence.anchor" LANES () -> TOKEN;
    ConvergenceLoop "experimental.convergence.loop" LANES () -> TOKEN;
    // Ours: always true, though no optimiser may know it. It guards the edge that keeps a block in its loop.
    Break "dx.break" PURE () -> I1;

    // Graphics
    DdxCoarse "dx.ddx.coarse" LANES (F) -> F => DerivCoarseX;
    DdyCoarse "dx.ddy.coarse" LANES (F) -> F => DerivCoarseY;
    DdxFine "dx.ddx.fine" LANES (F) -> F => DerivFineX;
    DdyFine "dx.ddy.fine" LANES (F) -> F => DerivFineY;
    Discard "dx.discard" UPDATES (I1) -> VOID => Discard;
    // Clang 22 and 23 pass more placeholders. Their forms are read, so that they can be refused by name.
    LoadInput "dx.load.input" PURE (I32, I32, Optional(&I32), I8, I32) -> Varying;
    StoreOutput "dx.store.output" WRITES (I32, I32, Optional(&I32), I8, Varying, Optional(&Varying)) -> VOID;

    // Memory
    MemCpy "memcpy" | "memcpy.inline" UPDATES (Pointer, Pointer, AnyInt, Optional(&I32), I1) -> VOID;
    MemMove "memmove" UPDATES (Pointer, Pointer, AnyInt, Optional(&I32), I1) -> VOID;
    MemSet "memset" | "memset.inline" WRITES (Pointer, I8, AnyInt, Optional(&I32), I1) -> VOID;
    LifetimeStart "lifetime.start" UPDATES (Optional(&AnyInt), Pointer) -> VOID;
    LifetimeEnd "lifetime.end" UPDATES (Optional(&AnyInt), Pointer) -> VOID;
    Assume "assume" PURE (I1) -> VOID;
    InterlockedAdd "dx.interlocked.add" UPDATES (Pointer, I) -> I;
    InterlockedOr "dx.interlocked.or" UPDATES (Pointer, I) -> I;

    // Handles. A binding is: space, first register, count, index, non-uniform (to LLVM 21), name (from 21).
    HandleFromBinding "dx.resource.handlefrombinding" | "dx.handle.fromBinding" PURE (I32, I32, I32, I32, Optional(&I1), Optional(&Pointer)) -> Handle;
    HandleFromImplicitBinding "dx.resource.handlefromimplicitbinding" PURE (I32, I32, I32, I32, Optional(&I1), Optional(&Pointer)) -> Handle;
    HandleFromHeap "dx.resource.handlefromheap" PURE (I32, Optional(&I1)) -> Handle;
    NonUniformIndex "dx.resource.nonuniformindex" PURE (I32) -> I32;
    CastHandle "dx.resource.casthandle" | "dx.cast.handle" PURE (Handle) -> Handle;
    GetPointer "dx.resource.getpointer" PURE (Handle, Coordinates) -> Pointer;
    GetBasePointer "dx.resource.getbasepointer" PURE (Handle) -> Pointer;

    // Buffers
    LoadTyped "dx.resource.load.typedbuffer" | "dx.typedBufferLoad.checkbit" | "dx.resource.loadchecked.typedbuffer" READS (Handle, I32) -> WithStatus;
    LoadTypedValue "dx.typedBufferLoad" READS (Handle, I32) -> N;
    StoreTyped "dx.resource.store.typedbuffer" WRITES (Handle, I32, N) -> VOID;
    StoreTypedValue "dx.typedBufferStore" WRITES (Handle, I32, N) -> VOID;
    LoadRaw "dx.resource.load.rawbuffer" READS (Handle, I32, I32) -> WithStatus;
    StoreRaw "dx.resource.store.rawbuffer" WRITES (Handle, I32, I32, N) -> VOID;
    LoadRow2 "dx.resource.load.cbufferrow.2" READS (Handle, I32) -> Row(2);
    LoadRow4 "dx.resource.load.cbufferrow.4" READS (Handle, I32) -> Row(4);
    LoadRow8 "dx.resource.load.cbufferrow.8" READS (Handle, I32) -> Row(8);
    UpdateCounter "dx.resource.updatecounter" | "dx.bufferUpdateCounter" | "dx.updateCounter" UPDATES (Handle, I8) -> I32 => BufferUpdateCounter;
    AtomicBinOp "dx.resource.atomic.binop" UPDATES (Handle, I32, I32, I32, I32, I) -> I => AtomicBinOp;
    AtomicCompareExchange "dx.resource.atomic.compare.exchange" UPDATES (Handle, I32, I32, I, I) -> I;
    DimensionsX "dx.resource.getdimensions.x" READS (Handle) -> I32;
    DimensionsXy "dx.resource.getdimensions.xy" READS (Handle) -> Coordinates;
    DimensionsLevelsXy "dx.resource.getdimensions.levels.xy" READS (Handle, I32) -> Coordinates;

    // Textures
    LoadLevel "dx.resource.load.level" READS (Handle, Coordinates, I32, Coordinates) -> N;
    LoadSample "dx.resource.load.ms" READS (Handle, Coordinates, I32, Coordinates) -> N;
    StoreTexture "dx.resource.store.texture" WRITES (Handle, Coordinates, N) -> VOID;
    Sample "dx.resource.sample" SAMPLES (Handle, Handle, Location, Coordinates) -> N;
    SampleClamp "dx.resource.sample.clamp" SAMPLES (Handle, Handle, Location, Coordinates, F32) -> N;
    SampleBias "dx.resource.samplebias" SAMPLES (Handle, Handle, Location, F32, Coordinates) -> N;
    SampleBiasClamp "dx.resource.samplebias.clamp" SAMPLES (Handle, Handle, Location, F32, Coordinates, F32) -> N;
    SampleGrad "dx.resource.samplegrad" READS (Handle, Handle, Location, Location, Location, Coordinates) -> N;
    SampleGradClamp "dx.resource.samplegrad.clamp" READS (Handle, Handle, Location, Location, Location, Coordinates, F32) -> N;
    SampleLevel "dx.resource.samplelevel" READS (Handle, Handle, Location, F32, Coordinates) -> N;
    SampleCmp "dx.resource.samplecmp" SAMPLES (Handle, Handle, Location, F32, Coordinates) -> N;
    SampleCmpClamp "dx.resource.samplecmp.clamp" SAMPLES (Handle, Handle, Location, F32, Coordinates, F32) -> N;
    SampleCmpLevelZero "dx.resource.samplecmplevelzero" READS (Handle, Handle, Location, F32, Coordinates) -> N;
    Gather "dx.resource.gather" READS (Handle, Handle, Location, I32, Coordinates) -> N;
    GatherCmp "dx.resource.gather.cmp" READS (Handle, Handle, Location, F32, I32, Coordinates) -> N;
    CalculateLod "dx.resource.calculate.lod" SAMPLES (Handle, Handle, Location) -> F32;
    CalculateLodUnclamped "dx.resource.calculate.lod.unclamped" SAMPLES (Handle, Handle, Location) -> F32;
}

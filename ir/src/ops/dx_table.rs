//! Every DXIL operation up to shader model 6.8. Adding one is adding a row.
//!
//! A row is: opcode, name, class, overloads, memory use, family, minor shader model, stages, signature.

use crate::{Attributes, DxFamily, DxOpInfo, DxParam, DxStruct, DxType, Effects, ShaderModel, Stage, Type};

macro_rules! dx_ops {
    (@is_const) => { false };
    (@is_const const) => { true };
    ($($code:literal $name:ident $class:ident $overloads:literal $memory:ident $family:ident $model:literal
        [$stages:expr] ($($param:ident: $ty:ident $(= $marker:tt)?),*) -> $result:ident;)*) => {
        /// A DXIL operation: a call to `dx.op.*`. Its discriminant is its opcode.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u32)]
        pub enum DxOp {
            $(#[doc = concat!("`dx.op.", stringify!($class), "(", $code, $(", ", stringify!($param),)* ")`")]
            $name = $code,)*
        }

        impl DxOp {
            /// Every operation, by opcode.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The operation with this opcode.
            pub fn from_opcode(opcode: u32) -> Option<Self> {
                match opcode {
                    $($code => Some(Self::$name),)*
                    _ => None,
                }
            }

            /// Its row of the table.
            #[inline]
            pub fn info(self) -> &'static DxOpInfo {
                // A static, so that each crate which inlines this does not get a copy of the table.
                static ROWS: &[DxOpInfo] = &[$(DxOpInfo {
                    name: stringify!($name),
                    class: stringify!($class),
                    overloads: $overloads,
                    attributes: $memory.0,
                    effects: effects($memory.1, DxFamily::$family),
                    family: DxFamily::$family,
                    model: ShaderModel($model),
                    stages: $stages,
                    result: $result,
                    params: &[$(DxParam {
                        ty: $ty,
                        is_const: dx_ops!(@is_const $($marker)?),
                    }),*],
                    names: concat!($(stringify!($param), " "),*),
                    overloaded_param: super::dx::first_overloaded(&[$($ty),*]),
                    first_overload: $overloads.as_bytes()[0],
                }),*];
                // Some opcodes are reserved, and have no row.
                static ROW_OF: [u16; DxOp::ALL[DxOp::ALL.len() - 1] as usize + 1] = {
                    enum Row { $($name),* }
                    let mut rows = [0; _];
                    $(rows[$code] = Row::$name as u16;)*
                    rows
                };
                &ROWS[usize::from(ROW_OF[self as usize])]
            }
        }
    };
}

/// A wave operation touches no memory: DXIL declares that it may, only to hold it in place.
const fn effects(memory: Effects, family: DxFamily) -> Effects {
    match family {
        DxFamily::Plain => memory,
        DxFamily::Wave => Effects::CONVERGENT,
        DxFamily::Gradient => memory.union(Effects::CONVERGENT),
    }
}

const PURE: (Attributes, Effects) = (Attributes::READNONE, Effects::empty());
const READS: (Attributes, Effects) = (Attributes::READONLY, Effects::READS);
const ANY: (Attributes, Effects) = (Attributes::empty(), Effects::READS.union(Effects::WRITES));
const SYNCS: (Attributes, Effects) = (Attributes::NODUPLICATE, Effects::all());
const EXITS: (Attributes, Effects) = (Attributes::NORETURN, ANY.1);

const PS: u16 = 1 << Stage::Pixel as u16;
const VS: u16 = 1 << Stage::Vertex as u16;
const GS: u16 = 1 << Stage::Geometry as u16;
const HS: u16 = 1 << Stage::Hull as u16;
const DS: u16 = 1 << Stage::Domain as u16;
const CS: u16 = 1 << Stage::Compute as u16;
const LIB: u16 = 1 << Stage::Library as u16;
const RAYGEN: u16 = 1 << Stage::RayGeneration as u16;
const INTERSECT: u16 = 1 << Stage::Intersection as u16;
const ANYHIT: u16 = 1 << Stage::AnyHit as u16;
const CLOSEST: u16 = 1 << Stage::ClosestHit as u16;
const MISS: u16 = 1 << Stage::Miss as u16;
const CALLABLE: u16 = 1 << Stage::Callable as u16;
const MS: u16 = 1 << Stage::Mesh as u16;
const AS: u16 = 1 << Stage::Amplification as u16;
const WORK_NODE: u16 = 1 << Stage::Node as u16;
const GROUPS: u16 = CS | MS | AS | WORK_NODE;
const QUADS: u16 = GROUPS | PS | LIB;
const ALL: u16 = u16::MAX;

const VOID: DxType = DxType::Fixed(Type::VOID);
const I1: DxType = DxType::Fixed(Type::I1);
const I8: DxType = DxType::Fixed(Type::I8);
const I16: DxType = DxType::Fixed(Type::I16);
const I32: DxType = DxType::Fixed(Type::I32);
const I64: DxType = DxType::Fixed(Type::I64);
const F16: DxType = DxType::Fixed(Type::F16);
const F32: DxType = DxType::Fixed(Type::F32);
const F64: DxType = DxType::Fixed(Type::F64);
const PTR: DxType = DxType::Fixed(Type::PTR);
const T: DxType = DxType::Overload;
const RES_RET: DxType = DxType::ResRet;
const CBUF_RET: DxType = DxType::CBufRet;
const FOUR: DxType = DxType::Four;
const HANDLE: DxType = DxType::Handle;
const NODE: DxType = DxType::OtherHandle(&DxStruct { name: "dx.types.NodeHandle", fields: &[Type::PTR] });
const RECORD: DxType =
    DxType::OtherHandle(&DxStruct { name: "dx.types.NodeRecordHandle", fields: &[Type::PTR] });
const TWO_I32: DxType = DxType::Struct(&DxStruct { name: "dx.types.twoi32", fields: &[Type::I32; 2] });
const FOUR_I32: DxType = DxType::Struct(&DxStruct { name: "dx.types.fouri32", fields: &[Type::I32; 4] });
const I32_CARRY: DxType = DxType::Struct(&DxStruct { name: "dx.types.i32c", fields: &[Type::I32, Type::I1] });
const DIMENSIONS: DxType = DxType::Struct(&DxStruct { name: "dx.types.Dimensions", fields: &[Type::I32; 4] });
const SAMPLE_POS: DxType = DxType::Struct(&DxStruct { name: "dx.types.SamplePos", fields: &[Type::F32; 2] });
const SPLIT_DOUBLE: DxType =
    DxType::Struct(&DxStruct { name: "dx.types.splitdouble", fields: &[Type::I32; 2] });
const RES_PROPERTIES: DxType =
    DxType::Struct(&DxStruct { name: "dx.types.ResourceProperties", fields: &[Type::I32; 2] });
const RES_BIND: DxType = DxType::Struct(&DxStruct {
    name: "dx.types.ResBind",
    fields: &[Type::I32, Type::I32, Type::I32, Type::I8],
});
const NODE_INFO: DxType = DxType::Struct(&DxStruct { name: "dx.types.NodeInfo", fields: &[Type::I32; 2] });
const RECORD_INFO: DxType =
    DxType::Struct(&DxStruct { name: "dx.types.NodeRecordInfo", fields: &[Type::I32; 2] });

dx_ops! {
    0 TempRegLoad tempRegLoad "hfwi" READS Plain 0 [ALL] (index: I32) -> T;
    1 TempRegStore tempRegStore "hfwi" ANY Plain 0 [ALL] (index: I32, value: T) -> VOID;
    2 MinPrecXRegLoad minPrecXRegLoad "hw" READS Plain 0 [ALL] (regIndex: PTR, index: I32, component: I8) -> T;
    3 MinPrecXRegStore minPrecXRegStore "hw" ANY Plain 0 [ALL] (regIndex: PTR, index: I32, component: I8, value: T) -> VOID;
    4 LoadInput loadInput "hfwi" PURE Plain 0 [ALL] (inputSigId: I32, rowIndex: I32, colIndex: I8, gsVertexAxis: I32) -> T;
    5 StoreOutput storeOutput "hfwi" ANY Plain 0 [ALL] (outputSigId: I32, rowIndex: I32, colIndex: I8, value: T) -> VOID;
    6 FAbs unary "hfd" PURE Plain 0 [ALL] (value: T) -> T;
    7 Saturate unary "hfd" PURE Plain 0 [ALL] (value: T) -> T;
    8 IsNaN isSpecialFloat "hf" PURE Plain 0 [ALL] (value: T) -> I1;
    9 IsInf isSpecialFloat "hf" PURE Plain 0 [ALL] (value: T) -> I1;
    10 IsFinite isSpecialFloat "hf" PURE Plain 0 [ALL] (value: T) -> I1;
    11 IsNormal isSpecialFloat "hf" PURE Plain 0 [ALL] (value: T) -> I1;
    12 Cos unary "hf" PURE Plain 0 [ALL] (value: T) -> T;
    13 Sin unary "hf" PURE Plain 0 [ALL] (value: T) -> T;
    14 Tan unary "hf" PURE Plain 0 [ALL] (value: T) -> T;
    15 Acos unary "hf" PURE Plain 0 [ALL] (value: T) -> T;
    16 Asin unary "hf" PURE Plain 0 [ALL] (value: T) -> T;
    17 Atan unary "hf" PURE Plain 0 [ALL] (value: T) -> T;
    18 Hcos unary "hf" PURE Plain 0 [ALL] (value: T) -> T;
    19 Hsin unary "hf" PURE Plain 0 [ALL] (value: T) -> T;
    20 Htan unary "hf" PURE Plain 0 [ALL] (value: T) -> T;
    21 Exp unary "hf" PURE Plain 0 [ALL] (value: T) -> T;
    22 Frc unary "hf" PURE Plain 0 [ALL] (value: T) -> T;
    23 Log unary "hf" PURE Plain 0 [ALL] (value: T) -> T;
    24 Sqrt unary "hf" PURE Plain 0 [ALL] (value: T) -> T;
    25 Rsqrt unary "hf" PURE Plain 0 [ALL] (value: T) -> T;
    26 RoundNe unary "hf" PURE Plain 0 [ALL] (value: T) -> T;
    27 RoundNi unary "hf" PURE Plain 0 [ALL] (value: T) -> T;
    28 RoundPi unary "hf" PURE Plain 0 [ALL] (value: T) -> T;
    29 RoundZ unary "hf" PURE Plain 0 [ALL] (value: T) -> T;
    30 Bfrev unary "wil" PURE Plain 0 [ALL] (value: T) -> T;
    31 Countbits unaryBits "wil" PURE Plain 0 [ALL] (value: T) -> I32;
    32 FirstbitLo unaryBits "wil" PURE Plain 0 [ALL] (value: T) -> I32;
    33 FirstbitHi unaryBits "wil" PURE Plain 0 [ALL] (value: T) -> I32;
    34 FirstbitSHi unaryBits "wil" PURE Plain 0 [ALL] (value: T) -> I32;
    35 FMax binary "hfd" PURE Plain 0 [ALL] (a: T, b: T) -> T;
    36 FMin binary "hfd" PURE Plain 0 [ALL] (a: T, b: T) -> T;
    37 IMax binary "wil" PURE Plain 0 [ALL] (a: T, b: T) -> T;
    38 IMin binary "wil" PURE Plain 0 [ALL] (a: T, b: T) -> T;
    39 UMax binary "wil" PURE Plain 0 [ALL] (a: T, b: T) -> T;
    40 UMin binary "wil" PURE Plain 0 [ALL] (a: T, b: T) -> T;
    41 IMul binaryWithTwoOuts "i" PURE Plain 0 [ALL] (a: T, b: T) -> TWO_I32;
    42 UMul binaryWithTwoOuts "i" PURE Plain 0 [ALL] (a: T, b: T) -> TWO_I32;
    43 UDiv binaryWithTwoOuts "i" PURE Plain 0 [ALL] (a: T, b: T) -> TWO_I32;
    44 UAddc binaryWithCarryOrBorrow "i" PURE Plain 0 [ALL] (a: T, b: T) -> I32_CARRY;
    45 USubb binaryWithCarryOrBorrow "i" PURE Plain 0 [ALL] (a: T, b: T) -> I32_CARRY;
    46 FMad tertiary "hfd" PURE Plain 0 [ALL] (a: T, b: T, c: T) -> T;
    47 Fma tertiary "d" PURE Plain 0 [ALL] (a: T, b: T, c: T) -> T;
    48 IMad tertiary "wil" PURE Plain 0 [ALL] (a: T, b: T, c: T) -> T;
    49 UMad tertiary "wil" PURE Plain 0 [ALL] (a: T, b: T, c: T) -> T;
    50 Msad tertiary "i" PURE Plain 0 [ALL] (a: T, b: T, c: T) -> T;
    51 Ibfe tertiary "i" PURE Plain 0 [ALL] (a: T, b: T, c: T) -> T;
    52 Ubfe tertiary "i" PURE Plain 0 [ALL] (a: T, b: T, c: T) -> T;
    53 Bfi quaternary "i" PURE Plain 0 [ALL] (width: T, offset: T, value: T, replacedValue: T) -> T;
    54 Dot2 dot2 "hf" PURE Plain 0 [ALL] (ax: T, ay: T, bx: T, by: T) -> T;
    55 Dot3 dot3 "hf" PURE Plain 0 [ALL] (ax: T, ay: T, az: T, bx: T, by: T, bz: T) -> T;
    56 Dot4 dot4 "hf" PURE Plain 0 [ALL] (ax: T, ay: T, az: T, aw: T, bx: T, by: T, bz: T, bw: T) -> T;
    57 CreateHandle createHandle "v" READS Plain 0 [ALL] (resourceClass: I8 = const, rangeId: I32 = const, index: I32, nonUniformIndex: I1 = const) -> HANDLE;
    58 CBufferLoad cbufferLoad "hfd8wil" READS Plain 0 [ALL] (handle: HANDLE, byteOffset: I32, alignment: I32 = const) -> T;
    59 CBufferLoadLegacy cbufferLoadLegacy "hfdwil" READS Plain 0 [ALL] (handle: HANDLE, regIndex: I32) -> CBUF_RET;
    60 Sample sample "hfwi" READS Gradient 0 [QUADS] (srv: HANDLE, sampler: HANDLE, coord0: F32, coord1: F32, coord2: F32, coord3: F32, offset0: I32, offset1: I32, offset2: I32, clamp: F32) -> RES_RET;
    61 SampleBias sampleBias "hfwi" READS Gradient 0 [QUADS] (srv: HANDLE, sampler: HANDLE, coord0: F32, coord1: F32, coord2: F32, coord3: F32, offset0: I32, offset1: I32, offset2: I32, bias: F32, clamp: F32) -> RES_RET;
    62 SampleLevel sampleLevel "hfwi" READS Plain 0 [ALL] (srv: HANDLE, sampler: HANDLE, coord0: F32, coord1: F32, coord2: F32, coord3: F32, offset0: I32, offset1: I32, offset2: I32, LOD: F32) -> RES_RET;
    63 SampleGrad sampleGrad "hfwi" READS Plain 0 [ALL] (srv: HANDLE, sampler: HANDLE, coord0: F32, coord1: F32, coord2: F32, coord3: F32, offset0: I32, offset1: I32, offset2: I32, ddx0: F32, ddx1: F32, ddx2: F32, ddy0: F32, ddy1: F32, ddy2: F32, clamp: F32) -> RES_RET;
    64 SampleCmp sampleCmp "hf" READS Gradient 0 [QUADS] (srv: HANDLE, sampler: HANDLE, coord0: F32, coord1: F32, coord2: F32, coord3: F32, offset0: I32, offset1: I32, offset2: I32, compareValue: F32, clamp: F32) -> RES_RET;
    65 SampleCmpLevelZero sampleCmpLevelZero "hf" READS Plain 0 [ALL] (srv: HANDLE, sampler: HANDLE, coord0: F32, coord1: F32, coord2: F32, coord3: F32, offset0: I32, offset1: I32, offset2: I32, compareValue: F32) -> RES_RET;
    66 TextureLoad textureLoad "hfwi" READS Plain 0 [ALL] (srv: HANDLE, mipLevelOrSampleCount: I32, coord0: I32, coord1: I32, coord2: I32, offset0: I32, offset1: I32, offset2: I32) -> RES_RET;
    67 TextureStore textureStore "hfwi" ANY Plain 0 [ALL] (srv: HANDLE, coord0: I32, coord1: I32, coord2: I32, value0: T, value1: T, value2: T, value3: T, mask: I8) -> VOID;
    68 BufferLoad bufferLoad "hfwi" READS Plain 0 [ALL] (srv: HANDLE, index: I32, wot: I32) -> RES_RET;
    69 BufferStore bufferStore "hfwi" ANY Plain 0 [ALL] (uav: HANDLE, coord0: I32, coord1: I32, value0: T, value1: T, value2: T, value3: T, mask: I8) -> VOID;
    70 BufferUpdateCounter bufferUpdateCounter "v" ANY Plain 0 [ALL] (uav: HANDLE, inc: I8) -> I32;
    71 CheckAccessFullyMapped checkAccessFullyMapped "i" READS Plain 0 [ALL] (status: T) -> I1;
    72 GetDimensions getDimensions "v" READS Plain 0 [ALL] (handle: HANDLE, mipLevel: I32) -> DIMENSIONS;
    73 TextureGather textureGather "hfwi" READS Plain 0 [ALL] (srv: HANDLE, sampler: HANDLE, coord0: F32, coord1: F32, coord2: F32, coord3: F32, offset0: I32, offset1: I32, channel: I32) -> RES_RET;
    74 TextureGatherCmp textureGatherCmp "hfwi" READS Plain 0 [ALL] (srv: HANDLE, sampler: HANDLE, coord0: F32, coord1: F32, coord2: F32, coord3: F32, offset0: I32, offset1: I32, channel: I32, compareValue: F32) -> RES_RET;
    75 Texture2DMSGetSamplePosition texture2DMSGetSamplePosition "v" READS Plain 0 [ALL] (srv: HANDLE, index: I32) -> SAMPLE_POS;
    76 RenderTargetGetSamplePosition renderTargetGetSamplePosition "v" READS Plain 0 [PS] (index: I32) -> SAMPLE_POS;
    77 RenderTargetGetSampleCount renderTargetGetSampleCount "v" READS Plain 0 [PS] () -> I32;
    78 AtomicBinOp atomicBinOp "li" ANY Plain 0 [ALL] (handle: HANDLE, atomicOp: I32, offset0: I32, offset1: I32, offset2: I32, newValue: T) -> T;
    79 AtomicCompareExchange atomicCompareExchange "li" ANY Plain 0 [ALL] (handle: HANDLE, offset0: I32, offset1: I32, offset2: I32, compareValue: T, newValue: T) -> T;
    80 Barrier barrier "v" SYNCS Plain 0 [ALL] (barrierMode: I32 = const) -> VOID;
    81 CalculateLOD calculateLOD "f" READS Gradient 0 [QUADS] (handle: HANDLE, sampler: HANDLE, coord0: T, coord1: T, coord2: T, clamped: I1) -> F32;
    82 Discard discard "v" ANY Plain 0 [PS] (condition: I1) -> VOID;
    83 DerivCoarseX unary "hf" PURE Gradient 0 [QUADS] (value: T) -> T;
    84 DerivCoarseY unary "hf" PURE Gradient 0 [QUADS] (value: T) -> T;
    85 DerivFineX unary "hf" PURE Gradient 0 [QUADS] (value: T) -> T;
    86 DerivFineY unary "hf" PURE Gradient 0 [QUADS] (value: T) -> T;
    87 EvalSnapped evalSnapped "hf" PURE Plain 0 [PS] (inputSigId: I32, inputRowIndex: I32, inputColIndex: I8, offsetX: I32, offsetY: I32) -> T;
    88 EvalSampleIndex evalSampleIndex "hf" PURE Plain 0 [PS] (inputSigId: I32, inputRowIndex: I32, inputColIndex: I8, sampleIndex: I32) -> T;
    89 EvalCentroid evalCentroid "hf" PURE Plain 0 [PS] (inputSigId: I32, inputRowIndex: I32, inputColIndex: I8) -> T;
    90 SampleIndex sampleIndex "i" PURE Plain 0 [PS] () -> T;
    91 Coverage coverage "i" PURE Plain 0 [PS] () -> T;
    92 InnerCoverage innerCoverage "i" PURE Plain 0 [PS] () -> T;
    93 ThreadId threadId "i" PURE Plain 0 [GROUPS] (component: I32) -> T;
    94 GroupId groupId "i" PURE Plain 0 [GROUPS] (component: I32) -> T;
    95 ThreadIdInGroup threadIdInGroup "i" PURE Plain 0 [GROUPS] (component: I32) -> T;
    96 FlattenedThreadIdInGroup flattenedThreadIdInGroup "i" PURE Plain 0 [GROUPS] () -> T;
    97 EmitStream emitStream "v" ANY Plain 0 [GS] (streamId: I8) -> VOID;
    98 CutStream cutStream "v" ANY Plain 0 [GS] (streamId: I8) -> VOID;
    99 EmitThenCutStream emitThenCutStream "v" ANY Plain 0 [GS] (streamId: I8) -> VOID;
    100 GSInstanceID gsInstanceID "i" PURE Plain 0 [GS] () -> T;
    101 MakeDouble makeDouble "d" PURE Plain 0 [ALL] (lo: I32, hi: I32) -> T;
    102 SplitDouble splitDouble "d" PURE Plain 0 [ALL] (value: T) -> SPLIT_DOUBLE;
    103 LoadOutputControlPoint loadOutputControlPoint "hfwi" PURE Plain 0 [DS | HS] (inputSigId: I32, row: I32, col: I8, index: I32) -> T;
    104 LoadPatchConstant loadPatchConstant "hfwi" PURE Plain 0 [DS | HS] (inputSigId: I32, row: I32, col: I8) -> T;
    105 DomainLocation domainLocation "f" PURE Plain 0 [DS] (component: I8 = const) -> T;
    106 StorePatchConstant storePatchConstant "hfwi" ANY Plain 0 [HS] (outputSigID: I32, row: I32, col: I8, value: T) -> VOID;
    107 OutputControlPointID outputControlPointID "i" PURE Plain 0 [HS] () -> T;
    108 PrimitiveID primitiveID "i" PURE Plain 0 [GS | DS | HS] () -> T;
    109 CycleCounterLegacy cycleCounterLegacy "v" ANY Plain 0 [ALL] () -> TWO_I32;
    110 WaveIsFirstLane waveIsFirstLane "v" ANY Wave 0 [ALL] () -> I1;
    111 WaveGetLaneIndex waveGetLaneIndex "v" READS Wave 0 [ALL] () -> I32;
    112 WaveGetLaneCount waveGetLaneCount "v" PURE Wave 0 [ALL] () -> I32;
    113 WaveAnyTrue waveAnyTrue "v" ANY Wave 0 [ALL] (cond: I1) -> I1;
    114 WaveAllTrue waveAllTrue "v" ANY Wave 0 [ALL] (cond: I1) -> I1;
    115 WaveActiveAllEqual waveActiveAllEqual "hfd18wil" ANY Wave 0 [ALL] (value: T) -> I1;
    116 WaveActiveBallot waveActiveBallot "v" ANY Wave 0 [ALL] (cond: I1) -> FOUR_I32;
    117 WaveReadLaneAt waveReadLaneAt "hfd18wil" ANY Wave 0 [ALL] (value: T, lane: I32) -> T;
    118 WaveReadLaneFirst waveReadLaneFirst "hfd18wil" ANY Wave 0 [ALL] (value: T) -> T;
    119 WaveActiveOp waveActiveOp "hfd18wil" ANY Wave 0 [ALL] (value: T, op: I8 = const, sop: I8 = const) -> T;
    120 WaveActiveBit waveActiveBit "8wil" ANY Wave 0 [ALL] (value: T, op: I8 = const) -> T;
    121 WavePrefixOp wavePrefixOp "hfd8wil" ANY Wave 0 [ALL] (value: T, op: I8 = const, sop: I8 = const) -> T;
    122 QuadReadLaneAt quadReadLaneAt "hfd18wil" ANY Wave 0 [QUADS] (value: T, quadLane: I32) -> T;
    123 QuadOp quadOp "hfd8wil" ANY Wave 0 [QUADS] (value: T, op: I8 = const) -> T;
    124 BitcastI16toF16 bitcastI16toF16 "v" PURE Plain 0 [ALL] (value: I16) -> F16;
    125 BitcastF16toI16 bitcastF16toI16 "v" PURE Plain 0 [ALL] (value: F16) -> I16;
    126 BitcastI32toF32 bitcastI32toF32 "v" PURE Plain 0 [ALL] (value: I32) -> F32;
    127 BitcastF32toI32 bitcastF32toI32 "v" PURE Plain 0 [ALL] (value: F32) -> I32;
    128 BitcastI64toF64 bitcastI64toF64 "v" PURE Plain 0 [ALL] (value: I64) -> F64;
    129 BitcastF64toI64 bitcastF64toI64 "v" PURE Plain 0 [ALL] (value: F64) -> I64;
    130 LegacyF32ToF16 legacyF32ToF16 "v" PURE Plain 0 [ALL] (value: F32) -> I32;
    131 LegacyF16ToF32 legacyF16ToF32 "v" PURE Plain 0 [ALL] (value: I32) -> F32;
    132 LegacyDoubleToFloat legacyDoubleToFloat "v" PURE Plain 0 [ALL] (value: F64) -> F32;
    133 LegacyDoubleToSInt32 legacyDoubleToSInt32 "v" PURE Plain 0 [ALL] (value: F64) -> I32;
    134 LegacyDoubleToUInt32 legacyDoubleToUInt32 "v" PURE Plain 0 [ALL] (value: F64) -> I32;
    135 WaveAllBitCount waveAllOp "v" ANY Wave 0 [ALL] (value: I1) -> I32;
    136 WavePrefixBitCount wavePrefixOp "v" ANY Wave 0 [ALL] (value: I1) -> I32;
    137 AttributeAtVertex attributeAtVertex "hfiw" PURE Plain 1 [PS] (inputSigId: I32, inputRowIndex: I32, inputColIndex: I8, VertexID: I8) -> T;
    138 ViewID viewID "i" PURE Plain 1 [VS | HS | DS | GS | PS | MS] () -> T;
    139 RawBufferLoad rawBufferLoad "hfwidl" READS Plain 2 [ALL] (srv: HANDLE, index: I32, elementOffset: I32, mask: I8 = const, alignment: I32 = const) -> RES_RET;
    140 RawBufferStore rawBufferStore "hfwidl" ANY Plain 2 [ALL] (uav: HANDLE, index: I32, elementOffset: I32, value0: T, value1: T, value2: T, value3: T, mask: I8 = const, alignment: I32 = const) -> VOID;
    141 InstanceID instanceID "i" PURE Plain 3 [LIB | INTERSECT | ANYHIT | CLOSEST] () -> T;
    142 InstanceIndex instanceIndex "i" PURE Plain 3 [LIB | INTERSECT | ANYHIT | CLOSEST] () -> T;
    143 HitKind hitKind "i" PURE Plain 3 [LIB | INTERSECT | ANYHIT | CLOSEST] () -> T;
    144 RayFlags rayFlags "i" PURE Plain 3 [LIB | INTERSECT | ANYHIT | CLOSEST | MISS] () -> T;
    145 DispatchRaysIndex dispatchRaysIndex "i" PURE Plain 3 [LIB | RAYGEN | INTERSECT | ANYHIT | CLOSEST | MISS | CALLABLE] (col: I8) -> T;
    146 DispatchRaysDimensions dispatchRaysDimensions "i" PURE Plain 3 [LIB | RAYGEN | INTERSECT | ANYHIT | CLOSEST | MISS | CALLABLE] (col: I8) -> T;
    147 WorldRayOrigin worldRayOrigin "f" PURE Plain 3 [LIB | INTERSECT | ANYHIT | CLOSEST | MISS] (col: I8) -> T;
    148 WorldRayDirection worldRayDirection "f" PURE Plain 3 [LIB | INTERSECT | ANYHIT | CLOSEST | MISS] (col: I8) -> T;
    149 ObjectRayOrigin objectRayOrigin "f" PURE Plain 3 [LIB | INTERSECT | ANYHIT | CLOSEST] (col: I8) -> T;
    150 ObjectRayDirection objectRayDirection "f" PURE Plain 3 [LIB | INTERSECT | ANYHIT | CLOSEST] (col: I8) -> T;
    151 ObjectToWorld objectToWorld "f" PURE Plain 3 [LIB | INTERSECT | ANYHIT | CLOSEST] (row: I32, col: I8) -> T;
    152 WorldToObject worldToObject "f" PURE Plain 3 [LIB | INTERSECT | ANYHIT | CLOSEST] (row: I32, col: I8) -> T;
    153 RayTMin rayTMin "f" PURE Plain 3 [LIB | INTERSECT | ANYHIT | CLOSEST | MISS] () -> T;
    154 RayTCurrent rayTCurrent "f" READS Plain 3 [LIB | INTERSECT | ANYHIT | CLOSEST | MISS] () -> T;
    155 IgnoreHit ignoreHit "v" EXITS Plain 3 [ANYHIT] () -> VOID;
    156 AcceptHitAndEndSearch acceptHitAndEndSearch "v" EXITS Plain 3 [ANYHIT] () -> VOID;
    157 TraceRay traceRay "u" ANY Plain 3 [LIB | RAYGEN | CLOSEST | MISS] (AccelerationStructure: HANDLE, RayFlags: I32, InstanceInclusionMask: I32, RayContributionToHitGroupIndex: I32, MultiplierForGeometryContributionToShaderIndex: I32, MissShaderIndex: I32, Origin_X: F32, Origin_Y: F32, Origin_Z: F32, TMin: F32, Direction_X: F32, Direction_Y: F32, Direction_Z: F32, TMax: F32, payload: T) -> VOID;
    158 ReportHit reportHit "u" ANY Plain 3 [LIB | INTERSECT] (THit: F32, HitKind: I32, Attributes: T) -> I1;
    159 CallShader callShader "u" ANY Plain 3 [LIB | CLOSEST | RAYGEN | MISS | CALLABLE] (ShaderIndex: I32, Parameter: T) -> VOID;
    160 CreateHandleForLib createHandleForLib "o" READS Plain 3 [ALL] (Resource: T) -> HANDLE;
    161 PrimitiveIndex primitiveIndex "i" PURE Plain 3 [LIB | INTERSECT | ANYHIT | CLOSEST] () -> T;
    162 Dot2AddHalf dot2AddHalf "f" PURE Plain 4 [ALL] (acc: T, ax: F16, ay: F16, bx: F16, by: F16) -> T;
    163 Dot4AddI8Packed dot4AddPacked "i" PURE Plain 4 [ALL] (acc: T, a: I32, b: I32) -> T;
    164 Dot4AddU8Packed dot4AddPacked "i" PURE Plain 4 [ALL] (acc: T, a: I32, b: I32) -> T;
    165 WaveMatch waveMatch "hfd8wil" ANY Wave 5 [ALL] (value: T) -> FOUR_I32;
    166 WaveMultiPrefixOp waveMultiPrefixOp "hfd8wil" ANY Wave 5 [ALL] (value: T, mask0: I32, mask1: I32, mask2: I32, mask3: I32, op: I8 = const, sop: I8 = const) -> T;
    167 WaveMultiPrefixBitCount waveMultiPrefixBitCount "v" ANY Wave 5 [ALL] (value: I1, mask0: I32, mask1: I32, mask2: I32, mask3: I32) -> I32;
    168 SetMeshOutputCounts setMeshOutputCounts "v" ANY Plain 5 [MS] (numVertices: I32, numPrimitives: I32) -> VOID;
    169 EmitIndices emitIndices "v" ANY Plain 5 [MS] (PrimitiveIndex: I32, VertexIndex0: I32, VertexIndex1: I32, VertexIndex2: I32) -> VOID;
    170 GetMeshPayload getMeshPayload "u" READS Plain 5 [MS] () -> T;
    171 StoreVertexOutput storeVertexOutput "hfwi" ANY Plain 5 [MS] (outputSigId: I32, rowIndex: I32, colIndex: I8, value: T, vertexIndex: I32) -> VOID;
    172 StorePrimitiveOutput storePrimitiveOutput "hfwi" ANY Plain 5 [MS] (outputSigId: I32, rowIndex: I32, colIndex: I8, value: T, primitiveIndex: I32) -> VOID;
    173 DispatchMesh dispatchMesh "u" ANY Plain 5 [AS] (threadGroupCountX: I32, threadGroupCountY: I32, threadGroupCountZ: I32, payload: T) -> VOID;
    174 WriteSamplerFeedback writeSamplerFeedback "v" ANY Gradient 5 [LIB | PS] (feedbackTex: HANDLE, sampledTex: HANDLE, sampler: HANDLE, c0: F32, c1: F32, c2: F32, c3: F32, clamp: F32) -> VOID;
    175 WriteSamplerFeedbackBias writeSamplerFeedbackBias "v" ANY Gradient 5 [LIB | PS] (feedbackTex: HANDLE, sampledTex: HANDLE, sampler: HANDLE, c0: F32, c1: F32, c2: F32, c3: F32, bias: F32, clamp: F32) -> VOID;
    176 WriteSamplerFeedbackLevel writeSamplerFeedbackLevel "v" ANY Plain 5 [ALL] (feedbackTex: HANDLE, sampledTex: HANDLE, sampler: HANDLE, c0: F32, c1: F32, c2: F32, c3: F32, lod: F32) -> VOID;
    177 WriteSamplerFeedbackGrad writeSamplerFeedbackGrad "v" ANY Plain 5 [ALL] (feedbackTex: HANDLE, sampledTex: HANDLE, sampler: HANDLE, c0: F32, c1: F32, c2: F32, c3: F32, ddx0: F32, ddx1: F32, ddx2: F32, ddy0: F32, ddy1: F32, ddy2: F32, clamp: F32) -> VOID;
    178 AllocateRayQuery allocateRayQuery "v" ANY Plain 5 [ALL] (constRayFlags: I32 = const) -> I32;
    179 RayQueryTraceRayInline rayQuery_TraceRayInline "v" ANY Plain 5 [ALL] (rayQueryHandle: I32, accelerationStructure: HANDLE, rayFlags: I32, instanceInclusionMask: I32, origin_X: F32, origin_Y: F32, origin_Z: F32, tMin: F32, direction_X: F32, direction_Y: F32, direction_Z: F32, tMax: F32) -> VOID;
    180 RayQueryProceed rayQuery_Proceed "1" ANY Plain 5 [ALL] (rayQueryHandle: I32) -> T;
    181 RayQueryAbort rayQuery_Abort "v" ANY Plain 5 [ALL] (rayQueryHandle: I32) -> VOID;
    182 RayQueryCommitNonOpaqueTriangleHit rayQuery_CommitNonOpaqueTriangleHit "v" ANY Plain 5 [ALL] (rayQueryHandle: I32) -> VOID;
    183 RayQueryCommitProceduralPrimitiveHit rayQuery_CommitProceduralPrimitiveHit "v" ANY Plain 5 [ALL] (rayQueryHandle: I32, t: F32) -> VOID;
    184 RayQueryCommittedStatus rayQuery_StateScalar "i" READS Plain 5 [ALL] (rayQueryHandle: I32) -> T;
    185 RayQueryCandidateType rayQuery_StateScalar "i" READS Plain 5 [ALL] (rayQueryHandle: I32) -> T;
    186 RayQueryCandidateObjectToWorld3x4 rayQuery_StateMatrix "f" READS Plain 5 [ALL] (rayQueryHandle: I32, row: I32, col: I8) -> T;
    187 RayQueryCandidateWorldToObject3x4 rayQuery_StateMatrix "f" READS Plain 5 [ALL] (rayQueryHandle: I32, row: I32, col: I8) -> T;
    188 RayQueryCommittedObjectToWorld3x4 rayQuery_StateMatrix "f" READS Plain 5 [ALL] (rayQueryHandle: I32, row: I32, col: I8) -> T;
    189 RayQueryCommittedWorldToObject3x4 rayQuery_StateMatrix "f" READS Plain 5 [ALL] (rayQueryHandle: I32, row: I32, col: I8) -> T;
    190 RayQueryCandidateProceduralPrimitiveNonOpaque rayQuery_StateScalar "1" READS Plain 5 [ALL] (rayQueryHandle: I32) -> T;
    191 RayQueryCandidateTriangleFrontFace rayQuery_StateScalar "1" READS Plain 5 [ALL] (rayQueryHandle: I32) -> T;
    192 RayQueryCommittedTriangleFrontFace rayQuery_StateScalar "1" READS Plain 5 [ALL] (rayQueryHandle: I32) -> T;
    193 RayQueryCandidateTriangleBarycentrics rayQuery_StateVector "f" READS Plain 5 [ALL] (rayQueryHandle: I32, component: I8 = const) -> T;
    194 RayQueryCommittedTriangleBarycentrics rayQuery_StateVector "f" READS Plain 5 [ALL] (rayQueryHandle: I32, component: I8 = const) -> T;
    195 RayQueryRayFlags rayQuery_StateScalar "i" READS Plain 5 [ALL] (rayQueryHandle: I32) -> T;
    196 RayQueryWorldRayOrigin rayQuery_StateVector "f" READS Plain 5 [ALL] (rayQueryHandle: I32, component: I8 = const) -> T;
    197 RayQueryWorldRayDirection rayQuery_StateVector "f" READS Plain 5 [ALL] (rayQueryHandle: I32, component: I8 = const) -> T;
    198 RayQueryRayTMin rayQuery_StateScalar "f" READS Plain 5 [ALL] (rayQueryHandle: I32) -> T;
    199 RayQueryCandidateTriangleRayT rayQuery_StateScalar "f" READS Plain 5 [ALL] (rayQueryHandle: I32) -> T;
    200 RayQueryCommittedRayT rayQuery_StateScalar "f" READS Plain 5 [ALL] (rayQueryHandle: I32) -> T;
    201 RayQueryCandidateInstanceIndex rayQuery_StateScalar "i" READS Plain 5 [ALL] (rayQueryHandle: I32) -> T;
    202 RayQueryCandidateInstanceID rayQuery_StateScalar "i" READS Plain 5 [ALL] (rayQueryHandle: I32) -> T;
    203 RayQueryCandidateGeometryIndex rayQuery_StateScalar "i" READS Plain 5 [ALL] (rayQueryHandle: I32) -> T;
    204 RayQueryCandidatePrimitiveIndex rayQuery_StateScalar "i" READS Plain 5 [ALL] (rayQueryHandle: I32) -> T;
    205 RayQueryCandidateObjectRayOrigin rayQuery_StateVector "f" READS Plain 5 [ALL] (rayQueryHandle: I32, component: I8 = const) -> T;
    206 RayQueryCandidateObjectRayDirection rayQuery_StateVector "f" READS Plain 5 [ALL] (rayQueryHandle: I32, component: I8 = const) -> T;
    207 RayQueryCommittedInstanceIndex rayQuery_StateScalar "i" READS Plain 5 [ALL] (rayQueryHandle: I32) -> T;
    208 RayQueryCommittedInstanceID rayQuery_StateScalar "i" READS Plain 5 [ALL] (rayQueryHandle: I32) -> T;
    209 RayQueryCommittedGeometryIndex rayQuery_StateScalar "i" READS Plain 5 [ALL] (rayQueryHandle: I32) -> T;
    210 RayQueryCommittedPrimitiveIndex rayQuery_StateScalar "i" READS Plain 5 [ALL] (rayQueryHandle: I32) -> T;
    211 RayQueryCommittedObjectRayOrigin rayQuery_StateVector "f" READS Plain 5 [ALL] (rayQueryHandle: I32, component: I8 = const) -> T;
    212 RayQueryCommittedObjectRayDirection rayQuery_StateVector "f" READS Plain 5 [ALL] (rayQueryHandle: I32, component: I8 = const) -> T;
    213 GeometryIndex geometryIndex "i" PURE Plain 5 [LIB | INTERSECT | ANYHIT | CLOSEST] () -> T;
    214 RayQueryCandidateInstanceContributionToHitGroupIndex rayQuery_StateScalar "i" READS Plain 5 [ALL] (rayQueryHandle: I32) -> T;
    215 RayQueryCommittedInstanceContributionToHitGroupIndex rayQuery_StateScalar "i" READS Plain 5 [ALL] (rayQueryHandle: I32) -> T;
    216 AnnotateHandle annotateHandle "v" PURE Plain 6 [ALL] (res: HANDLE, props: RES_PROPERTIES = const) -> HANDLE;
    217 CreateHandleFromBinding createHandleFromBinding "v" PURE Plain 6 [ALL] (bind: RES_BIND = const, index: I32, nonUniformIndex: I1 = const) -> HANDLE;
    218 CreateHandleFromHeap createHandleFromHeap "v" PURE Plain 6 [ALL] (index: I32, samplerHeap: I1 = const, nonUniformIndex: I1 = const) -> HANDLE;
    219 Unpack4x8 unpack4x8 "iw" PURE Plain 6 [ALL] (unpackMode: I8, pk: I32) -> FOUR;
    220 Pack4x8 pack4x8 "iw" PURE Plain 6 [ALL] (packMode: I8, x: T, y: T, z: T, w: T) -> I32;
    221 IsHelperLane isHelperLane "1" READS Plain 6 [ALL] () -> T;
    222 QuadVote quadVote "1" ANY Wave 7 [QUADS] (cond: I1, op: I8 = const) -> I1;
    223 TextureGatherRaw textureGatherRaw "wil" READS Plain 7 [ALL] (srv: HANDLE, sampler: HANDLE, coord0: F32, coord1: F32, coord2: F32, coord3: F32, offset0: I32, offset1: I32) -> RES_RET;
    224 SampleCmpLevel sampleCmpLevel "hf" READS Plain 7 [ALL] (srv: HANDLE, sampler: HANDLE, coord0: F32, coord1: F32, coord2: F32, coord3: F32, offset0: I32, offset1: I32, offset2: I32, compareValue: F32, lod: F32) -> RES_RET;
    225 TextureStoreSample textureStoreSample "hfwi" ANY Plain 7 [ALL] (srv: HANDLE, coord0: I32, coord1: I32, coord2: I32, value0: T, value1: T, value2: T, value3: T, mask: I8 = const, sampleIdx: I32) -> VOID;
    238 AllocateNodeOutputRecords allocateNodeOutputRecords "v" ANY Plain 8 [WORK_NODE] (output: NODE, numRecords: I32, perThread: I1 = const) -> RECORD;
    239 GetNodeRecordPtr getNodeRecordPtr "u" PURE Plain 8 [WORK_NODE] (recordhandle: RECORD, arrayIndex: I32) -> T;
    240 IncrementOutputCount incrementOutputCount "v" ANY Plain 8 [WORK_NODE] (output: NODE, count: I32, perThread: I1 = const) -> VOID;
    241 OutputComplete outputComplete "v" ANY Plain 8 [WORK_NODE] (output: RECORD) -> VOID;
    242 GetInputRecordCount getInputRecordCount "v" READS Plain 8 [WORK_NODE] (input: RECORD) -> I32;
    243 FinishedCrossGroupSharing finishedCrossGroupSharing "v" ANY Plain 8 [WORK_NODE] (input: RECORD) -> I1;
    244 BarrierByMemoryType barrierByMemoryType "v" SYNCS Plain 8 [ALL] (MemoryTypeFlags: I32 = const, SemanticFlags: I32 = const) -> VOID;
    245 BarrierByMemoryHandle barrierByMemoryHandle "v" SYNCS Plain 8 [ALL] (object: HANDLE, SemanticFlags: I32 = const) -> VOID;
    246 BarrierByNodeRecordHandle barrierByNodeRecordHandle "v" SYNCS Plain 8 [WORK_NODE] (object: RECORD, SemanticFlags: I32 = const) -> VOID;
    247 CreateNodeOutputHandle createNodeOutputHandle "v" PURE Plain 8 [WORK_NODE] (MetadataIdx: I32 = const) -> NODE;
    248 IndexNodeHandle indexNodeHandle "v" PURE Plain 8 [WORK_NODE] (NodeOutputHandle: NODE, ArrayIndex: I32) -> NODE;
    249 AnnotateNodeHandle annotateNodeHandle "v" PURE Plain 8 [WORK_NODE] (node: NODE, props: NODE_INFO = const) -> NODE;
    250 CreateNodeInputRecordHandle createNodeInputRecordHandle "v" PURE Plain 8 [WORK_NODE] (MetadataIdx: I32 = const) -> RECORD;
    251 AnnotateNodeRecordHandle annotateNodeRecordHandle "v" PURE Plain 8 [WORK_NODE] (noderecord: RECORD, props: RECORD_INFO = const) -> RECORD;
    252 NodeOutputIsValid nodeOutputIsValid "v" READS Plain 8 [WORK_NODE] (output: NODE) -> I1;
    253 GetRemainingRecursionLevels getRemainingRecursionLevels "v" READS Plain 8 [WORK_NODE] () -> I32;
    254 SampleCmpGrad sampleCmpGrad "hf" READS Plain 8 [ALL] (srv: HANDLE, sampler: HANDLE, coord0: F32, coord1: F32, coord2: F32, coord3: F32, offset0: I32, offset1: I32, offset2: I32, compareValue: F32, ddx0: F32, ddx1: F32, ddx2: F32, ddy0: F32, ddy1: F32, ddy2: F32, clamp: F32) -> RES_RET;
    255 SampleCmpBias sampleCmpBias "hf" READS Gradient 8 [QUADS] (srv: HANDLE, sampler: HANDLE, coord0: F32, coord1: F32, coord2: F32, coord3: F32, offset0: I32, offset1: I32, offset2: I32, compareValue: F32, bias: F32, clamp: F32) -> RES_RET;
    256 StartVertexLocation startVertexLocation "i" PURE Plain 8 [VS] () -> T;
    257 StartInstanceLocation startInstanceLocation "i" PURE Plain 8 [VS] () -> T;
}

//! The vocabulary that DXIL's metadata and the container's parts share.

codes! {
    /// A kind of shader.
    pub enum ShaderKind {
        Pixel = 0 "pixel",
        Vertex = 1 "vertex",
        Geometry = 2 "geometry",
        Hull = 3 "hull",
        Domain = 4 "domain",
        Compute = 5 "compute",
        Library = 6 "library",
        RayGeneration = 7 "raygeneration",
        Intersection = 8 "intersection",
        AnyHit = 9 "anyhit",
        ClosestHit = 10 "closesthit",
        Miss = 11 "miss",
        Callable = 12 "callable",
        Mesh = 13 "mesh",
        Amplification = 14 "amplification",
        Node = 15 "node",
    }

    /// The register file that a resource is bound in.
    pub enum ResourceClass {
        Srv = 0 "SRV",
        Uav = 1 "UAV",
        CBuffer = 2 "cbuffer",
        Sampler = 3 "sampler",
    }

    /// The shape of a resource.
    pub enum ResourceKind {
        Invalid = 0 "invalid",
        Texture1D = 1 "Texture1D",
        Texture2D = 2 "Texture2D",
        Texture2DMs = 3 "Texture2DMS",
        Texture3D = 4 "Texture3D",
        TextureCube = 5 "TextureCube",
        Texture1DArray = 6 "Texture1DArray",
        Texture2DArray = 7 "Texture2DArray",
        Texture2DMsArray = 8 "Texture2DMSArray",
        TextureCubeArray = 9 "TextureCubeArray",
        TypedBuffer = 10 "Buffer",
        RawBuffer = 11 "ByteAddressBuffer",
        StructuredBuffer = 12 "StructuredBuffer",
        CBuffer = 13 "ConstantBuffer",
        Sampler = 14 "SamplerState",
        TBuffer = 15 "TextureBuffer",
        AccelerationStructure = 16 "RaytracingAccelerationStructure",
        FeedbackTexture2D = 17 "FeedbackTexture2D",
        FeedbackTexture2DArray = 18 "FeedbackTexture2DArray",
    }

    /// The scalar in a typed resource, a signature element or a cbuffer member.
    pub enum ComponentType {
        Invalid = 0 "invalid",
        I1 = 1 "bool",
        I16 = 2 "int16_t",
        U16 = 3 "uint16_t",
        I32 = 4 "int",
        U32 = 5 "uint",
        I64 = 6 "int64_t",
        U64 = 7 "uint64_t",
        F16 = 8 "half",
        F32 = 9 "float",
        F64 = 10 "double",
        SNormF16 = 11 "snorm half",
        UNormF16 = 12 "unorm half",
        SNormF32 = 13 "snorm float",
        UNormF32 = 14 "unorm float",
        SNormF64 = 15 "snorm double",
        UNormF64 = 16 "unorm double",
        PackedS8x32 = 17 "int8_t4_packed",
        PackedU8x32 = 18 "uint8_t4_packed",
    }

    /// What a sampler does with its texels.
    pub enum SamplerKind {
        Default = 0 "default",
        Comparison = 1 "comparison",
        Mono = 2 "mono",
    }

    /// What a feedback texture records.
    pub enum FeedbackKind {
        MinMip = 0 "MinMip",
        MipRegionUsed = 1 "MipRegionUsed",
    }

    /// What a signature element means to the pipeline.
    pub enum SemanticKind {
        Arbitrary = 0 "arbitrary",
        VertexId = 1 "SV_VertexID",
        InstanceId = 2 "SV_InstanceID",
        Position = 3 "SV_Position",
        RenderTargetArrayIndex = 4 "SV_RenderTargetArrayIndex",
        ViewportArrayIndex = 5 "SV_ViewportArrayIndex",
        ClipDistance = 6 "SV_ClipDistance",
        CullDistance = 7 "SV_CullDistance",
        OutputControlPointId = 8 "SV_OutputControlPointID",
        DomainLocation = 9 "SV_DomainLocation",
        PrimitiveId = 10 "SV_PrimitiveID",
        GsInstanceId = 11 "SV_GSInstanceID",
        SampleIndex = 12 "SV_SampleIndex",
        IsFrontFace = 13 "SV_IsFrontFace",
        Coverage = 14 "SV_Coverage",
        InnerCoverage = 15 "SV_InnerCoverage",
        Target = 16 "SV_Target",
        Depth = 17 "SV_Depth",
        DepthLessEqual = 18 "SV_DepthLessEqual",
        DepthGreaterEqual = 19 "SV_DepthGreaterEqual",
        StencilRef = 20 "SV_StencilRef",
        DispatchThreadId = 21 "SV_DispatchThreadID",
        GroupId = 22 "SV_GroupID",
        GroupIndex = 23 "SV_GroupIndex",
        GroupThreadId = 24 "SV_GroupThreadID",
        TessFactor = 25 "SV_TessFactor",
        InsideTessFactor = 26 "SV_InsideTessFactor",
        ViewId = 27 "SV_ViewID",
        Barycentrics = 28 "SV_Barycentrics",
        ShadingRate = 29 "SV_ShadingRate",
        CullPrimitive = 30 "SV_CullPrimitive",
        StartVertexLocation = 31 "SV_StartVertexLocation",
        StartInstanceLocation = 32 "SV_StartInstanceLocation",
    }

    /// How a pixel shader's input varies across a primitive.
    pub enum Interpolation {
        Undefined = 0 "undefined",
        Constant = 1 "nointerpolation",
        Linear = 2 "linear",
        Centroid = 3 "centroid",
        NoPerspective = 4 "noperspective",
        NoPerspectiveCentroid = 5 "noperspective centroid",
        Sample = 6 "sample",
        NoPerspectiveSample = 7 "noperspective sample",
    }

    /// The patch that the tessellator divides.
    pub enum TessellatorDomain {
        Undefined = 0 "undefined",
        IsoLine = 1 "isoline",
        Triangle = 2 "tri",
        Quad = 3 "quad",
    }
}

impl ShaderKind {
    /// The word that holds a kind and a shader model.
    pub(crate) fn with_model(self, (major, minor): (u8, u8)) -> u32 {
        (self as u32) << 16 | u32::from(major) << 4 | u32::from(minor)
    }
}

impl ResourceClass {
    /// The letter of its registers.
    pub fn register_letter(self) -> char {
        ['t', 'u', 'b', 's'][self as usize]
    }
}

impl ResourceKind {
    /// Whether it is a texture, other than a feedback texture.
    pub fn is_texture(self) -> bool {
        (Self::Texture1D..=Self::TextureCubeArray).contains(&self)
    }

    /// Whether its elements have a [`ComponentType`].
    pub fn is_typed(self) -> bool {
        self.is_texture() || self == Self::TypedBuffer
    }

    /// Whether it is a multisampled texture.
    pub fn is_multisampled(self) -> bool {
        matches!(self, Self::Texture2DMs | Self::Texture2DMsArray)
    }

    /// Whether it is a feedback texture.
    pub fn is_feedback(self) -> bool {
        matches!(self, Self::FeedbackTexture2D | Self::FeedbackTexture2DArray)
    }
}

impl ComponentType {
    /// Its width in memory.
    pub fn bits(self) -> u32 {
        match self {
            Self::I16 | Self::U16 | Self::F16 | Self::SNormF16 | Self::UNormF16 => 16,
            Self::I64 | Self::U64 | Self::F64 | Self::SNormF64 | Self::UNormF64 => 64,
            _ => 32,
        }
    }

    /// Whether it is a float, normalised or not.
    pub fn is_float(self) -> bool {
        (Self::F16..=Self::UNormF64).contains(&self)
    }
}

impl SemanticKind {
    /// The system value called `semantic`, in any case and without its index.
    pub fn of_system_value(semantic: &str) -> Option<Self> {
        Self::ALL[1..].iter().copied().find(|kind| kind.name().eq_ignore_ascii_case(semantic))
    }
}

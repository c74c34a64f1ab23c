//! What the pipeline sees of a shader: its entry points and its bindings. Several parts are made from these.

use crate::{ResourceClass, ResourceKind, ShaderKind, SignatureElement, TessellatorDomain};

plain_data! {
    /// An entry point.
    #[derive(Default)]
    pub struct EntryPoint {
        /// Its name.
        pub name: String,
        /// Its stage.
        pub stage: ShaderKind,
        /// The size of its thread group, in the stages that have one.
        pub threads: Option<[u32; 3]>,
        /// The wave sizes that it can run with, if it says.
        pub wave_size: Option<WaveSize>,
        /// Its input signature.
        pub inputs: Vec<SignatureElement>,
        /// Its output signature.
        pub outputs: Vec<SignatureElement>,
        /// The patch constants of a hull or domain shader, or a mesh shader's outputs for each primitive.
        pub patch_constants: Vec<SignatureElement>,
        /// The bytes in its ray payload, callable parameter or mesh payload.
        pub payload_size: u32,
        /// The bytes in a hit shader's attributes.
        pub attribute_size: u32,
        /// What only its stage has.
        pub state: Option<StageState>,
    }

    /// The lanes in a wave.
    #[derive(Copy, Default)]
    pub struct WaveSize {
        /// The fewest.
        pub min: u32,
        /// The most, or 0 when `min` is the only size.
        pub max: u32,
        /// The best, or 0.
        pub preferred: u32,
    }

    /// The properties of one stage. Numbers without a type of their own are Direct3D's.
    pub enum StageState {
        /// A geometry shader.
        Geometry {
            /// The `D3D_PRIMITIVE` that it takes.
            input_primitive: u32,
            /// The most vertices that it emits.
            max_vertices: u32,
            /// A bit for each stream that it writes.
            stream_mask: u32,
            /// The `D3D_PRIMITIVE_TOPOLOGY` that it emits.
            output_topology: u32,
            /// How often it runs for each primitive.
            instances: u32,
        },
        /// A hull shader.
        Hull {
            /// The control points that it takes.
            input_control_points: u32,
            /// The control points that it gives.
            output_control_points: u32,
            /// Its patch.
            domain: TessellatorDomain,
            /// Its `D3D_TESSELLATOR_PARTITIONING`.
            partitioning: u32,
            /// Its `D3D_TESSELLATOR_OUTPUT_PRIMITIVE`.
            output_primitive: u32,
            /// Its largest tessellation factor.
            max_tess_factor: f32,
        },
        /// A domain shader.
        Domain {
            /// Its patch.
            domain: TessellatorDomain,
            /// The control points that it takes.
            input_control_points: u32,
        },
        /// A mesh shader.
        Mesh {
            /// The most vertices that it gives.
            max_vertices: u32,
            /// The most primitives that it gives.
            max_primitives: u32,
            /// 1 for lines, 2 for triangles.
            output_topology: u32,
        },
        /// A node of a work graph.
        Node(Box<Node>),
    }

    /// A node of a work graph.
    #[derive(Default)]
    pub struct Node {
        /// How it is launched.
        pub launch: NodeLaunch,
        /// Whether the application can feed it.
        pub is_program_entry: bool,
        /// Its identity in the graph.
        pub id: Option<NodeId>,
        /// Its record in the table of local root arguments.
        pub local_root_arguments: Option<u32>,
        /// The node whose input it shares.
        pub shares_input_of: Option<NodeId>,
        /// Its fixed number of groups.
        pub dispatch_grid: Option<[u32; 3]>,
        /// The most groups that a record can ask for.
        pub max_dispatch_grid: Option<[u32; 3]>,
        /// How deep it can feed itself.
        pub max_recursion_depth: u32,
        /// Its input.
        pub inputs: Vec<NodePort>,
        /// Its outputs.
        pub outputs: Vec<NodePort>,
    }

    /// A node's name and its index in an array of nodes.
    #[derive(Default)]
    pub struct NodeId {
        /// The name.
        pub name: String,
        /// The index.
        pub index: u32,
    }

    /// An input or output of a node.
    #[derive(Default)]
    pub struct NodePort {
        /// DXIL's `NodeIOFlags`.
        pub flags: u32,
        /// The node that an output feeds.
        pub target: Option<NodeId>,
        /// The bytes in a record.
        pub record_size: u32,
        /// The alignment of a record.
        pub record_alignment: u32,
        /// A record's `SV_DispatchGrid`: its offset, its scalar's [code](crate::ComponentType::from_code),
        /// which validators do not check, and its number of scalars.
        pub dispatch_grid: Option<[u32; 3]>,
        /// The most records at once.
        pub max_records: u32,
        /// The output whose limit it shares.
        pub max_records_shared_with: Option<u32>,
        /// The length of an array of outputs.
        pub array_size: u32,
        /// Whether nodes of that array may be missing.
        pub allows_sparse_nodes: bool,
    }

    /// The registers of a resource, and what the runtime checks of it.
    #[derive(Copy, Default)]
    pub struct Binding {
        /// Its register file.
        pub class: ResourceClass,
        /// Its shape.
        pub kind: ResourceKind,
        /// Its register space.
        pub space: u32,
        /// Its first register.
        pub lower_bound: u32,
        /// Its last register, which is `u32::MAX` for an unbounded array.
        pub upper_bound: u32,
        /// Whether a UAV's counter is used.
        pub has_counter: bool,
        /// Whether 64-bit atomics are used on it.
        pub atomic64: bool,
    }
}

codes! {
    /// How a node's threads map to its input records.
    pub enum NodeLaunch {
        Invalid = 0 "invalid",
        Broadcasting = 1 "broadcasting",
        Coalescing = 2 "coalescing",
        Thread = 3 "thread",
    }
}

impl EntryPoint {
    /// Its inputs, outputs and patch constants.
    pub fn signatures(&self) -> [&[SignatureElement]; 3] {
        [&self.inputs, &self.outputs, &self.patch_constants]
    }

    /// The patch of a hull or domain shader.
    pub fn domain(&self) -> TessellatorDomain {
        match self.state {
            Some(StageState::Hull { domain, .. } | StageState::Domain { domain, .. }) => domain,
            _ => TessellatorDomain::Undefined,
        }
    }
}

impl WaveSize {
    /// The fewest and the most lanes.
    pub fn bounds(self) -> [u32; 2] {
        [self.min, self.max.max(self.min)]
    }
}

impl Binding {
    /// Whether it is bytes with no format, which a root descriptor can point at.
    pub(crate) fn is_untyped_buffer(&self) -> bool {
        use ResourceKind::{AccelerationStructure, RawBuffer, StructuredBuffer};
        matches!(self.kind, RawBuffer | StructuredBuffer | AccelerationStructure)
    }
}

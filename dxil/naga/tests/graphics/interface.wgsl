// Every kind of input and output.

enable f16, clip_distances, dual_source_blending, primitive_index;

struct Varyings {
    @location(7) @interpolate(linear, centroid) screen: vec2f,
    @builtin(position) @invariant position: vec4f,
    @location(0) color: vec3f,
    @location(2) @interpolate(flat) id: u32,
    @location(3) @interpolate(perspective, sample) weight: f32,
    @location(4) small: vec2h,
}

@vertex
fn everything(
    @builtin(instance_index) instance: u32,
    @location(5) at: vec3f,
    @builtin(vertex_index) vertex: u32,
    @location(1) bones: vec4i,
) -> Varyings {
    return Varyings(at.xy, vec4(at * 2 + 1, 1), at, instance + vertex, f32(bones.w), vec2h(at.yz));
}

struct Clipped {
    @builtin(position) position: vec4f,
    @builtin(clip_distances) distances: array<f32, 6>,
}

@vertex
fn clipped(@location(0) at: vec4f) -> Clipped {
    return Clipped(at, array(at.x, at.y, at.z, -at.x, -at.y, -at.z));
}

struct Targets {
    @location(3) id: vec2u,
    @builtin(frag_depth) depth: f32,
    @location(0) color: vec4f,
    @builtin(sample_mask) mask: u32,
}

@fragment
fn reads_all(in: Varyings) -> Targets {
    if in.weight < 0 { discard; }
    return Targets(vec2(in.id), in.position.w, vec4(in.color, fwidth(in.screen.x) * f32(in.small.y)), 3);
}

@fragment
fn reads_some(
    @builtin(front_facing) is_front: bool,
    @location(2) @interpolate(flat) id: u32,
    @builtin(sample_index) sample: u32,
    @builtin(sample_mask) mask: u32,
    @builtin(primitive_index) primitive: u32,
) -> @location(0) vec4u {
    return vec4(u32(is_front), id, sample + mask, primitive);
}

struct Blended {
    @location(0) @blend_src(0) color: vec4f,
    @location(0) @blend_src(1) factor: vec4f,
}

@fragment
@early_depth_test(force)
fn dual_source(@location(7) @interpolate(linear, centroid) screen: vec2f) -> Blended {
    return Blended(screen.xyxy, vec4(dpdxFine(screen), dpdyCoarse(screen)));
}

@fragment
@early_depth_test(less_equal)
fn conservative(@builtin(position) position: vec4f) -> @builtin(frag_depth) f32 {
    return position.z / 2;
}

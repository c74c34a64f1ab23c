// An index past a binding array is clamped.
// t0: 1 0 7
// t4: 40
// t4[1]: 50
// u1 = 50 40 50

@group(0) @binding(0) var<storage> src: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

struct Part { value: u32 }
@group(0) @binding(4) var<storage> parts: binding_array<Part, 2>;

@compute @workgroup_size(3)
fn main(@builtin(local_invocation_index) i: u32) {
    out[i] = parts[src[i]].value;
}

// Each thread has its own private variables, which start as zero or their initialiser.
// u1 = 6 8 10 12

@group(0) @binding(1) var<storage, read_write> out: array<u32>;

struct State { flag: bool, count: u32, list: array<vec2u, 2> }
var<private> state: State;
var<private> seed = 5u;

fn bump(by: u32) { state.count += by; }

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    bump(i);
    bump(i);
    out[i] = state.count + state.list[i % 2].x + seed + u32(!state.flag);
}

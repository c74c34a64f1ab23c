// An index past a local array, or below it, is clamped to its last element.
// t0: 1 4 -1 1000000
// u1 = 1 77 3 4 5 1 2 3 77 5 1 2 3 77 5 1 2 3 77 5

@group(0) @binding(0) var<storage> src: array<i32>;
@group(0) @binding(1) var<storage, read_write> out: array<S>;

struct S { list: array<i32, 4>, guard: i32 }

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    var s = S(array(1, 2, 3, 4), 5);
    s.list[src[i]] = 77;
    out[i] = s;
}

// Pointers as parameters, early returns and short circuits.
// t0: 1 6 99
// u1 = 0 0 7 1 2 0 3 2 -1 3 7 2

@group(0) @binding(0) var<storage> src: array<i32>;
@group(0) @binding(1) var<storage, read_write> out: array<vec4i>;

var<private> ticks: i32;

fn tick() -> bool {
    ticks++;
    return true;
}

fn take(list: ptr<function, array<i32, 3>>, least: i32) -> i32 {
    for (var k = 0; k < 3; k++) {
        if (*list)[k] >= least {
            (*list)[k] = 0;
            return k;
        }
    }
    return -1;
}

@compute @workgroup_size(3)
fn main(@builtin(local_invocation_index) i: u32) {
    var list = array(3, 5, 7);
    let found = take(&list, src[i]);
    if found == 0 || tick() { _ = tick(); }
    out[i] = vec4(found, min(list[0], list[2]), max(list[0], list[2]), ticks);
}

// `break` leaves the switch, and `continue` the iteration.
// t0: 0 3 9
// u1 = 0 121 1174

@group(0) @binding(0) var<storage> src: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(3)
fn main(@builtin(local_invocation_index) i: u32) {
    var total = 0u;
    for (var k = 0u; k < src[i]; k++) {
        switch k % 5 {
            case 0, 3: { total += 1; }
            case 1: { continue; }
            default: { total += 1000; }
            case 2: {
                if k > 4 { break; }
                total += 100;
            }
        }
        total += 10;
    }
    out[i] = total;
}

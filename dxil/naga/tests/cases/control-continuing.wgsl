// A continuing block runs after `continue`, and can end the loop.
// t0: 2 7 27
// u1 = 1 16 111

@group(0) @binding(0) var<storage> src: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(3)
fn main(@builtin(local_invocation_index) i: u32) {
    var n = src[i];
    var steps = 0u;
    loop {
        if n % 2 == 0 {
            n /= 2;
            continue;
        }
        n = 3 * n + 1;
        continuing {
            steps++;
            break if n == 1;
        }
    }
    out[i] = steps;
}

// Integers wrap, so a sum can be less than its operand.
// t0: 0x7fffffff -2147483648
// u1 = -2147483648 0 -2147483648 -2147483648 -2

@group(0) @binding(0) var<storage> src: array<i32>;
@group(0) @binding(1) var<storage, read_write> out: array<i32>;

@compute @workgroup_size(1)
fn main() {
    out[0] = src[0] + 1;
    out[1] = i32(src[0] + 1 > src[0]);
    out[2] = -src[1];
    out[3] = abs(src[1]);
    out[4] = src[0] * 2;
}

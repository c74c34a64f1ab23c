// A mat3x3 has padding after each column, which a store skips.
// t0: 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0
// u1 = 0.0 4.0 8.0 _ 1.0 5.0 9.0 _ 2.0 6.0 10.0 _

@group(0) @binding(0) var<storage> src: array<mat3x3f>;
@group(0) @binding(1) var<storage, read_write> out: array<mat3x3f>;

@compute @workgroup_size(1)
fn main() {
    out[0] = transpose(src[0]);
}

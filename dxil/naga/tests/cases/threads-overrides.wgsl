// Overrides size a group and an array, by name and by id.
// override: threads=4 7=2.5
// u1 = 15.5 13.0 10.5 8.0

@group(0) @binding(1) var<storage, read_write> out: array<f32>;

override threads: u32;
@id(7) override scale = 1.0;
override twice = threads * 2;
var<workgroup> tile: array<f32, threads>;

@compute @workgroup_size(threads)
fn main(@builtin(local_invocation_index) i: u32) {
    tile[i] = f32(i) * scale;
    workgroupBarrier();
    out[i] = tile[threads - 1 - i] + f32(twice);
}

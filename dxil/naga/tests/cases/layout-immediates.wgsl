// Immediates have the layout of a storage buffer.
// b1,255: 10 11 0 0 12 13 14 15
// u1 = 48 49 50

@group(0) @binding(1) var<storage, read_write> out: array<u32>;

struct Inner { b: u32 }
struct Im { a: u32, inner: Inner, list: vec3u, last: u32 }
var<immediate> im: Im;

@compute @workgroup_size(3)
fn main(@builtin(local_invocation_index) i: u32) {
    out[i] = im.a + im.inner.b + im.list[i] + im.last;
}

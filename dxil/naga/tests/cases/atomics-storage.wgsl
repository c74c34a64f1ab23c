// Every atomic operation on a buffer, signed and unsigned.
// u1: 0 100 0xffffffff 0 5 0 0 0
// u1 = 28 72 0xffffff00 255 5 0xffffffff -3 4

struct S { u: array<atomic<u32>, 6>, least: atomic<i32>, most: atomic<i32> }
@group(0) @binding(1) var<storage, read_write> s: S;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
    atomicAdd(&s.u[0], i);
    atomicSub(&s.u[1], i);
    atomicAnd(&s.u[2], ~(1u << i));
    atomicOr(&s.u[3], 1u << i);
    atomicXor(&s.u[4], 9);
    atomicMax(&s.u[5], i - 3);
    atomicMin(&s.least, i32(i) - 3);
    atomicMax(&s.most, i32(i) - 3);
}

// Counting and finding bits, with none set and with all.
// t0: 0 1 0xf0a000 0xffffffff 0xffff0f00
// u1 = 32 32 0 0 -1 -1 -1 31 0 1 0x80000000 0 0 0 8 13 6 331520 23 23 13 0 0 32 0xffffffff 31 -1 0 0 8
// u1 = 20 0xf0ffff 31 15 8

@group(0) @binding(0) var<storage> src: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<array<u32, 7>>;

@compute @workgroup_size(5)
fn main(@builtin(local_invocation_index) i: u32) {
    let x = src[i];
    out[i] = array(
        countLeadingZeros(x), countTrailingZeros(x), countOneBits(x), reverseBits(x),
        firstLeadingBit(x), u32(firstLeadingBit(i32(x))), firstTrailingBit(x),
    );
}

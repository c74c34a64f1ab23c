//! The digest that signs a container.

use md5::block_api::compress;

/// Where the digest is in the header. It covers all that follows.
pub(crate) const DIGEST: std::ops::Range<usize> = 4..20;

/// The digest of a container: MD5, but with the length placed differently in the last block.
pub fn digest(container: &[u8]) -> [u8; 16] {
    let covered = container.get(DIGEST.end..).unwrap_or_default();
    let (blocks, tail) = covered.as_chunks();
    let mut state = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];
    compress(&mut state, blocks);

    // The bit count comes before a tail that leaves room for it, and else opens a block of its own.
    let mut ending = [0; 128];
    let (tail_at, last_at) = if tail.len() < 56 { (4, 0) } else { (0, 64) };
    let len = covered.len() as u32;
    ending[tail_at..][..tail.len()].copy_from_slice(tail);
    ending[tail_at + tail.len()] = 0x80;
    ending[last_at..][..4].copy_from_slice(&(len << 3).to_le_bytes());
    ending[last_at + 60..][..4].copy_from_slice(&(len << 1 | 1).to_le_bytes());
    compress(&mut state, ending[..last_at + 64].as_chunks().0);
    std::array::from_fn(|index| state[index / 4].to_le_bytes()[index % 4])
}

/// Writes the [`digest`] into a container's header. That tells Direct3D that the shader is valid.
pub fn sign(container: &mut [u8]) {
    let digest = digest(container);
    if let Some(field) = container.get_mut(DIGEST) {
        field.copy_from_slice(&digest);
    }
}

#[test]
fn the_digest_equals_an_independent_signers_at_every_tail_length() {
    for len in 32..300 {
        let mut ours: Vec<u8> = (0..len).map(|index| (index * 37 + len) as u8).collect();
        let mut theirs = ours.clone();
        sign(&mut ours);
        mach_siegbert_vogt_dxcsa::sign_in_place(&mut theirs);
        assert_eq!(ours, theirs, "{len} bytes");
    }
}

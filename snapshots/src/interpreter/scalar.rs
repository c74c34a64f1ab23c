//! Values: flat lists of scalars, whose bits are each defined or not.

use smallvec::{SmallVec, smallvec};

/// What undefined bits read as. It is not zero, so that relying on them shows.
pub const GARBAGE: u128 = 0xa5a5_a5a5_a5a5_a5a5_a5a5_a5a5_a5a5_a5a5;

/// An integer, a float's bits, or a packed pointer or handle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scalar {
    pub bits: u128,
    /// The bits that are `undef` or poison.
    pub undefined: u128,
}

/// The scalars of a value of any type, in order.
pub type Datum = SmallVec<[Scalar; 1]>;

/// The low `width` bits set.
pub fn mask(width: u32) -> u128 {
    if width >= 128 { u128::MAX } else { (1 << width) - 1 }
}

/// `bits` as a signed integer of `width` bits.
pub fn signed(bits: u128, width: u32) -> i128 {
    (if bits >> (width - 1) & 1 == 1 { bits | !mask(width) } else { bits }) as i128
}

impl Scalar {
    pub const UNDEFINED: Self = Self { bits: GARBAGE, undefined: u128::MAX };

    pub fn new(bits: impl Into<u128>) -> Self {
        Self { bits: bits.into(), undefined: 0 }
    }

    pub fn is_defined(self) -> bool {
        self.undefined == 0
    }

    /// The same bits, all undefined if `condition` holds.
    pub fn undefined_if(self, condition: bool) -> Self {
        if condition { Self { undefined: u128::MAX, ..self } } else { self }
    }

    /// Moves the bits, and what is known of them, in the same way.
    pub fn map(self, change: impl Fn(u128) -> u128) -> Self {
        Self { bits: change(self.bits), undefined: change(self.undefined) }
    }

    pub fn truncate(self, width: u32) -> Self {
        self.map(|bits| bits & mask(width))
    }

    pub fn alone(self) -> Datum {
        Datum::from_buf([self])
    }
}

/// The results of an operation on one lane: one, or the fields of a struct.
pub type Fields = SmallVec<[Scalar; 2]>;

pub fn one(bits: impl Into<u128>) -> Option<Fields> {
    fields([bits.into()])
}

pub fn fields(bits: impl IntoIterator<Item = u128>) -> Option<Fields> {
    Some(bits.into_iter().map(Scalar::new).collect())
}

/// The scalar of `datum` for `lane`. A scalar stands for every lane.
pub fn lane_of(datum: &Datum, lane: usize) -> Scalar {
    datum[lane.min(datum.len() - 1)]
}

/// Applies `operation` to each lane of `args`, unless it gives `None`. A lane with an undefined bit gives
/// undefined results.
pub fn lanewise(args: &[Datum], mut operation: impl FnMut(&[u128]) -> Option<Fields>) -> Option<Datum> {
    let lanes = args.iter().map(|arg| arg.len()).max().unwrap_or(1);
    let mut result = Datum::new();
    for lane in 0..lanes {
        let inputs = args.iter().map(|arg| lane_of(arg, lane));
        let tainted = inputs.clone().any(|input| !input.is_defined());
        let outputs = operation(&inputs.map(|input| input.bits).collect::<SmallVec<[u128; 8]>>())?;
        result.resize(lanes * outputs.len(), Scalar::UNDEFINED);
        for (field, output) in outputs.into_iter().enumerate() {
            result[field * lanes + lane] = output.undefined_if(tainted);
        }
    }
    Some(result)
}

/// The same bits, in scalars of another width.
pub fn regroup(datum: &[Scalar], from: u32, to: u32) -> Datum {
    if from == to {
        return datum.into();
    }
    let mut result: Datum = smallvec![Scalar::default(); (datum.len() * from as usize).div_ceil(to as usize)];
    for bit in 0..datum.len() as u32 * from {
        let moved = datum[(bit / from) as usize].map(|bits| (bits >> (bit % from) & 1) << (bit % to));
        let lane = &mut result[(bit / to) as usize];
        (lane.bits, lane.undefined) = (lane.bits | moved.bits, lane.undefined | moved.undefined);
    }
    result
}

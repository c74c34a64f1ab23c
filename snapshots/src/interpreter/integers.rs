//! Integer arithmetic at any width. Callers truncate the results.

use std::cmp::Ordering;

use dxil::ir::{BinOp, DxOp, Flags, IntPredicate, Intrinsic, RmwOp};

use super::scalar::{Fields, Scalar, fields, mask, one, signed};

/// An integer instruction. A result that breaks the promise of one of its `flags` is undefined.
pub fn binary(op: BinOp, flags: Flags, a: Scalar, b: Scalar, width: u32) -> Scalar {
    use BinOp::*;
    let (x, y, either) = (a.bits, b.bits, a.undefined | b.undefined);
    let (sx, sy) = (signed(x, width), signed(y, width));
    let broken = |flag, condition| condition && flags.contains(flag);
    match op {
        And => Scalar { bits: x & y, undefined: either & (x | a.undefined) & (y | b.undefined) },
        Or => Scalar { bits: x | y, undefined: either & (!x | a.undefined) & (!y | b.undefined) }
            .undefined_if(broken(Flags::DISJOINT, x & y & !either != 0)),
        Xor => Scalar { bits: x ^ y, undefined: either },
        Add | Sub | Mul => {
            let (bits, unsigned_overflow, signed_overflow) = overflowing(op, x, y, width);
            // A carry takes an undefined bit upwards only.
            Scalar { bits, undefined: either | either.wrapping_neg() }.undefined_if(
                either == 0 && (broken(Flags::NUW, unsigned_overflow) || broken(Flags::NSW, signed_overflow)),
            )
        }
        Shl | LShr | AShr => {
            let by = (y % u128::from(width)) as u32;
            let result = a.map(|bits| match op {
                Shl => (bits << by) & mask(width),
                LShr => bits >> by,
                _ => (signed(bits, width) >> by) as u128,
            });
            let poison = broken(Flags::EXACT, x & mask(by) != 0)
                || broken(Flags::NUW, result.bits >> by != x)
                || broken(Flags::NSW, signed(result.bits, width) >> by != sx);
            result.undefined_if(!b.is_defined() || y >= width.into() || (a.is_defined() && poison))
        }
        _ if y == 0 => Scalar::UNDEFINED,
        UDiv => Scalar::new(x / y).undefined_if(either != 0 || broken(Flags::EXACT, x % y != 0)),
        URem => Scalar::new(x % y).undefined_if(either != 0),
        _ if sy == -1 && x == 1 << (width - 1) => Scalar::UNDEFINED,
        SDiv => {
            Scalar::new((sx / sy) as u128).undefined_if(either != 0 || broken(Flags::EXACT, sx % sy != 0))
        }
        _ => Scalar::new((sx % sy) as u128).undefined_if(either != 0),
    }
}

/// The wrapped sum, difference or product, and whether it overflows as unsigned and as signed.
fn overflowing(op: BinOp, x: u128, y: u128, width: u32) -> (u128, bool, bool) {
    let (sx, sy) = (signed(x, width), signed(y, width));
    let ((full, carried), exact) = match op {
        BinOp::Add => (x.overflowing_add(y), sx.checked_add(sy)),
        BinOp::Sub => (x.overflowing_sub(y), sx.checked_sub(sy)),
        _ => (x.overflowing_mul(y), sx.checked_mul(sy)),
    };
    let bits = full & mask(width);
    (bits, carried || bits != full, exact != Some(signed(bits, width)))
}

fn order(is_signed: bool, x: u128, y: u128, width: u32) -> Ordering {
    if is_signed { signed(x, width).cmp(&signed(y, width)) } else { x.cmp(&y) }
}

pub fn compare(predicate: IntPredicate, a: Scalar, b: Scalar, width: u32) -> Scalar {
    use IntPredicate::*;
    let order = order(matches!(predicate, Sgt | Sge | Slt | Sle), a.bits, b.bits, width);
    let truth = match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
    };
    let either = a.undefined | b.undefined;
    let surely_differ = matches!(predicate, Eq | Ne) && (a.bits ^ b.bits) & !either != 0;
    Scalar::new(truth).undefined_if(either != 0 && !surely_differ)
}

/// What an atomic operation or a reduction makes of `old` and `new`.
pub fn combine(op: RmwOp, old: Scalar, new: Scalar, width: u32) -> Scalar {
    let apply = |op| binary(op, Flags::empty(), old, new, width);
    let keep_old_if = |predicate| {
        let keep = compare(predicate, old, new, width);
        (if keep.bits == 1 { old } else { new }).undefined_if(!keep.is_defined())
    };
    let result = match op {
        RmwOp::Xchg => new,
        RmwOp::Add => apply(BinOp::Add),
        RmwOp::Sub => apply(BinOp::Sub),
        RmwOp::And => apply(BinOp::And),
        RmwOp::Nand => Scalar { bits: !(old.bits & new.bits), ..apply(BinOp::And) },
        RmwOp::Or => apply(BinOp::Or),
        RmwOp::Xor => apply(BinOp::Xor),
        RmwOp::Max => keep_old_if(IntPredicate::Sgt),
        RmwOp::Min => keep_old_if(IntPredicate::Slt),
        RmwOp::UMax => keep_old_if(IntPredicate::Ugt),
        RmwOp::UMin => keep_old_if(IntPredicate::Ult),
    };
    result.truncate(width)
}

fn leading_zeros(x: u128, width: u32) -> u32 {
    x.leading_zeros() - (128 - width)
}

/// One lane of an intrinsic on integers that no single DXIL operation does.
pub fn intrinsic(intrinsic: Intrinsic, x: &[u128], width: u32) -> Option<Fields> {
    use Intrinsic::*;
    let s = |index: usize| signed(x[index], width);
    let (least, greatest) = (signed(1 << (width - 1), width), mask(width - 1) as i128);
    let poison_if = |bits: u128, condition: bool| {
        Some(Fields::from_elem(Scalar::new(bits).undefined_if(condition && x.get(1) == Some(&1)), 1))
    };
    let checked = |op, is_signed| {
        let (bits, unsigned_overflow, signed_overflow) = overflowing(op, x[0], x[1], width);
        fields([bits, if is_signed { signed_overflow } else { unsigned_overflow }.into()])
    };
    let funnel = |left: u32| x[0].unbounded_shl(left) | x[1].unbounded_shr(width - left);
    match intrinsic {
        Abs => poison_if(s(0).unsigned_abs(), s(0) == least),
        CtPop => one(x[0].count_ones()),
        Ctlz => poison_if(leading_zeros(x[0], width).into(), x[0] == 0),
        Cttz => poison_if(x[0].trailing_zeros().min(width).into(), x[0] == 0),
        BSwap => one(x[0].swap_bytes() >> (128 - width)),
        Fshl => one(funnel((x[2] % u128::from(width)) as u32)),
        Fshr => one(funnel(width - (x[2] % u128::from(width)) as u32)),
        SCmp | UCmp => one(order(intrinsic == SCmp, x[0], x[1], width) as i128 as u128),
        UAddSat => one(x[0].saturating_add(x[1]).min(mask(width))),
        USubSat => one(x[0].saturating_sub(x[1])),
        SAddSat => one(s(0).saturating_add(s(1)).clamp(least, greatest) as u128),
        SSubSat => one(s(0).saturating_sub(s(1)).clamp(least, greatest) as u128),
        UAddOverflow | SAddOverflow => checked(BinOp::Add, intrinsic == SAddOverflow),
        USubOverflow | SSubOverflow => checked(BinOp::Sub, intrinsic == SSubOverflow),
        UMulOverflow | SMulOverflow => checked(BinOp::Mul, intrinsic == SMulOverflow),
        Expect | NonUniformIndex => one(x[0]),
        IMul => operation(DxOp::IMul, x, width),
        UMul => operation(DxOp::UMul, x, width),
        SClamp => one(s(0).max(s(1)).min(s(2)) as u128),
        UClamp => one(x[0].max(x[1]).min(x[2])),
        Sign => one(s(0).signum() as u128),
        _ => None,
    }
}

/// A DXIL operation on integers.
pub fn operation(op: DxOp, x: &[u128], width: u32) -> Option<Fields> {
    use DxOp::*;
    let s = |index: usize| signed(x[index], width);
    let first_high = |bits| one(if bits == 0 { u32::MAX } else { leading_zeros(bits, width) });
    let byte = |word: u128, index: u32, is_signed| {
        let byte = word >> (8 * index) & 0xff;
        if is_signed { signed(byte, 8) as u128 } else { byte }
    };
    let field = || ((x[0] & 31) as u32, (x[1] & 31) as u32);
    match op {
        Bfrev => one(x[0].reverse_bits() >> (128 - width)),
        Countbits => one(x[0].count_ones()),
        FirstbitLo => one(if x[0] == 0 { u32::MAX } else { x[0].trailing_zeros() }),
        FirstbitHi => first_high(x[0]),
        FirstbitSHi => first_high(if s(0) < 0 { !x[0] & mask(width) } else { x[0] }),
        IMax => one(s(0).max(s(1)) as u128),
        IMin => one(s(0).min(s(1)) as u128),
        UMax => one(x[0].max(x[1])),
        UMin => one(x[0].min(x[1])),
        IMul => fields([(s(0).wrapping_mul(s(1)) >> (width % 128)) as u128, x[0].wrapping_mul(x[1])]),
        UMul => fields([x[0].wrapping_mul(x[1]) >> (width % 128), x[0].wrapping_mul(x[1])]),
        UDiv => fields([x[0].checked_div(x[1]), x[0].checked_rem(x[1])].map(|x| x.unwrap_or(u128::MAX))),
        UAddc => intrinsic(Intrinsic::UAddOverflow, x, width),
        USubb => intrinsic(Intrinsic::USubOverflow, x, width),
        IMad | UMad => one(x[0].wrapping_mul(x[1]).wrapping_add(x[2])),
        Ibfe | Ubfe => {
            let (len, start) = field();
            let len = len.min(32 - start);
            let bits = x[2] >> start & mask(len);
            one(if op == Ibfe && len > 0 { signed(bits, len) as u128 } else { bits })
        }
        Bfi => {
            let (len, start) = field();
            one((x[2] & mask(len)) << start | x[3] & !(mask(len) << start))
        }
        Msad => {
            let pairs = (0..4).map(|index| (byte(x[0], index, false), byte(x[1], index, false)));
            one(x[2]
                + pairs.filter(|&(reference, _)| reference != 0).map(|(a, b)| a.abs_diff(b)).sum::<u128>())
        }
        Dot4AddI8Packed | Dot4AddU8Packed => one((0..4).fold(x[0], |sum, index| {
            let [a, b] = [x[1], x[2]].map(|word| byte(word, index, op == Dot4AddI8Packed));
            sum.wrapping_add(a.wrapping_mul(b))
        })),
        Unpack4x8 => fields((0..4).map(|index| byte(x[1], index, x[0] == 1))),
        Pack4x8 => one((1..5).rev().fold(0, |word, index| {
            let value = [s(index), s(index).clamp(0, 255), s(index).clamp(-128, 127)][x[0] as usize % 3];
            word << 8 | value as u128 & 0xff
        })),
        MakeDouble => one(x[1] << 32 | x[0]),
        SplitDouble => fields([x[0], x[0] >> 32]),
        BitcastI16toF16 | BitcastF16toI16 | BitcastI32toF32 | BitcastF32toI32 | BitcastI64toF64
        | BitcastF64toI64 => one(x[0]),
        CheckAccessFullyMapped => one(x[0] != 0),
        _ => None,
    }
}

//! Scalars as Eisenstein integers `a + b·ω`, where `ω² + ω + 1 = 0`.
//!
//! On the Pasta curves ω acts as `(x, y) ↦ (ζ·x, y)`. So a scalar is half as long in this form, and
//! digits that differ by one of the six units `±ω^i` can share a bucket or a table entry.

use std::sync::OnceLock;

use ff::PrimeField;
use pasta_curves::glv::GlvConstants;

use super::base_field::to_words;

/// Digits of these many bits in all hold any scalar, if the last has at least 4.
pub(super) const BITS: usize = 128;
pub(super) const MAX_WIDTH: usize = 8;

/// `a + b·ω`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Integer {
    a: i128,
    b: i128,
}

/// The multiples of `π = A − B·ω`, which are the integers that act as zero.
#[derive(Clone, Copy)]
pub(super) struct Lattice {
    a: u128,
    b: u128,
    /// `(A + B)/r` and `B/r`, times 2^384, for the group order r.
    ratios: [[u64; 5]; 2],
}

impl Lattice {
    pub(super) fn of<Curve: GlvConstants>() -> Self {
        Self {
            a: Curve::BASIS_1_A,
            b: Curve::BASIS_1_B_ABS,
            ratios: [Curve::ROUNDING_COEFF_1, Curve::ROUNDING_COEFF_2],
        }
    }

    /// An integer that acts as `scalar` does: its remainder by π, so at most `2^127·√3/2` long.
    #[inline]
    pub(super) fn reduce(&self, scalar: &impl PrimeField) -> Integer {
        let k = to_words(scalar);
        // The quotient is `c + d·ω`. The remainder fits in 128 bits, so the rest can wrap away.
        let [c, d] = self
            .ratios
            .each_ref()
            .map(|ratio| rounded_product(&k, ratio));
        let low = u128::from(k[0]) | u128::from(k[1]) << 64;
        let a = (low.wrapping_sub(c.wrapping_mul(self.a))).wrapping_sub(d.wrapping_mul(self.b));
        let b = (c.wrapping_mul(self.b)).wrapping_sub(d.wrapping_mul(self.a + self.b));
        Integer {
            a: a.cast_signed(),
            b: b.cast_signed(),
        }
    }
}

/// About `k·ratio / 2^384`. The columns left out are worth under 2^-60.
#[inline]
fn rounded_product(k: &[u64; 4], ratio: &[u64; 5]) -> u128 {
    // The sum of one column of limb products, as its low 64 bits and the rest.
    let column = |column: usize, carry: u128| {
        let products = (column - 4..4).map(|i| u128::from(k[i]) * u128::from(ratio[column - i]));
        let (low, high) = products.fold((carry, 0), |(low, high), product| {
            (low + u128::from(product as u64), high + (product >> 64))
        });
        (u128::from(low as u64), high + (low >> 64))
    };
    let (_, carry) = column(4, 0);
    let (_, carry) = column(5, carry + (1 << 63));
    let (low, carry) = column(6, carry);
    low | column(7, carry).0 << 64
}

impl Integer {
    pub(super) fn is_zero(self) -> bool {
        self.a | self.b == 0
    }

    /// Divides out every factor of 2, and returns their number. It must not be zero.
    pub(super) fn take_twos(&mut self) -> usize {
        let twos = (self.a | self.b).trailing_zeros();
        (self.a, self.b) = (self.a >> twos, self.b >> twos);
        twos as usize
    }

    /// Returns the digit d that makes `self − d` divisible by the base, and divides.
    #[inline]
    pub(super) fn take_digit(&mut self, digits: &Digits) -> Digit {
        let (width, mask) = (digits.width, (1 << digits.width) - 1);
        let entry = digits.by_residue[(self.a as usize & mask) << width | self.b as usize & mask];
        self.a = (self.a >> width) + i128::from(entry >> 1 & 1);
        self.b = (self.b >> width) + i128::from(entry & 1);
        Digit(entry >> 2)
    }

    /// Mixes all the bits into the top ones. It is no defence against an adversary.
    pub(super) fn hash(self) -> u64 {
        let folded = self.a ^ self.b.rotate_left(31);
        (folded as u64 ^ (folded >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

/// `±ω^i`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Unit(u32);

impl Unit {
    const BITS: u32 = 3;
    pub(super) const ONE: Self = Self(0);
    /// `1 + ω = −ω²`.
    pub(super) const SIXTH_ROOT: Self = Self(5);

    pub(super) fn rotation(self) -> usize {
        self.0 as usize >> 1
    }

    pub(super) fn is_negative(self) -> bool {
        self.0 & 1 == 1
    }

    /// Packs an index and this unit, for [`unpack`](Self::unpack).
    fn pack(self, index: usize) -> u32 {
        (index as u32) << Self::BITS | self.0
    }

    fn unpack(packed: u32) -> (Self, usize) {
        (
            Self(packed & ((1 << Self::BITS) - 1)),
            (packed >> Self::BITS) as usize,
        )
    }

    fn times(self, digit: (i32, i32)) -> (i32, i32) {
        let (a, b) = (0..self.rotation()).fold(digit, |(a, b), _| (-b, a - b));
        if self.is_negative() { (-a, -b) } else { (a, b) }
    }
}

/// Zero, or a unit times one of [`Digits::classes`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Digit(u32);

impl Digit {
    /// The unit and the class's position, or `None` for zero.
    #[inline]
    pub(super) fn parts(self) -> Option<(Unit, usize)> {
        let (unit, number) = Unit::unpack(self.0);
        Some((unit, number.checked_sub(1)?))
    }
}

/// The digits of base `2^width`: the shortest integer of each residue. They fill a hexagon.
pub(super) struct Digits {
    width: usize,
    /// The nonzero digits up to units, in order, as `(p, q)` for `p + q·(1 + ω)`.
    /// Here `0 < p ≤ 2^width/2` and `0 ≤ q < 2^width/2`.
    pub(super) classes: Vec<(usize, usize)>,
    /// A [`Digit`], and below it the carries into a and b.
    by_residue: Vec<u32>,
}

impl Digits {
    pub(super) fn of_width(width: usize) -> &'static Self {
        static ALL: [OnceLock<Digits>; MAX_WIDTH + 1] = [const { OnceLock::new() }; _];
        ALL[width].get_or_init(|| Self::new(width))
    }

    fn new(width: usize) -> Self {
        let base = 1 << width;
        let kite = (1..=base / 2).flat_map(|p| (0..base / 2).map(move |q| (p, q)));
        let mut digits = Self {
            width,
            classes: Vec::new(),
            by_residue: vec![0; 1 << (2 * width)],
        };
        let residue = |(a, b): (i32, i32)| ((a & (base - 1)) << width | b & (base - 1)) as usize;
        for (p, q) in kite.filter(|(p, q)| 2 * p + q <= base && p + 2 * q <= base) {
            // Opposite edges of the hexagon have the same residues.
            if digits.by_residue[residue((p + q, q))] != 0 {
                continue;
            }
            digits.classes.push((p as usize, q as usize));
            for unit in (0..6).map(Unit) {
                let (a, b) = unit.times((p + q, q));
                let carries = u32::from(a < 0) << 1 | u32::from(b < 0);
                digits.by_residue[residue((a, b))] = unit.pack(digits.classes.len()) << 2 | carries;
            }
        }
        digits
    }
}

#[cfg(test)]
mod tests {
    use ff::{Field, WithSmallOrderMulGroup};
    use pasta_curves::{EpAffine, EqAffine};
    use rand_chacha::ChaCha8Rng;
    use rand_core::SeedableRng;

    use super::*;
    use crate::CurveAffine;

    fn value<F: WithSmallOrderMulGroup<3>>(Integer { a, b }: Integer) -> F {
        let lift = |x: i128| F::from_u128(x.max(0) as u128) - F::from_u128(x.min(0).unsigned_abs());
        lift(a) + lift(b) * F::ZETA
    }

    #[test]
    fn every_residue_has_a_digit_that_divides_out_exactly() {
        for width in 3..=MAX_WIDTH {
            let (digits, base) = (Digits::of_width(width), 1i128 << width);
            assert!(digits.classes.len() <= (1 << (2 * width)) / 6 + 1);
            for (a, b) in (0..base).flat_map(|a| (0..base).map(move |b| (a - 3 * base, b))) {
                let mut rest = Integer { a, b };
                let digit = rest
                    .take_digit(digits)
                    .parts()
                    .map_or((0, 0), |(unit, class)| {
                        let (p, q) = digits.classes[class];
                        unit.times(((p + q) as i32, q as i32))
                    });
                let (da, db) = (i128::from(digit.0), i128::from(digit.1));
                assert_eq!((rest.a * base + da, rest.b * base + db), (a, b));
                assert!(3 * (da * da - da * db + db * db) <= base * base);
            }
        }
    }

    fn check_remainders<C: CurveAffine<CurveExt: GlvConstants>>() {
        let (lattice, rng) = (
            Lattice::of::<C::CurveExt>(),
            &mut ChaCha8Rng::seed_from_u64(0),
        );
        // A half and a third of the order lie on the corners where rounding could go wrong.
        let third = C::Scalar::from(3).invert().unwrap();
        let edges = [C::Scalar::ZERO, C::Scalar::TWO_INV, third, C::Scalar::ZETA];
        let offsets = [-C::Scalar::ONE, C::Scalar::ZERO, C::Scalar::ONE];
        let edges = edges.iter().flat_map(|e| offsets.map(|offset| *e + offset));
        for scalar in edges.chain((0..5000).map(|_| C::Scalar::random(rng))) {
            let integer = lattice.reduce(&scalar);
            assert_eq!(value::<C::Scalar>(integer), scalar);
            let [a, b] = [integer.a, integer.b].map(|x| x as f64 / 2f64.powi(127));
            assert!(a * a - a * b + b * b < 0.7501);
        }
        assert_eq!(
            lattice.reduce(&-C::Scalar::from(9)),
            Integer { a: -9, b: 0 }
        );
    }

    #[test]
    fn remainders_are_short_and_equal_their_scalars() {
        check_remainders::<EpAffine>();
        check_remainders::<EqAffine>();
    }
}

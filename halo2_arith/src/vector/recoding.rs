//! Scalars as short integers, whose digits are read from the lowest up.
//!
//! On a curve with the endomorphism ω, a scalar is an Eisenstein integer `a + b·ω` of half the
//! length. On any other it is an ordinary integer with a sign.

use ff::PrimeField;
use prime_lanes::{Representation, Words, words};

use super::digits::{Digit, Digits, System};

/// An Eisenstein integer's a and b each take this many bytes, in two's complement.
const HALF: usize = 24;

/// `a + b·ω`, or else a magnitude whose sign is in the last byte. Bytes start with the lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Integer([u8; 2 * HALF]);

/// How one group's scalars become integers.
pub(super) struct Recoding {
    pub(super) system: System,
    /// Digits of these many bits in all hold any scalar, if the last has at least 4.
    pub(super) bits: usize,
    scalars: Representation,
    lattice: Option<Lattice>,
}

/// The multiples of `π = A − B·ω`, which are the integers that act as zero.
struct Lattice {
    a: [u64; 3],
    b: [u64; 3],
    /// `(A + B)/r` and `B/r`, times 2^320, for the group order r.
    ratios: [Words; 2],
}

impl Recoding {
    /// `kernel` has A and B, if there is an endomorphism.
    pub(super) fn new(scalars: Representation, kernel: Option<[u128; 2]>) -> Self {
        let order = scalars.modulus().words();
        let Some(kernel) = kernel else {
            // The magnitude is at most r/2, and the last digit needs a bit to spare.
            return Self {
                system: System::Binary,
                bits: 256,
                scalars,
                lattice: None,
            };
        };
        let [a, b] = kernel.map(|value| [value as u64, (value >> 64) as u64, 0]);
        let ratio = |[x, y, z]: [u64; 3]| words::divide_shifted([x, y, z, 0], 320, order).0;
        let ratios = [ratio(words::add(a, b)), ratio(b)];
        // A remainder by π is at most `√r·√3/2` long, and digits hold `2^bits·√3/4`. They have a
        // little to spare, which covers Pasta's orders, just above 2^254.
        let bits = if order[3] <= 1 << 62 { 128 } else { 129 };
        Self {
            system: System::Eisenstein,
            bits,
            scalars,
            lattice: Some(Lattice { a, b, ratios }),
        }
    }

    /// A short integer that acts as `scalar` does.
    #[inline]
    pub(super) fn reduce(&self, scalar: &impl PrimeField) -> Integer {
        self.reduce_words(self.scalars.integer(scalar))
    }

    fn reduce_words(&self, k: Words) -> Integer {
        let words = match &self.lattice {
            Some(lattice) => lattice.remainder(k),
            None => {
                let (negated, _) = words::subtract(self.scalars.modulus().words(), k);
                let is_negative = words::is_less(negated, k);
                let [a, b, c, d] = words::select(is_negative, negated, k);
                [a, b, c, d, 0, u64::from(is_negative) << 56]
            }
        };
        let mut bytes = [0; 2 * HALF];
        bytes.copy_from_slice(words.map(u64::to_le_bytes).as_flattened());
        Integer(bytes)
    }

    pub(super) fn digits(&self, width: usize) -> &'static Digits {
        Digits::of(self.system, width)
    }
}

impl Lattice {
    /// a and b in `k − (c + d·ω)·π`, where `c + d·ω` is `k/π` rounded. Both fit 130 bits, so the
    /// higher words can wrap away.
    #[inline]
    fn remainder(&self, k: Words) -> [u64; 6] {
        let rounded = |ratio: &Words| {
            let product: [u64; 8] = words::multiply(&k, ratio);
            words::add(
                [product[5], product[6], product[7]],
                [product[4] >> 63, 0, 0],
            )
        };
        let (c, d) = (rounded(&self.ratios[0]), rounded(&self.ratios[1]));
        let times = |x: [u64; 3], y: [u64; 3]| -> [u64; 3] { words::multiply(&x, &y) };
        let taken = words::add(times(c, self.a), times(d, self.b));
        let (a, _) = words::subtract([k[0], k[1], k[2]], taken);
        let (b, _) = words::subtract(times(c, self.b), times(d, words::add(self.a, self.b)));
        [a[0], a[1], a[2], b[0], b[1], b[2]]
    }
}

impl Integer {
    /// Mixes all the bits into the top ones. It is no defence against an adversary.
    pub(super) fn hash(&self) -> u64 {
        let words = self
            .0
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| u64::from_le_bytes(bytes));
        let folded = words.fold(0, |folded: u64, word| folded.rotate_left(23) ^ word);
        (folded ^ folded >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    /// The whole integer, before any digit is taken.
    pub(super) fn rest(&self, system: System) -> Rest<'_> {
        Rest {
            integer: self,
            system,
            position: 0,
            carries: [0; 2],
        }
    }
}

/// An integer less its lowest digits, over `2^position`.
pub(super) struct Rest<'a> {
    integer: &'a Integer,
    system: System,
    pub(super) position: usize,
    /// What is added to the higher bits of a and b, to make up for negative digits.
    carries: [u32; 2],
}

impl Rest<'_> {
    /// [`bits`](Self::bits) can read these many.
    const READABLE: usize = 24;

    /// The next `count` bits of a or b, plus its carry.
    #[inline(always)]
    fn bits(&self, part: usize, count: usize) -> u32 {
        let bytes = self.integer.0[part * HALF + self.position / 8..].first_chunk();
        let bits = u32::from_le_bytes(*bytes.expect("digits end before the bytes do"));
        (bits >> (self.position % 8) & ((1 << count) - 1)) + self.carries[part]
    }

    /// Returns the digit d that makes `self − d` divisible by the base, and divides.
    #[inline(always)]
    pub(super) fn take_digit(&mut self, digits: &Digits) -> Digit {
        let a = self.bits(0, digits.width);
        let digit;
        (digit, self.carries) = match self.system {
            System::Eisenstein => digits.eisenstein(a, self.bits(1, digits.width)),
            System::Binary => digits.binary(a, self.integer.0[2 * HALF - 1] == 1),
        };
        self.position += digits.width;
        digit
    }

    /// How many of the next [`READABLE`](Self::READABLE) bits are zero.
    #[inline(always)]
    fn zeros(&self) -> usize {
        let mut bits = self.bits(0, Self::READABLE) | 1 << Self::READABLE;
        if self.system == System::Eisenstein {
            bits |= self.bits(1, Self::READABLE);
        }
        bits.trailing_zeros() as usize
    }

    /// Divides out every factor of 2, which leaves the carries as they are. It gives up at the
    /// position `end`, and returns whether it stopped at an odd rest before that.
    #[inline]
    pub(super) fn skip_twos(&mut self, end: usize) -> bool {
        while self.position < end {
            let zeros = self.zeros();
            self.position += zeros;
            if zeros < Self::READABLE {
                return true;
            }
        }
        false
    }

    /// Whether nothing is left, once as many bits are taken as [`Recoding::bits`] says.
    #[inline]
    pub(super) fn is_zero(&self) -> bool {
        self.zeros() == Self::READABLE
    }
}

#[cfg(test)]
mod tests {
    use ff::{Field, WithSmallOrderMulGroup};
    use pasta_curves::{EpAffine, EqAffine};
    use rand_chacha::ChaCha8Rng;
    use rand_core::SeedableRng;

    use super::*;
    use crate::{CurveAffine, Weierstrass};

    fn check<C: CurveAffine>(kernel: Option<[u128; 2]>) {
        let recoding = Recoding::new(Representation::of::<C::Scalar>().unwrap(), kernel);
        let rng = &mut ChaCha8Rng::seed_from_u64(0);
        // A half and a third of the order lie on the corners where rounding could go wrong.
        let third = C::Scalar::from(3).invert().unwrap();
        let edges = [C::Scalar::ZERO, C::Scalar::TWO_INV, third, C::Scalar::ZETA];
        let offsets = [-C::Scalar::ONE, C::Scalar::ZERO, C::Scalar::ONE];
        let edges = edges.iter().flat_map(|e| offsets.map(|offset| *e + offset));
        let lift = |x: i32| C::Scalar::from(x.max(0) as u64) - C::Scalar::from((-x).max(0) as u64);
        for (i, scalar) in edges
            .chain((0..500).map(|_| C::Scalar::random(rng)))
            .enumerate()
        {
            let widths = recoding.system.widths();
            let digits = recoding.digits(widths.start() + i % widths.clone().count());
            let integer = recoding.reduce(&scalar);
            let mut rest = integer.rest(recoding.system);
            let (mut sum, mut weight) = (C::Scalar::ZERO, C::Scalar::ONE);
            while rest.position < recoding.bits {
                let (a, b) = digits.value(rest.take_digit(digits));
                sum += weight * (lift(a) + lift(b) * C::Scalar::ZETA);
                weight *= C::Scalar::from(1 << digits.width);
            }
            assert!(rest.is_zero());
            assert_eq!(sum, scalar);
        }

        // A small negative scalar has one digit.
        let (small, digits) = (recoding.reduce(&-C::Scalar::from(9)), recoding.digits(5));
        let mut rest = small.rest(recoding.system);
        assert_eq!(digits.value(rest.take_digit(digits)), (-9, 0));
        assert!(!rest.skip_twos(recoding.bits));
    }

    #[test]
    fn digits_add_up_to_their_scalar() {
        check::<EpAffine>(EpAffine::known_endomorphism().map(|known| known.kernel));
        check::<EqAffine>(EqAffine::known_endomorphism().map(|known| known.kernel));
        check::<EqAffine>(None);
    }
}

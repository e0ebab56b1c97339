//! One element in four words, always below p. R is `2^256`.

use super::{LaneField, MAX_PRODUCTS, MAX_WIDTH};
use crate::Modulus;
use crate::words::{self, Words};

/// The arithmetic of one modulus on any processor.
#[derive(Debug)]
pub struct InWords {
    modulus: Modulus,
    is_like_pasta: bool,
    /// `R² mod p`.
    radix_squared: Words,
}

impl InWords {
    /// Works for any modulus.
    pub fn new(modulus: Modulus) -> Self {
        Self {
            modulus,
            is_like_pasta: modulus.is_like_pasta(),
            radix_squared: modulus.power_of_two(512),
        }
    }

    /// `a·b/R mod p`, for `a < p` and any b.
    #[inline(never)]
    fn product(&self, a: &Words, b: &Words) -> Words {
        let p @ [first, second, ..] = self.modulus.words();
        let inverse = self.modulus.negated_inverse();
        match self.is_like_pasta {
            // As constants, the last two words cost no multiplication.
            true => words::montgomery_product([first, second, 0, 1 << 62], inverse, *a, *b),
            false => words::montgomery_product(p, inverse, *a, *b),
        }
    }

    fn weighted_sum<'a>(&self, terms: impl Iterator<Item = (u64, &'a Words)>) -> Words {
        terms.fold([0; 4], |sum, (coefficient, value)| {
            let coefficient = self.product(&self.radix_squared, &[coefficient, 0, 0, 0]);
            self.add(sum, self.multiply(&coefficient, value))
        })
    }

    #[inline(always)]
    fn checked(&self, a: Words) -> Words {
        debug_assert!(words::is_less(a, self.modulus.words()));
        a
    }
}

impl LaneField for InWords {
    const WIDTH: usize = 1;
    const RADIX_BITS: usize = 256;
    const COMBINATION_BITS: u64 = 63;

    type Element = Words;
    type Sum = [u64; 9];

    #[inline(always)]
    fn modulus(&self) -> &Modulus {
        &self.modulus
    }

    #[inline(always)]
    fn enable<R>(&self, job: impl FnOnce() -> R) -> R {
        job()
    }

    #[inline(always)]
    fn splat(&self, value: Words) -> Words {
        self.checked(value)
    }

    #[inline(always)]
    fn one(&self) -> Words {
        self.modulus.stored_one()
    }

    #[inline(always)]
    fn load<'a>(&self, value: impl Fn(usize) -> &'a Words) -> Words {
        self.checked(*value(0))
    }

    #[inline(always)]
    fn load_scaled<'a>(&self, value: impl Fn(usize) -> &'a Words) -> Words {
        self.load(value)
    }

    #[inline(always)]
    fn store(&self, a: Words, mut put: impl FnMut(usize, Words)) {
        put(0, self.checked(a));
    }

    #[inline(always)]
    fn transpose<'a>(&self, element: impl Fn(usize) -> &'a Words, out: &mut [Words; MAX_WIDTH]) {
        out[0] = *element(0);
    }

    #[inline(always)]
    fn any_is_zero(&self, [a, b, c, d]: Words) -> bool {
        a | b | c | d == 0
    }

    #[inline(always)]
    fn add(&self, a: Words, b: Words) -> Words {
        self.modulus.add(a, b)
    }

    #[inline(always)]
    fn sub(&self, a: Words, b: Words) -> Words {
        self.modulus.subtract(a, b)
    }

    #[inline(always)]
    fn negate_if(&self, mask: u8, a: Words) -> Words {
        let (negated, _) = words::subtract(self.modulus.words(), a);
        words::select((mask & 1 == 1) & !self.any_is_zero(a), negated, a)
    }

    #[inline(always)]
    fn offset(&self, a: Words) -> Words {
        a
    }

    #[inline(always)]
    fn carry(&self, a: Words) -> Words {
        a
    }

    #[inline(always)]
    fn reduce(&self, a: Words) -> Words {
        a
    }

    #[inline(always)]
    fn reduce_roughly(&self, a: Words) -> Words {
        a
    }

    #[inline(always)]
    fn multiply(&self, a: &Words, b: &Words) -> Words {
        self.checked(*a);
        self.checked(*b);
        self.product(a, b)
    }

    #[inline(always)]
    fn square(&self, a: &Words) -> Words {
        self.multiply(a, a)
    }

    #[inline(always)]
    fn dot(&self, pairs: &[[&Words; 2]], out: &mut Words) {
        debug_assert!(pairs.len() <= MAX_PRODUCTS);
        *out = pairs
            .iter()
            .fold([0; 4], |sum, [a, b]| self.add(sum, self.multiply(a, b)));
    }

    fn combine<'a>(
        &self,
        added: impl Iterator<Item = (u64, &'a Words)>,
        subtracted: impl Iterator<Item = (u64, &'a Words)>,
    ) -> Words {
        self.sub(self.weighted_sum(added), self.weighted_sum(subtracted))
    }

    #[inline(always)]
    fn empty_sum(&self) -> [u64; 9] {
        [0; 9]
    }

    fn add_products(&self, sum: &mut [u64; 9], a: &[Words], b: &[Words]) {
        for (a, b) in a.iter().zip(b) {
            *sum = words::add(*sum, words::multiply(a, b));
        }
    }

    #[inline(always)]
    fn total(&self, sum: &[u64; 9]) -> [u64; 9] {
        *sum
    }
}

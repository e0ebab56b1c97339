//! Elements as N limbs in the lanes of vectors. R is `2^(N·BITS)`: `2^261` or `2^260`.

mod montgomery;
mod reducer;

use super::{LaneField, MAX_PRODUCTS, MAX_WIDTH};
use crate::lanes::Lanes;
use crate::limbs::{self, Staggered, Wide};
use crate::{Modulus, Words, bounds};
use montgomery::Montgomery;
use reducer::Reducer;

/// The arithmetic of one modulus on the instruction set of V.
#[derive(Debug)]
pub struct InLimbs<V, const N: usize> {
    modulus: Modulus,
    montgomery: Montgomery<V, N>,
    reducer: Reducer<V, N>,
    /// `R mod p`.
    one: [V; N],
    /// `2·p`, in which each limb but the last has borrowed 2 from the next.
    offset: [V; N],
    /// Whether `p·R/2^256` can pass `R/3`.
    is_too_long_to_scale: bool,
}

impl<V: Lanes, const N: usize> InLimbs<V, N> {
    /// `lanes` is any vector: it shows that the processor has the instructions.
    pub fn new(lanes: V, modulus: Modulus) -> Self {
        const { assert!(Self::RADIX_BITS == 260 || Self::RADIX_BITS == 261) };
        let mut offset = limbs::split::<V, N>(modulus.words()).map(|limb| 2 * limb);
        for i in 1..N {
            offset[i - 1] = offset[i - 1].wrapping_add(2 << V::BITS);
            offset[i] = offset[i].wrapping_sub(2);
        }
        Self {
            modulus,
            montgomery: Montgomery::new(lanes, &modulus),
            reducer: Reducer::new(lanes, &modulus),
            one: constant(lanes, modulus.power_of_two(Self::RADIX_BITS)),
            offset: limbs::splat(lanes, &offset),
            is_too_long_to_scale: modulus.words()[3] >= u64::MAX / 3,
        }
    }

    /// Any vector.
    #[inline(always)]
    pub fn lanes(&self) -> V {
        self.one[0]
    }

    /// The least residue of `x/2^BITS`, by one step of Montgomery's reduction. Needs `N + 1` unsigned
    /// limbs below `2^62 − 2^59`, and `x < 999·p·2^BITS`.
    #[inline(always)]
    pub fn reduce_shifted(&self, mut x: Wide<V, N>) -> [V; N] {
        let x = x.as_flattened_mut();
        debug_assert!(bounds::are_below(x, 62));
        self.montgomery.clear_limb(x);
        limbs::carry_unsigned(&mut x[N - 1..=N]);
        let mut shifted = self.one;
        unrolled!(i < N, shifted[i] = x[i + 1]);
        self.reduce(shifted)
    }

    /// Takes what [`Reducer::estimate`] gives to the least residue. If the unit is not p, any tight
    /// number will do.
    #[inline(always)]
    fn correct(&self, a: [V; N]) -> [V; N] {
        // The copies keep the caller's element in registers when this is not needed.
        limbs::copy(&self.correct_in_memory(limbs::copy(&a)))
    }

    #[cold]
    #[inline(never)]
    fn correct_in_memory(&self, a: [V; N]) -> [V; N] {
        self.enable(
            #[inline(always)]
            || {
                let a = add_if_negative(a, self.reducer.unit());
                if self.reducer.unit_is_modulus() {
                    return a;
                }
                // Multiplying by one leaves less than 2·p.
                let modulus = self.montgomery.modulus();
                let a = limbs::sub(self.multiply(&a, &self.one), modulus);
                add_if_negative(limbs::carry(a), modulus)
            },
        )
    }
}

/// The limbs of an integer, in every lane.
fn constant<V: Lanes, const N: usize>(lanes: V, value: Words) -> [V; N] {
    limbs::splat(lanes, &limbs::split::<V, N>(value))
}

/// Needs a's limbs to be tight, but for the last.
#[inline(always)]
fn add_if_negative<V: Lanes, const N: usize>(mut a: [V; N], addend: [V; N]) -> [V; N] {
    let mask = a[N - 1].right_signed(63);
    unrolled!(i < N, a[i] = a[i] + (addend[i] & mask));
    limbs::carry_unsigned(&mut a);
    a
}

impl<V: Lanes, const N: usize> LaneField for InLimbs<V, N> {
    const WIDTH: usize = V::COUNT;
    const RADIX_BITS: usize = N * V::BITS as usize;
    const COMBINATION_BITS: u64 = Reducer::<V, N>::COMBINATION_BITS;

    type Element = [V; N];
    type Sum = Wide<V, N>;

    #[inline(always)]
    fn modulus(&self) -> &Modulus {
        &self.modulus
    }

    #[inline(always)]
    fn enable<R>(&self, job: impl FnOnce() -> R) -> R {
        self.lanes().enable(job)
    }

    #[inline(always)]
    fn splat(&self, value: Words) -> [V; N] {
        let mut words = [self.lanes(); 4];
        unrolled!(i < 4, words[i] = self.lanes().splat(value[i]));
        limbs::from_words(&words, 0)
    }

    #[inline(always)]
    fn one(&self) -> [V; N] {
        self.one
    }

    #[inline(always)]
    fn load<'a>(&self, value: impl Fn(usize) -> &'a Words) -> [V; N] {
        let a = limbs::from_words(&self.lanes().load_words(value), 0);
        debug_assert!(bounds::is_less(&a, &self.montgomery.modulus()));
        a
    }

    #[inline(always)]
    fn load_scaled<'a>(&self, value: impl Fn(usize) -> &'a Words) -> [V; N] {
        let words = self.lanes().load_words(value);
        debug_assert!(bounds::is_less(
            &limbs::from_words(&words, 0),
            &self.montgomery.modulus()
        ));
        let scaled = limbs::from_words(&words, Self::RADIX_BITS as u64 - 256);
        if self.is_too_long_to_scale {
            self.reduce(scaled)
        } else {
            scaled
        }
    }

    #[inline(always)]
    fn store(&self, a: [V; N], put: impl FnMut(usize, Words)) {
        debug_assert!(bounds::is_less(&a, &self.montgomery.modulus()));
        V::store_words(limbs::to_words(a), put);
    }

    #[inline(always)]
    fn transpose<'a>(&self, element: impl Fn(usize) -> &'a [V; N], out: &mut [[V; N]; MAX_WIDTH]) {
        let mut elements = [&self.one; MAX_WIDTH];
        unrolled!(i < V::COUNT, elements[i] = element(i));
        for limb in 0..N {
            let mut square = [self.lanes(); MAX_WIDTH];
            unrolled!(i < V::COUNT, square[i] = elements[i][limb]);
            square = V::transpose(square);
            unrolled!(i < V::COUNT, out[i][limb] = square[i]);
        }
    }

    #[inline(always)]
    fn any_is_zero(&self, a: [V; N]) -> bool {
        debug_assert!(bounds::are_below(&a, V::BITS));
        let mut bits = a[0];
        if !bits.any_is_zero() {
            return false;
        }
        unrolled!(i < N, bits = bits | a[i]);
        bits.any_is_zero()
    }

    #[inline(always)]
    fn add(&self, a: [V; N], b: [V; N]) -> [V; N] {
        limbs::add(a, b)
    }

    #[inline(always)]
    fn sub(&self, a: [V; N], b: [V; N]) -> [V; N] {
        limbs::sub(a, b)
    }

    #[inline(always)]
    fn negate_if(&self, mask: u8, mut a: [V; N]) -> [V; N] {
        let zero = self.lanes().splat(0);
        let minus_one = V::select(mask, zero.splat(u64::MAX), zero);
        unrolled!(i < N, a[i] = (a[i] ^ minus_one) - minus_one);
        a
    }

    #[inline(always)]
    fn offset(&self, a: [V; N]) -> [V; N] {
        limbs::add(a, self.offset)
    }

    #[inline(always)]
    fn carry(&self, mut a: [V; N]) -> [V; N] {
        debug_assert!(bounds::are_below(&a[..N - 1], V::BITS + 10));
        limbs::carry_unsigned(&mut a);
        debug_assert!(bounds::are_below(&a, V::BITS));
        a
    }

    #[inline(always)]
    fn reduce(&self, a: [V; N]) -> [V; N] {
        let mut a = self.reducer.estimate(a);
        if a[N - 1].any_is_negative() || !self.reducer.unit_is_modulus() {
            a = self.correct(a);
        }
        a
    }

    #[inline(always)]
    fn reduce_roughly(&self, a: [V; N]) -> [V; N] {
        let a = self.reducer.estimate_from_above(a);
        match self.reducer.unit_is_modulus() {
            true => a,
            false => self.correct(a),
        }
    }

    #[inline(always)]
    fn multiply(&self, a: &[V; N], b: &[V; N]) -> [V; N] {
        let mut product = limbs::copy(a);
        self.montgomery.multiply(&mut product, b);
        limbs::copy(&product)
    }

    #[inline(always)]
    fn multiply_assign(&self, a: &mut [V; N], b: &[V; N]) {
        self.montgomery.multiply(a, b);
    }

    #[inline(always)]
    fn square(&self, a: &[V; N]) -> [V; N] {
        let mut square = [self.lanes(); N];
        self.montgomery.square(a, &mut square);
        limbs::copy(&square)
    }

    #[inline(always)]
    fn dot(&self, pairs: &[[&[V; N]; 2]], out: &mut [V; N]) {
        debug_assert!(pairs.len() <= MAX_PRODUCTS);
        match *pairs {
            [[a, b]] if std::ptr::eq(a, b) => self.montgomery.square(a, out),
            [[a, b]] => {
                *out = limbs::copy(a);
                self.montgomery.multiply(out, b);
            }
            _ => self.montgomery.dot(pairs, out),
        }
    }

    #[inline(always)]
    fn combine<'a>(
        &self,
        added: impl Iterator<Item = (u64, &'a [V; N])>,
        subtracted: impl Iterator<Item = (u64, &'a [V; N])>,
    ) -> [V; N] {
        let sum = Staggered::combine(self.lanes(), added, subtracted);
        let shortened = self.reducer.shorten(sum.join());
        match self.reducer.unit_is_modulus() {
            true => shortened,
            false => self.correct(shortened),
        }
    }

    #[inline(always)]
    fn empty_sum(&self) -> Wide<V, N> {
        [[self.lanes().splat(0); N]; 2]
    }

    /// One copy of this long code serves all callers.
    #[inline(never)]
    fn add_products(&self, sum: &mut Wide<V, N>, a: &[[V; N]], b: &[[V; N]]) {
        self.enable(
            #[inline(always)]
            || limbs::add_products(sum, a, b, 0),
        );
    }

    #[inline(never)]
    fn total(&self, sum: &Wide<V, N>) -> [u64; 9] {
        self.enable(
            #[inline(always)]
            || limbs::add_lanes(sum),
        )
    }
}

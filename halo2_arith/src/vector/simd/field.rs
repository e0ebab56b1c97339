//! Montgomery arithmetic modulo `p = 2^254 + c`, with one element in each lane.
//!
//! The radix R is at least `2^260`, about `64·p`, so sums need not be reduced. An element is *tight*
//! if each limb is below `2^LIMB_BITS`. Only tight ones can be multiplied or stored.
#![expect(
    clippy::needless_range_loop,
    reason = "plain loops unroll, and need no closures"
)]

use super::{BaseField, Lanes, MAX_WIDTH, Point, Words};

const MODULUS_BITS: usize = 254;
/// The modulus has no other bit from here up.
const LOW_BITS: usize = 126;
const MAX_LIMBS: usize = 9;

pub(super) type Element<L, const N: usize> = [<L as Lanes<N>>::Vector; N];

pub(super) struct Field<L: Lanes<N>, const N: usize> {
    lanes: L,
    modulus: Element<L, N>,
    /// `−1/p` modulo a limb.
    inverse: L::Vector,
    /// Zero, with each limb but the last borrowing 64 from the next, so that others can be taken from it.
    borrows: Element<L, N>,
    /// `2·p` with those borrows.
    twice: Element<L, N>,
    /// `5·p` with those borrows.
    offset: Element<L, N>,
}

impl<L: Lanes<N>, const N: usize> Field<L, N> {
    const MASK: u64 = (1 << L::LIMB_BITS) - 1;

    #[inline(always)]
    pub(super) fn new(lanes: L, base: &BaseField) -> Self {
        let zero = [lanes.splat(0); N];
        // Newton's iteration doubles the correct bits, and `p = 1` modulo 2^32 already.
        let inverse = lanes.splat(base.modulus[0].wrapping_sub(2) & Self::MASK);
        let mut field = Self {
            lanes,
            modulus: zero,
            inverse,
            borrows: zero,
            twice: zero,
            offset: zero,
        };
        field.modulus = field.constant(base.modulus);
        if L::WIDTH == 1 {
            // These limbs are the same in both moduli. As constants they cost no multiplication.
            field.modulus[0] = lanes.splat(1);
            for i in LOW_BITS.div_ceil(L::LIMB_BITS)..N {
                field.modulus[i] = lanes.splat(0);
            }
            field.modulus[N - 1] = lanes.splat(1 << (MODULUS_BITS % L::LIMB_BITS));
        }
        for i in 1..N {
            field.borrows[i - 1] = lanes.add(field.borrows[i - 1], lanes.splat(64 << L::LIMB_BITS));
            field.borrows[i] = lanes.sub(field.borrows[i], lanes.splat(64));
        }
        let twice = field.add(field.modulus, field.modulus);
        field.twice = field.add(twice, field.borrows);
        field.offset = field.add(field.add(twice, field.modulus), field.twice);
        field
    }

    /// The same integer in every lane.
    #[inline(always)]
    pub(super) fn constant(&self, [a, b, c, d]: Words) -> Element<L, N> {
        let lanes = self.lanes;
        self.split(
            &[
                lanes.splat(a),
                lanes.splat(b),
                lanes.splat(c),
                lanes.splat(d),
            ],
            0,
        )
    }

    /// Tight x and y.
    #[inline(always)]
    pub(super) fn load(&self, points: &[&Point; MAX_WIDTH]) -> [Element<L, N>; 2] {
        let words = self.lanes.load(points);
        [self.split(&words[..4], 0), self.split(&words[4..], 0)]
    }

    /// Takes tight x and y, below 2^256.
    #[inline(always)]
    pub(super) fn store(&self, [x, y]: [Element<L, N>; 2], out: &mut [Point]) {
        let (x, y) = (self.join(x), self.join(y));
        (self.lanes).store([x[0], x[1], x[2], x[3], y[0], y[1], y[2], y[3]], out);
    }

    /// The first values, still in their stored form. Multiplying by the kernel's form keeps that.
    #[inline(always)]
    pub(super) fn read(&self, values: &[Words]) -> Element<L, N> {
        self.split(&self.lanes.load_words(values), 0)
    }

    /// The first values in the kernel's form, as [`reduce`](Self::reduce) leaves them.
    #[inline(always)]
    pub(super) fn read_scaled(&self, values: &[Words]) -> Element<L, N> {
        let scaled = self.split(&self.lanes.load_words(values), N * L::LIMB_BITS - 256);
        self.reduce(self.with_offset(scaled))
    }

    /// Writes the least residues of a tight element below `60·p`.
    #[inline(always)]
    pub(super) fn write(&self, mut a: Element<L, N>, out: &mut [Words]) {
        let (lanes, top_bits) = (self.lanes, MODULUS_BITS - (N - 1) * L::LIMB_BITS);
        // For `q = ⌊a/2^254⌋`, `a − q·p` is the residue unless it is just below zero. Adding 2^254
        // leaves a bit that says which.
        let mut multiple = [lanes.splat(0); MAX_LIMBS + 1];
        self.add_multiple(&mut multiple, lanes.shift_right(a[N - 1], top_bits));
        for i in 0..N {
            a[i] = lanes.sub(lanes.add(a[i], self.borrows[i]), multiple[i]);
        }
        a[N - 1] = lanes.add(a[N - 1], lanes.splat(1 << top_bits));
        a = self.carry(a);
        let is_residue = lanes.shift_right(a[N - 1], top_bits);
        if lanes.any_is_zero(is_residue) {
            let others = lanes.sub(is_residue, lanes.splat(1));
            for i in 0..N {
                a[i] = lanes.add(a[i], lanes.and(self.modulus[i], others));
            }
            a = self.carry(a);
        }
        a[N - 1] = lanes.sub(a[N - 1], lanes.splat(1 << top_bits));
        lanes.store_words(self.join(a), out);
    }

    /// The limbs of `words·2^scale`, which must be below R.
    #[inline(always)]
    fn split(&self, words: &[L::Vector], scale: usize) -> Element<L, N> {
        let (lanes, mask) = (self.lanes, self.lanes.splat(Self::MASK));
        let mut limbs = [lanes.and(lanes.shift_left(words[0], scale), mask); N];
        for i in 1..N {
            let first_bit = i * L::LIMB_BITS - scale;
            let (word, shift) = (first_bit / 64, first_bit % 64);
            let mut bits = lanes.shift_right(words[word], shift);
            if shift + L::LIMB_BITS > 64 && word < 3 {
                bits = lanes.or(bits, lanes.shift_left(words[word + 1], 64 - shift));
            }
            limbs[i] = lanes.and(bits, mask);
        }
        limbs
    }

    #[inline(always)]
    fn join(&self, limbs: Element<L, N>) -> [L::Vector; 4] {
        let lanes = self.lanes;
        let mut words = [lanes.splat(0); 4];
        for i in 0..N {
            let (word, shift) = (i * L::LIMB_BITS / 64, i * L::LIMB_BITS % 64);
            words[word] = lanes.or(words[word], lanes.shift_left(limbs[i], shift));
            if shift + L::LIMB_BITS > 64 && word < 3 {
                words[word + 1] = lanes.shift_right(limbs[i], 64 - shift);
            }
        }
        words
    }

    /// Whether some lane is the integer 0. Other multiples of p do not count.
    #[inline(always)]
    pub(super) fn any_is_zero(&self, a: Element<L, N>) -> bool {
        let mut bits = a[0];
        for i in 1..N {
            bits = self.lanes.or(bits, a[i]);
        }
        self.lanes.any_is_zero(bits)
    }

    #[inline(always)]
    pub(super) fn add(&self, mut a: Element<L, N>, b: Element<L, N>) -> Element<L, N> {
        for i in 0..N {
            a[i] = self.lanes.add(a[i], b[i]);
        }
        a
    }

    /// `a − b + 5·p·offsets`. That must cover b, and have one more offset than b has.
    #[inline(always)]
    pub(super) fn sub(
        &self,
        mut a: Element<L, N>,
        b: Element<L, N>,
        offsets: usize,
    ) -> Element<L, N> {
        for i in 0..N {
            a[i] = self.lanes.sub(a[i], b[i]);
        }
        for _ in 0..offsets {
            a = self.add(a, self.offset);
        }
        a
    }

    /// `a + 5·p`, which has one offset.
    #[inline(always)]
    pub(super) fn with_offset(&self, a: Element<L, N>) -> Element<L, N> {
        self.add(a, self.offset)
    }

    /// `a + twiddle·b` and `a − twiddle·b + 2·p`. The product must be below `2·p`.
    #[inline(always)]
    pub(super) fn butterfly(
        &self,
        a: Element<L, N>,
        b: Element<L, N>,
        twiddle: Element<L, N>,
    ) -> [Element<L, N>; 2] {
        let product = self.multiply(self.carry(b), twiddle);
        [
            self.add(a, product),
            self.sub(self.add(a, self.twice), product, 0),
        ]
    }

    /// `5·p − a` in the lanes of `mask`, which has one offset.
    #[inline(always)]
    pub(super) fn negate_if(&self, mask: u8, mut a: Element<L, N>) -> Element<L, N> {
        for i in 0..N {
            a[i] = self
                .lanes
                .select(mask, self.lanes.sub(self.offset[i], a[i]), a[i]);
        }
        a
    }

    /// The same integer, which must be below R, made tight.
    #[inline(always)]
    pub(super) fn carry(&self, mut a: Element<L, N>) -> Element<L, N> {
        let lanes = self.lanes;
        for i in 1..N {
            a[i] = lanes.add(a[i], lanes.shift_right(a[i - 1], L::LIMB_BITS));
            a[i - 1] = lanes.and(a[i - 1], lanes.splat(Self::MASK));
        }
        a
    }

    /// Takes an element with an offset, between p and `40·p`, and returns a tight one between
    /// `0.9·p` and `2.1·p`.
    #[inline(always)]
    pub(super) fn reduce(&self, mut a: Element<L, N>) -> Element<L, N> {
        let lanes = self.lanes;
        // The last limb gives the quotient to within a rounding, and adding p back covers that.
        let quotient = lanes.shift_right(a[N - 1], MODULUS_BITS - (N - 1) * L::LIMB_BITS);
        let mut multiple = [lanes.splat(0); MAX_LIMBS + 1];
        self.add_multiple(&mut multiple, quotient);
        for i in 0..N {
            a[i] = lanes.sub(lanes.add(a[i], self.modulus[i]), multiple[i]);
        }
        self.carry(a)
    }

    /// `a·b/R`, tight and at most `a·b/R + p`, for tight a and b.
    #[inline(always)]
    pub(super) fn multiply(&self, a: Element<L, N>, b: Element<L, N>) -> Element<L, N> {
        let mut sums = [self.lanes.splat(0); 2 * MAX_LIMBS];
        unrolled!(i < N, {
            unrolled!(
                j < N,
                self.lanes.multiply_add(&mut sums[i + j..], a[i], b[j])
            );
            self.clear_limb(&mut sums[i..]);
        });
        self.top_half(sums)
    }

    /// `multiply(a, a)`, with each cross term computed once.
    #[inline(always)]
    pub(super) fn square(&self, a: Element<L, N>) -> Element<L, N> {
        let lanes = self.lanes;
        let mut sums = [lanes.splat(0); 2 * MAX_LIMBS];
        unrolled!(i < N, {
            unrolled!(
                j < N,
                if i < j {
                    lanes.multiply_add(&mut sums[i + j..], a[i], a[j]);
                }
            );
        });
        unrolled!(i < N, {
            sums[2 * i] = lanes.add(sums[2 * i], sums[2 * i]);
            sums[2 * i + 1] = lanes.add(sums[2 * i + 1], sums[2 * i + 1]);
            lanes.multiply_add(&mut sums[2 * i..], a[i], a[i]);
        });
        unrolled!(i < N, self.clear_limb(&mut sums[i..]));
        self.top_half(sums)
    }

    /// One step of Montgomery's reduction: a multiple of p leaves only a carry in the first limb.
    #[inline(always)]
    fn clear_limb(&self, sums: &mut [L::Vector]) {
        let lanes = self.lanes;
        self.add_multiple(sums, lanes.montgomery_factor(sums[0], self.inverse));
        sums[1] = lanes.add(sums[1], lanes.shift_right(sums[0], L::LIMB_BITS));
    }

    #[inline(always)]
    fn top_half(&self, sums: [L::Vector; 2 * MAX_LIMBS]) -> Element<L, N> {
        let mut top = self.modulus;
        unrolled!(i < N, top[i] = sums[N + i]);
        self.carry(top)
    }

    /// Adds `factor·p`, skipping the modulus's zero limbs.
    #[inline(always)]
    fn add_multiple(&self, sums: &mut [L::Vector], factor: L::Vector) {
        unrolled!(
            j < N,
            if j * L::LIMB_BITS < LOW_BITS || j == N - 1 {
                self.lanes
                    .multiply_add(&mut sums[j..], factor, self.modulus[j]);
            }
        );
    }

    /// The inverse of every lane, in Montgomery form as `a` is. `None` if one has none.
    #[inline(always)]
    pub(super) fn invert(&self, a: Element<L, N>, base: &BaseField) -> Option<Element<L, N>> {
        let mut values = [[0; 4]; MAX_WIDTH];
        self.write(a, &mut values);
        (base.invert)(&mut values[..L::WIDTH])?;
        Some(self.multiply(self.read(&values), self.constant(base.from_inverted)))
    }
}

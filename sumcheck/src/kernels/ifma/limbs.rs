//! Numbers as limbs of 52 bits, and their reduction modulo `p = 2^254 + c`.
//!
//! A number is *tight* if each limb but the last is in `0..2^52`.

use super::vector::{Ifma, Vector};
use crate::kernels::machine::Terms;
use crate::pasta::{Modulus, Words};

pub(super) type Limbs = [Vector; 5];
/// A sum of products. Each product adds less than `10·2^52` to a limb, so 400 of them fit.
pub(super) type Wide = [Vector; 10];

const MASK: u64 = (1 << 52) - 1;

pub(super) fn split([a, b, c, d]: Words) -> [u64; 5] {
    [
        a,
        a >> 52 | b << 12,
        b >> 40 | c << 24,
        c >> 28 | d << 36,
        d >> 16,
    ]
    .map(|limb| limb & MASK)
}

#[inline(always)]
pub(super) fn splat(ifma: Ifma, limbs: &[u64; 5]) -> Limbs {
    let mut vectors = [ifma.splat(0); 5];
    unrolled!(i < 5, vectors[i] = ifma.splat(limbs[i]));
    vectors
}

/// `x·2^shift` in tight limbs, for a shift up to 4.
#[inline(always)]
pub(super) fn from_words([a, b, c, d]: [Vector; 4], shift: u64) -> Limbs {
    [
        a.left(shift).low_bits(52),
        (a.right(52 - shift) | b.left(12 + shift)).low_bits(52),
        (b.right(40 - shift) | c.left(24 + shift)).low_bits(52),
        (c.right(28 - shift) | d.left(36 + shift)).low_bits(52),
        d.right(16 - shift),
    ]
}

/// For tight limbs below `2^256`.
#[inline(always)]
pub(super) fn to_words([a, b, c, d, e]: Limbs) -> [Vector; 4] {
    [
        a | b.left(52),
        b.right(12) | c.left(40),
        c.right(24) | d.left(28),
        d.right(36) | e.left(16),
    ]
}

/// Makes signed limbs tight.
#[inline(always)]
pub(super) fn carry<const N: usize>(mut x: [Vector; N]) -> [Vector; N] {
    for i in 1..N {
        x[i] = x[i] + x[i - 1].right_signed(52);
        x[i - 1] = x[i - 1].low_bits(52);
    }
    x
}

#[inline(always)]
pub(super) fn add<const N: usize>(mut a: [Vector; N], b: [Vector; N]) -> [Vector; N] {
    unrolled!(i < N, a[i] = a[i] + b[i]);
    a
}

#[inline(always)]
pub(super) fn sub<const N: usize>(mut a: [Vector; N], b: [Vector; N]) -> [Vector; N] {
    unrolled!(i < N, a[i] = a[i] - b[i]);
    a
}

/// Adds `a·b`, reading only the low 52 bits of each limb.
#[inline(always)]
pub(super) fn add_product<const N: usize>(sum: &mut Wide, a: &[Vector; N], b: &Limbs) {
    unrolled!(
        i < N,
        for j in 0..5 {
            sum[i + j] = sum[i + j].add_low(a[i], b[j]);
            sum[i + j + 1] = sum[i + j + 1].add_high(a[i], b[j]);
        }
    );
}

/// `low + high·2^52`.
#[inline(always)]
pub(super) fn join([a, b, c, d, e]: Limbs, high: Limbs) -> [Vector; 6] {
    [
        a,
        b + high[0],
        c + high[1],
        d + high[2],
        e + high[3],
        high[4],
    ]
}

/// The difference of the two sides, as `low + high·2^52` in signed limbs.
#[inline(always)]
pub(super) fn combine<const N: usize>(
    ifma: Ifma,
    added: Terms<'_, [Vector; N]>,
    subtracted: Terms<'_, [Vector; N]>,
) -> [[Vector; N]; 2] {
    let zero = [ifma.splat(0); N];
    let [low, high] = add_terms([zero; 2], subtracted);
    add_terms([sub(zero, low), sub(zero, high)], added)
}

#[inline(always)]
fn add_terms<const N: usize>(
    [mut low, mut high]: [[Vector; N]; 2],
    terms: Terms<'_, [Vector; N]>,
) -> [[Vector; N]; 2] {
    for (coefficient, value) in terms {
        let coefficient = low[0].splat(coefficient);
        unrolled!(i < N, {
            low[i] = low[i].add_low(value[i], coefficient);
            high[i] = high[i].add_high(value[i], coefficient);
        });
    }
    [low, high]
}

/// The sum of all lanes, in words.
#[inline(always)]
pub(super) fn add_lanes(sum: &Wide) -> [u64; 9] {
    let mut limbs = [0; 11];
    for (i, limb) in sum.iter().enumerate() {
        limbs[i] += limb.low_bits(52).add_lanes();
        limbs[i + 1] += limb.right(52).add_lanes();
    }
    let (mut words, mut pending) = ([0; 9], 0u128);
    let mut done = 0;
    for (i, limb) in limbs.into_iter().enumerate() {
        if 52 * i >= 64 * (done + 1) {
            (words[done], pending) = (pending as u64, pending >> 64);
            done += 1;
        }
        pending += u128::from(limb) << (52 * i - 64 * done);
    }
    words[done] = pending as u64;
    words
}

/// The constants of one modulus.
#[derive(Clone, Copy)]
pub(super) struct Reducer {
    c: [Vector; 3],
    /// `−1/p mod 2^52`.
    inverse: Vector,
}

impl Reducer {
    #[inline(always)]
    pub(super) fn new(ifma: Ifma, Modulus(c): Modulus) -> Self {
        let [low, middle, high, ..] = split([c as u64, (c >> 64) as u64, 0, 0]);
        Self {
            c: [ifma.splat(low), ifma.splat(middle), ifma.splat(high)],
            // p is 1 modulo 2^32, so p·(p − 2) = (p − 1)² − 1 is −1 modulo 2^64.
            inverse: ifma.splat(low - 2),
        }
    }

    /// Adds the multiple of p that clears limb 0, and moves that limb's carry up.
    #[inline(always)]
    pub(super) fn clear_limb(&self, x: &mut [Vector]) {
        let factor = x[0].splat(0).add_low(x[0], self.inverse);
        unrolled!(j < 3, {
            x[j] = x[j].add_low(factor, self.c[j]);
            x[j + 1] = x[j + 1].add_high(factor, self.c[j]);
        });
        // The top limb of p is 2^46, and the one below is zero.
        x[4] = x[4].add_low(factor, factor.splat(1 << 46));
        x[5] = x[5] + factor.right(6);
        x[1] = x[1] + x[0].right(52);
    }

    /// `x/2^260 mod p`, below `x/2^260 + p` and not tight. The limbs of x are below `2^62`.
    #[inline(always)]
    pub(super) fn montgomery(&self, mut x: Wide) -> Limbs {
        unrolled!(i < 5, self.clear_limb(&mut x[i..]));
        [x[5], x[6], x[7], x[8], x[9]]
    }

    /// `x − q·p`, tight, for `|q| < 2^10`.
    #[inline(always)]
    fn subtract_multiple(&self, mut x: Limbs, q: Vector) -> Limbs {
        unrolled!(i < 3, x[i] = x[i] - q * self.c[i]);
        x[4] = x[4] - q.left(46);
        carry(x)
    }

    /// A tight residue in `0..2^256`, for `|x| < 2^262` with limbs below `2^60` in size.
    #[inline(always)]
    pub(super) fn fold(&self, x: Limbs) -> Limbs {
        self.subtract_multiple(x, x[4].right_signed(46) - x[4].splat(1))
    }

    /// As [`fold`](Self::fold), for `|x| < 2^304`. `offset` is `p + c·2^50`.
    #[inline(always)]
    pub(super) fn fold_long(&self, x: [Vector; 6], offset: Limbs) -> Limbs {
        let [a, b, c, d, e, top] = carry(x);
        // The quotient by 2^254 is raised to be unsigned, which the offset makes up for.
        let quotient = top.left(6) + e.right(46) + e.splat(1 << 50);
        let mut multiple = [e.splat(0); 5];
        unrolled!(j < 3, {
            multiple[j] = multiple[j].add_low(quotient, self.c[j]);
            multiple[j + 1] = multiple[j + 1].add_high(quotient, self.c[j]);
        });
        carry(sub(add([a, b, c, d, e.low_bits(46)], offset), multiple))
    }

    /// The tight residue in `0..p`, for x in `0..2^263` with limbs in `0..2^62`.
    #[inline(always)]
    pub(super) fn canonical(&self, x: Limbs) -> Limbs {
        // The lower limbs carry less than 2^11 into the top one. So the quotient is never too small,
        // and too large only for a residue within 2^220 of p.
        let x = self.subtract_multiple(x, (x[4] + x[4].splat(1 << 11)).right(46));
        match x[4].any_is_negative() {
            true => self.subtract_multiple(x, x[4].right_signed(63)),
            false => x,
        }
    }
}

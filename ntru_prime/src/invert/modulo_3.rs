//! Inversion modulo 3, bitsliced: a polynomial is two planes of 768 bits.
//!
//! Coefficient i sits in vector `i mod 3`, in lane `⌊i/3⌋ mod 16`, at depth `⌊i/48⌋`. Multiplying
//! or dividing by x then renames two vectors and slides the third. Depth counts from the top bit
//! for f and g and from the bottom bit for v and r, so the lane that wraps is always doubled, and
//! the constant terms of f and g are sign bits.

use subtle::{Choice, ConstantTimeEq};

use super::{REVERSED_MODULUS, STEPS, advance, reversed};
use crate::element::Element;
use crate::simd::{Backend, LANES, Row, Rows, Simd, array, dispatch, kernel, unroll, window};

/// 256 coefficients. The sign of a zero means nothing.
#[derive(Clone, Copy)]
struct Trits<S: Simd> {
    nonzero: S::Vector,
    negative: S::Vector,
}

type Sliced<S> = [Trits<S>; 3];

/// `1/a` in `Z_3[x]/(x^761 − x − 1)` for small a, and whether it exists.
pub(crate) fn invert_modulo_3(backend: Backend, a: &Element) -> (Element, Choice) {
    dispatch!(backend, |s| kernel!(s, invert(s, a)))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn invert<S: Simd>(s: S, a: &Element) -> (Element, Choice) {
    let (mut f, mut g) = (
        slice(s, &REVERSED_MODULUS),
        slice(s, &reversed(a.coefficients())),
    );
    let zero = s.splat(0);
    let [mut v, mut r] = [[Trits::<S> {
        nonzero: zero,
        negative: zero,
    }; 3]; 2];
    r[0].nonzero = s.slide_up(s.splat(1), zero);

    let mut delta = s.splat(1);
    for _ in 0..STEPS {
        // −g(0)/f(0), where f(0) is ±1.
        let ratio = Trits {
            nonzero: constant_term(s, g[0].nonzero),
            negative: constant_term(s, f[0].negative ^ g[0].negative) ^ s.splat(-1),
        };
        let swap = advance(s, &mut delta, ratio.nonzero);
        let mixed = array!(3, |i| g[i].plus_product(f[i], ratio));
        f = array!(3, |i| Trits::select(s, swap, g[i], f[i]));
        g = [mixed[1], mixed[2], mixed[0].slide_down(s)];
        let kept = array!(3, |i| Trits::select(s, swap, r[i], v[i]));
        r = array!(3, |i| r[i].plus_product(v[i], ratio));
        v = [kept[2].slide_up(s), kept[0], kept[1]];
    }

    let f0_is_negative = constant_term(s, f[0].negative);
    unroll!(3, |i| v[i].negative = v[i].negative ^ f0_is_negative);
    let mut deltas = [0; LANES];
    s.store(&mut deltas, delta);
    (
        reversed(window(unslice(s, v).as_flattened(), 1)),
        deltas[0].ct_eq(&0),
    )
}

#[inline(always)]
fn constant_term<S: Simd>(s: S, plane: S::Vector) -> S::Vector {
    s.greater(s.splat(0), s.splat_first(plane))
}

impl<S: Simd> Trits<S> {
    /// `self + a·b`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plus_product(self, a: Self, b: Self) -> Self {
        let (nonzero, negative) = (a.nonzero & b.nonzero, a.negative ^ b.negative);
        // Set where 0 takes the product's other sign, and where ±1 doubles to ∓1.
        let flip = nonzero & (self.negative ^ self.nonzero ^ negative);
        Self {
            nonzero: (self.nonzero ^ nonzero) | flip,
            negative: self.negative ^ flip,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn select(s: S, mask: S::Vector, set: Self, clear: Self) -> Self {
        Self {
            nonzero: s.select(mask, set.nonzero, clear.nonzero),
            negative: s.select(mask, set.negative, clear.negative),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn slide_down(self, s: S) -> Self {
        Self {
            nonzero: s.slide_down(self.nonzero, self.nonzero + self.nonzero),
            negative: s.slide_down(self.negative, self.negative + self.negative),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn slide_up(self, s: S) -> Self {
        Self {
            nonzero: s.slide_up(self.nonzero + self.nonzero, self.nonzero),
            negative: s.slide_up(self.negative + self.negative, self.negative),
        }
    }
}

/// In the layout of f and g.
#[cfg_attr(not(debug_assertions), inline(always))]
fn slice<S: Simd>(s: S, a: &Element) -> Sliced<S> {
    let mut planes = [[0i16; 3 * LANES]; 2];
    for layer in a.as_flattened().as_chunks::<{ 3 * LANES }>().0 {
        for (i, &coefficient) in layer.iter().enumerate() {
            planes[0][i] = planes[0][i] << 1 | coefficient & 1;
            planes[1][i] = planes[1][i] << 1 | coefficient >> 1 & 1;
        }
    }
    let third =
        |plane: usize, i: usize| -> Row { std::array::from_fn(|lane| planes[plane][3 * lane + i]) };
    array!(3, |i| Trits {
        nonzero: s.load(&third(0, i)),
        negative: s.load(&third(1, i)),
    })
}

/// From the layout of v and r.
#[cfg_attr(not(debug_assertions), inline(always))]
fn unslice<S: Simd>(s: S, sliced: Sliced<S>) -> Element {
    let mut rows = [Rows::<3>::ZERO; 2];
    unroll!(3, |i| {
        s.store(&mut rows[0][i], sliced[i].nonzero);
        s.store(&mut rows[1][i], sliced[i].negative & sliced[i].nonzero);
    });
    let [nonzero, negative]: [[i16; 3 * LANES]; 2] =
        rows.map(|rows| std::array::from_fn(|i| rows[i % 3][i / 3]));
    let mut a = Element::ZERO;
    for (depth, layer) in a
        .as_flattened_mut()
        .as_chunks_mut::<{ 3 * LANES }>()
        .0
        .iter_mut()
        .enumerate()
    {
        for (i, coefficient) in layer.iter_mut().enumerate() {
            *coefficient = nonzero[i] >> depth & 1 | (negative[i] >> depth & 1).wrapping_neg();
        }
    }
    a
}

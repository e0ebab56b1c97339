//! Good–Thomas, big by small: the product over the integers, which is small enough to be read off
//! modulo a prime m that has the roots of unity that q lacks.
//!
//! ```text
//! Z_m[x]/(x^1536 − 1)
//!   ≅ Z_m[x, u, w]/(x^8 − uw, u³ − 1, w^64 − 1)    Good–Thomas
//!   ≅ ∏ Z_m[x]/(x^8 − ω₃^j·ω₆₄^k)                  radix 3, and Cooley–Tukey on whole vectors
//!   ≅ Z_m^1536                                     Cooley–Tukey, with eight rings to a vector
//! ```

use super::fold::{Product, fold};
use crate::element::{Element, P, ROWS};
use crate::field::{FQ, Field, HALF_Q, const_for};
use crate::simd::{
    Aligned, Modular, Row, WORDS, WideBarrett, WideTwiddles, WordRow, array, kernel, unroll,
};
use crate::steps::{cooley_tukey, good_thomas};

const SIZE: usize = 1536;
/// A malformed secret key can decode to coefficients of 2, so those are allowed for.
const LARGEST: i64 = P as i64 * HALF_Q as i64 * 2;
const FM: Field = Field::with_root(SIZE as i64, 2 * LARGEST);
const M: i32 = FM.0 as i32;

/// The powers of ψ, a root of order 1536.
static POWERS: [i64; SIZE] = {
    let (psi, mut powers) = (FM.root(SIZE as i64), [1; SIZE]);
    const_for!(e in 1..SIZE => {
        powers[e] = FM.mul(powers[e - 1], psi);
    });
    powers
};

/// For one value of u.
type Line = [WordRow; 64];
type Spectrum = Aligned<[Line; 3]>;
const EMPTY: Spectrum = Aligned([[[0; WORDS]; 64]; 3]);

static CHUNKS: [[usize; 3]; 64] = good_thomas::three_by();
static RADIX_3: WideTwiddles = WideTwiddles::splat(FM, POWERS[SIZE / 3]);
static ONE: WideTwiddles = WideTwiddles::splat(FM, 1);
static ONE_MODULO_Q: WideTwiddles = WideTwiddles::splat(FQ, 1);
/// Undoes the pointwise products' 2^−32, and the transform's factor.
static SCALE: WideTwiddles = WideTwiddles::splat(FM, FM.div(1 << 32, SIZE as i64));

/// The twiddles of three layers.
type Radix8 = [WideTwiddles; 7];

/// The twiddles of all nine radix-2 layers, or their inverses.
struct Tree {
    outer: Radix8,
    inner: [Radix8; 8],
    leaves: [[Radix8; 8]; 3],
}

static FORWARD: Tree = Tree::new(1);
static INVERSE: Tree = Tree::new(SIZE - 1);

impl Tree {
    const fn new(direction: usize) -> Self {
        let outer = radix_8([0; WORDS], direction);
        let (mut inner, mut leaves) = ([outer; 8], [[outer; 8]; 3]);
        const_for!(block in 0..8 => {
            inner[block] = radix_8([cooley_tukey::exponent(SIZE, 0, 8 + block); WORDS], direction);
            const_for!(u in 0..3 => {
                let mut moduli = [0; WORDS];
                const_for!(i in 0..WORDS => {
                    moduli[i] = u * SIZE / 3 + cooley_tukey::exponent(SIZE, 0, 64 + 8 * block + i);
                });
                leaves[u][block] = radix_8(moduli, direction);
            });
        });
        Self {
            outer,
            inner,
            leaves,
        }
    }
}

/// For the rings whose moduli are binomials with these powers of ψ.
const fn radix_8(moduli: [usize; WORDS], direction: usize) -> Radix8 {
    let mut twiddles = [WideTwiddles::splat(FM, 0); 7];
    const_for!(node in 1..8 => {
        let mut values = [0; WORDS];
        const_for!(i in 0..WORDS => {
            let exponent = cooley_tukey::exponent(SIZE, moduli[i], node) / 2;
            values[i] = POWERS[exponent * direction % SIZE];
        });
        twiddles[node - 1] = WideTwiddles::new(FM, values);
    });
    twiddles
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn load<S: Modular>(s: S, twiddles: &Radix8) -> [WideBarrett<S>; 7] {
    array!(7, |i| twiddles[i].load(s, FM))
}

/// Takes centred coefficients, which in either factor are at most 2.
#[inline(never)] // Keeps its large frame out of the other multipliers' stack.
pub(crate) fn multiply<S: Modular>(s: S, out: &mut Element, a: &[Row; ROWS], b: &[Row; ROWS]) {
    let (mut left, mut right, mut product) = (EMPTY, EMPTY, Product::ZERO);
    good_radix_3(s, &mut left, a);
    good_radix_3(s, &mut right, b);
    for u in 0..3 {
        split(s, &mut left[u], u);
        split(s, &mut right[u], u);
        pointwise(s, &mut left[u], &right[u]);
        merge(s, &mut left[u], u);
    }
    good_radix_3_inverse(s, &mut product, &left);
    fold(s, out, &product);
}

fn good_radix_3<S: Modular>(s: S, spectrum: &mut Spectrum, a: &[Row; ROWS]) {
    kernel!(s, {
        let a = a.as_flattened().as_chunks().0;
        for (w, chunks) in CHUNKS.iter().enumerate() {
            let a = array!(3, |u| s.widen(a.get(chunks[u]).unwrap_or(&[0; WORDS])));
            let values = cooley_tukey::split_3(a, RADIX_3.load(s, FM));
            unroll!(3, |u| s.store_words(&mut spectrum[u][w], values[u]));
        }
    });
}

/// Also lifts each coefficient to the integers, and reduces it modulo q.
fn good_radix_3_inverse<S: Modular>(s: S, product: &mut Product, spectrum: &Spectrum) {
    kernel!(s, {
        let product = product.as_flattened_mut().as_chunks_mut().0;
        for (w, chunks) in CHUNKS.iter().enumerate() {
            let values = array!(3, |u| s.load_words(&spectrum[u][w]));
            let a = cooley_tukey::merge_3(values, RADIX_3.load(s, FM));
            unroll!(3, |u| {
                let integer = s.centre_words(s.barrett_mul_words(a[u], SCALE.load(s, FM)), M);
                product[chunks[u]] =
                    s.narrow(s.barrett_mul_words(integer, ONE_MODULO_Q.load(s, FQ)));
            });
        }
    });
}

fn split<S: Modular>(s: S, line: &mut Line, u: usize) {
    kernel!(s, {
        for first in 0..8 {
            let a = array!(8, |i| s.load_words(&line[first + 8 * i]));
            let a = cooley_tukey::split_8(a, load(s, &FORWARD.outer));
            unroll!(8, |i| s.store_words(&mut line[first + 8 * i], a[i]));
        }
        for (block, rows) in line.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let a = array!(8, |i| s.load_words(&rows[i]));
            let a = s.transpose_words(cooley_tukey::split_8(a, load(s, &FORWARD.inner[block])));
            let a = cooley_tukey::split_8(a, load(s, &FORWARD.leaves[u][block]));
            unroll!(8, |i| s.store_words(&mut rows[i], a[i]));
        }
    });
}

fn merge<S: Modular>(s: S, line: &mut Line, u: usize) {
    kernel!(s, {
        for (block, rows) in line.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let a = array!(8, |i| s.load_words(&rows[i]));
            let a = s.transpose_words(cooley_tukey::merge_8(a, load(s, &INVERSE.leaves[u][block])));
            let mut a = cooley_tukey::merge_8(a, load(s, &INVERSE.inner[block]));
            // The one sum that no twiddle has reduced in six layers.
            a[0] = s.barrett_mul_words(a[0], ONE.load(s, FM));
            unroll!(8, |i| s.store_words(&mut rows[i], a[i]));
        }
        for first in 0..8 {
            let a = array!(8, |i| s.load_words(&line[first + 8 * i]));
            let a = cooley_tukey::merge_8(a, load(s, &INVERSE.outer));
            unroll!(8, |i| s.store_words(&mut line[first + 8 * i], a[i]));
        }
    });
}

fn pointwise<S: Modular>(s: S, a: &mut Line, b: &Line) {
    kernel!(s, {
        let inverse = const { FM.montgomery_inverse() };
        for (a, b) in a.iter_mut().zip(b) {
            s.store_words(
                a,
                s.montgomery_words(s.load_words(a), s.load_words(b), M, inverse),
            );
        }
    });
}

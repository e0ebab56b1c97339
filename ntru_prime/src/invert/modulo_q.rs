//! Inversion modulo q, in six jumps.
//!
//! The next 255 steps depend on the lowest 255 coefficients of f and g alone. A jump takes them on
//! those heads, and applies their matrix to the whole of (f, g) and (v, r) with Good–Rader–Bruun.
//! Both pairs stay transformed throughout, and f and g keep their factor `x^n`, which modulo
//! `x^1632 − 1` only rotates them. Every product leaves the same power of 2^16 on f and on v, so it
//! cancels in `v/f(0)`.

use super::{REVERSED_MODULUS, STEPS, advance, reversed};
use crate::element::Element;
use crate::field::{FQ, Q};
use crate::multiply::fold::Product;
use crate::multiply::good_rader_bruun::{self as transform, Spectrum};
use crate::simd::{
    Backend, Barrett, LANES, Modular, Row, Rows, Simd, dispatch, kernel, unroll, window,
};

const HEAD_ROWS: usize = 16;
/// A matrix entry has degree at most this, and so fills a head.
const JUMP: usize = HEAD_ROWS * LANES - 1;
const LAST_JUMP_START: usize = STEPS / JUMP * JUMP;

type Head = Rows<HEAD_ROWS>;
/// Column 0 is (u, q), and column 1 is (v, r).
type Matrix<T> = [[T; 2]; 2];

/// `1/(3a)`. The ring is a field, so only zero has no inverse; it gives zero.
pub(crate) fn invert_triple(backend: Backend, a: &Element) -> Element {
    dispatch!(backend, |s| invert(s, a))
}

fn invert<S: Simd>(s: S, a: &Element) -> Element {
    let start = [REVERSED_MODULUS, reversed(a.coefficients())];
    let mut heads = [Head::ZERO; 2];
    let (mut fg, mut vr) = ([Spectrum::ZERO; 2], [Spectrum::ZERO; 2]);
    for i in 0..2 {
        heads[i].copy_from_slice(&start[i][..HEAD_ROWS]);
        transform::forward(s, &mut fg[i], &*start[i]);
    }

    let (mut delta, mut spectra) = (1, [[Spectrum::ZERO; 2]; 2]);
    let mut product = Product::ZERO;
    for done in (0..LAST_JUMP_START).step_by(JUMP) {
        let matrix = jump(s, &mut delta, &mut heads, JUMP);
        for (spectrum, entry) in spectra
            .as_flattened_mut()
            .iter_mut()
            .zip(matrix.as_flattened())
        {
            transform::forward(s, spectrum, &**entry);
        }
        apply(s, &spectra, &mut fg);
        match done {
            0 => vr = spectra[1],
            _ => apply(s, &spectra, &mut vr),
        }
        for (head, spectrum) in heads.iter_mut().zip(&fg) {
            transform::inverse(s, &mut product, &mut spectrum.clone());
            let lanes = &product.as_flattened()[done + JUMP..][..=JUMP];
            head.as_flattened_mut().copy_from_slice(lanes);
        }
    }

    // Only v is wanted of the last jump.
    let matrix = jump(s, &mut delta, &mut heads, STEPS - LAST_JUMP_START);
    for (spectra, column) in spectra.iter_mut().zip(&matrix) {
        transform::forward(s, &mut spectra[0], &*column[0]);
    }
    let [v, _] = &mut fg;
    row_times(s, v, &spectra, 0, &vr);
    transform::inverse(s, &mut product, v);
    let mut inverse = reversed(window(product.as_flattened(), 1));
    divide_by_triple(s, &mut inverse, &heads[0][0]);
    inverse
}

fn apply<S: Simd>(s: S, matrix: &Matrix<Spectrum>, pair: &mut [Spectrum; 2]) {
    let old = *pair;
    for (row, new) in pair.iter_mut().enumerate() {
        row_times(s, new, matrix, row, &old);
    }
}

fn row_times<S: Simd>(
    s: S,
    out: &mut Spectrum,
    matrix: &Matrix<Spectrum>,
    row: usize,
    pair: &[Spectrum; 2],
) {
    let mut term = Spectrum::ZERO;
    transform::pointwise(s, out, &matrix[0][row], &pair[0]);
    transform::pointwise(s, &mut term, &matrix[1][row], &pair[1]);
    transform::add_reduced(s, out, &term);
}

/// Takes `steps` steps on the heads of f and g, and returns their matrix. Each step spoils the
/// highest good coefficient of the heads and lengthens the matrix by one, and only those rows
/// that matter are touched.
fn jump<S: Simd>(s: S, delta: &mut i16, heads: &mut [Head; 2], steps: usize) -> Matrix<Head> {
    let mut matrix = [[Head::ZERO; 2]; 2];
    (matrix[0][0][0][0], matrix[1][1][0][0]) = (1, 1);
    let columns = &mut matrix;
    kernel!(s, {
        let [f, g] = heads;
        let mut deltas = s.splat(*delta);
        let mut next = Step::new(s, &mut deltas, &f[0], &g[0]);
        for done in 0..steps {
            let step = next;
            step.on_heads(f, g, (steps - done).div_ceil(LANES));
            // Early, so that its long chain of products overlaps with the matrix.
            if done + 1 < steps {
                next = Step::new(s, &mut deltas, &f[0], &g[0]);
            }
            step.on_matrix(columns, (done + 2).div_ceil(LANES));
        }
        for row in columns
            .as_flattened_mut()
            .iter_mut()
            .flat_map(|entry| entry.iter_mut())
        {
            s.store(row, s.freeze(s.load(row)));
        }
        let mut row = [0; LANES];
        s.store(&mut row, deltas);
        *delta = row[0];
    });
    matrix
}

#[derive(Clone, Copy)]
struct Step<S: Simd> {
    s: S,
    swap: S::Vector,
    f0: Barrett<S>,
    g0: Barrett<S>,
}

impl<S: Simd> Step<S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(s: S, delta: &mut S::Vector, f: &Row, g: &Row) -> Self {
        let (f0, g0) = (
            factor(s, s.splat_first(s.load(f))),
            factor(s, s.splat_first(s.load(g))),
        );
        let swap = advance(s, delta, s.equal(g0.value, s.splat(0)) ^ s.splat(-1));
        Self { s, swap, f0, g0 }
    }

    /// The new f, and `f(0)·g − g(0)·f`. A swap would only negate the latter, along with q and r,
    /// which changes no result. It is below 2^14 whatever f and g are.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn mix(self, f: &Row, g: &Row) -> [S::Vector; 2] {
        let Self { s, swap, f0, g0 } = self;
        let (f, g) = (s.load(f), s.load(g));
        let multiple = s.mul_round(g, f0.quotient) - s.mul_round(f, g0.quotient);
        let low = s.mul_low(g, f0.value) - s.mul_low(f, g0.value);
        [s.select(swap, g, f), low - s.mul_low(multiple, s.splat(Q))]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn on_heads(self, f: &mut Head, g: &mut Head, rows: usize) {
        let s = self.s;
        let [kept, mut mixed] = self.mix(&f[0], &g[0]);
        s.store(&mut f[0], kept);
        for i in 1..rows.min(HEAD_ROWS) {
            let [kept, above] = self.mix(&f[i], &g[i]);
            s.store(&mut f[i], kept);
            s.store(&mut g[i - 1], s.slide_down(mixed, above));
            mixed = above;
        }
        s.store(&mut g[rows - 1], s.slide_down(mixed, mixed));
    }

    /// Multiplies the top row by x, where the heads divide g by x.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn on_matrix(self, matrix: &mut Matrix<Head>, rows: usize) {
        let s = self.s;
        let mut below = [s.splat(0); 2];
        for i in 0..rows.min(HEAD_ROWS) {
            unroll!(2, |column| {
                let [top, bottom] = &mut matrix[column];
                let [kept, mixed] = self.mix(&top[i], &bottom[i]);
                s.store(&mut top[i], s.slide_up(below[column], kept));
                s.store(&mut bottom[i], mixed);
                below[column] = kept;
            });
        }
    }
}

/// Reduces a, and finds its Barrett quotient to within 0.53. A multiple of q becomes zero.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn factor<S: Simd>(s: S, a: S::Vector) -> Barrett<S> {
    const WHOLE: i64 = (1 << 15) / FQ.0;
    const FRACTION: i64 = FQ.quotient((1 << 15) % FQ.0, 15);
    let value = s.reduce(a);
    let whole = s.mul_low(value, s.splat(WHOLE as i16));
    let quotient = whole + s.mul_round(value, s.splat(FRACTION as i16));
    Barrett { s, value, quotient }
}

/// Divides by three times the row's first lane, with Fermat's little theorem.
fn divide_by_triple<S: Simd>(s: S, a: &mut Element, row: &Row) {
    kernel!(s, {
        let divisor = s.reduce(s.splat_first(s.load(row)));
        let (mut square, mut inverse) = (factor(s, divisor + divisor + divisor), s.splat(1));
        for bit in 0..=Q.ilog2() {
            if (Q - 2) >> bit & 1 == 1 {
                inverse = s.barrett_mul(inverse, square);
            }
            square = factor(s, s.barrett_mul(square.value, square));
        }
        let inverse = factor(s, inverse);
        for row in a.iter_mut() {
            s.store(row, s.freeze(s.barrett_mul(s.load(row), inverse)));
        }
    });
}

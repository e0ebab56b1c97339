//! Batches of chords and tangents on `y² = x³ + b`. For a slope λ through `(x₁, y₁)`,
//!
//! ```text
//! x₃ = λ² − x₁ − x₂        y₃ = λ·(x₁ − x₃) − y₁.
//! ```
//!
//! Each lane multiplies up its denominators, and one inversion serves them all. Comments give bounds
//! in multiples of p.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

use super::field::{Element, Field};
use super::{BaseField, Lanes, MAX_WIDTH, Point, Signed, Sources, Words};

/// How many pairs ahead to fetch, since an MSM reads its points in no order.
#[cfg(target_arch = "x86_64")]
const LOOKAHEAD: usize = 16;

/// A slope's parts, and what is needed to finish with it.
struct Line<L: Lanes<N>, const N: usize> {
    x: Element<L, N>,
    /// Below 5, with an offset.
    y: Element<L, N>,
    /// Below 4.2.
    x_sum: Element<L, N>,
    /// Times all earlier denominators.
    numerator: Element<L, N>,
    denominator: Element<L, N>,
}

#[inline(always)]
pub(in crate::vector) fn add<L: Lanes<N>, const N: usize>(
    lanes: L,
    base: &BaseField,
    points: Sources<'_>,
    pairs: &[[Signed; 2]],
    out: &mut [Point],
) -> Option<()> {
    let f = Field::new(lanes, base);
    let mut lines = Vec::with_capacity(pairs.len().div_ceil(L::WIDTH));
    let mut product = f.constant([1, 0, 0, 0]);
    for step in 0..pairs.len().div_ceil(L::WIDTH) {
        let start = step * L::WIDTH;
        #[cfg(target_arch = "x86_64")]
        if start + LOOKAHEAD + L::WIDTH <= pairs.len() {
            let ahead = &pairs[start + LOOKAHEAD..][..L::WIDTH];
            unrolled!(lane < L::WIDTH, {
                prefetch(&points, ahead[lane][0]);
                prefetch(&points, ahead[lane][1]);
            });
        }
        let ([x, y], left_signs) = gather(&f, &points, &pairs[start..], 0);
        let ([x2, y2], right_signs) = gather(&f, &points, &pairs[start..], 1);
        if f.any_is_zero(y) || f.any_is_zero(y2) {
            return None;
        }
        let (y, y2) = (f.negate_if(left_signs, y), f.negate_if(right_signs, y2));
        // Below 15 and 7.1, so every product stays below 1.4.
        let (rise, run) = (f.carry(f.sub(y2, y, 2)), f.carry(f.sub(x2, x, 1)));
        let numerator = f.multiply(rise, product);
        product = f.multiply(product, run);
        lines.push(Line {
            x,
            y,
            x_sum: f.add(x, x2),
            numerator,
            denominator: run,
        });
    }
    finish(&f, &lines, f.invert(product, base)?, out);
    Some(())
}

#[inline(always)]
pub(in crate::vector) fn double<L: Lanes<N>, const N: usize>(
    lanes: L,
    base: &BaseField,
    points: &[Point],
    chosen: &[Signed],
    out: &mut [Point],
) -> Option<()> {
    let f = Field::new(lanes, base);
    let mut lines = Vec::with_capacity(chosen.len().div_ceil(L::WIDTH));
    let mut product = f.constant([1, 0, 0, 0]);
    for step in 0..chosen.len().div_ceil(L::WIDTH) {
        let chunk = chosen[step * L::WIDTH..].as_chunks::<1>().0;
        let ([x, y], signs) = gather(&f, &[points, &[]], chunk, 0);
        let (y, square) = (f.negate_if(signs, y), f.square(x));
        // Below 3.3 and 10.
        let (rise, run) = (
            f.carry(f.add(f.add(square, square), square)),
            f.carry(f.add(y, y)),
        );
        let numerator = f.multiply(rise, product);
        product = f.multiply(product, run);
        lines.push(Line {
            x,
            y,
            x_sum: f.add(x, x),
            numerator,
            denominator: run,
        });
    }
    finish(&f, &lines, f.invert(product, base)?, out);
    Some(())
}

/// `inverse` is that of the product of all the denominators.
#[inline(always)]
fn finish<L: Lanes<N>, const N: usize>(
    f: &Field<L, N>,
    lines: &[Line<L, N>],
    mut inverse: Element<L, N>,
    out: &mut [Point],
) {
    for step in (0..lines.len()).rev() {
        let (line, out) = (&lines[step], &mut out[step * L::WIDTH..]);
        let slope = f.multiply(line.numerator, inverse);
        let square = f.square(slope);
        inverse = f.multiply(inverse, line.denominator);
        let x = f.reduce(f.sub(square, line.x_sum, 2));
        let rise = f.multiply(slope, f.carry(f.sub(line.x, x, 1)));
        f.store([x, f.reduce(f.sub(rise, line.y, 2))], out);
    }
}

#[inline(always)]
pub(in crate::vector) fn scale<L: Lanes<N>, const N: usize>(
    lanes: L,
    base: &BaseField,
    points: &mut [Point],
    factors: [Words; 2],
) {
    let f = Field::new(lanes, base);
    let factors = [f.constant(factors[0]), f.constant(factors[1])];
    for chunk in points.chunks_mut(L::WIDTH) {
        let [x, y] = f.load(&side_by_side(chunk));
        f.store(
            [f.multiply(x, factors[0]), f.multiply(y, factors[1])],
            chunk,
        );
    }
}

#[inline(always)]
pub(in crate::vector) fn scale_x<L: Lanes<N>, const N: usize>(
    lanes: L,
    base: &BaseField,
    points: &mut [Point],
    factor: Words,
) {
    let f = Field::new(lanes, base);
    let factor = f.constant(factor);
    for chunk in points.chunks_mut(L::WIDTH) {
        let [x, y] = f.load(&side_by_side(chunk));
        f.store([f.multiply(x, factor), y], chunk);
    }
}

#[inline(always)]
fn side_by_side(points: &[Point]) -> [&Point; MAX_WIDTH] {
    let mut chosen = [&Point::IDENTITY; MAX_WIDTH];
    unrolled!(
        lane < MAX_WIDTH,
        chosen[lane] = &points[lane.min(points.len() - 1)]
    );
    chosen
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn prefetch(points: &Sources<'_>, signed: Signed) {
    let address = points[signed.source()]
        .as_ptr()
        .wrapping_add(signed.position());
    // SAFETY: every x86-64 processor has this hint, and it never faults.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) };
}

/// The first points that one side of `chunk` names, and their signs. Spare lanes repeat the last.
#[inline(always)]
fn gather<L: Lanes<N>, const N: usize, const SIDES: usize>(
    f: &Field<L, N>,
    points: &Sources<'_>,
    chunk: &[[Signed; SIDES]],
    side: usize,
) -> ([Element<L, N>; 2], u8) {
    let (mut chosen, mut signs) = ([&Point::IDENTITY; MAX_WIDTH], 0);
    unrolled!(lane < L::WIDTH, {
        let signed = chunk[lane.min(chunk.len() - 1)][side];
        chosen[lane] = signed.find(points);
        signs |= u8::from(signed.is_negative()) << lane;
    });
    (f.load(&chosen), signs)
}

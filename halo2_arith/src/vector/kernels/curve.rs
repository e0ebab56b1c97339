//! Batches of chords and tangents on `y² = x³ + a·x + b`. For a slope λ through `(x₁, y₁)`,
//!
//! ```text
//! x₃ = λ² − x₁ − x₂        y₃ = λ·(x₁ − x₃) − y₁.
//! ```
//!
//! Each lane multiplies up its denominators, and one inversion serves them all. Coordinates are below
//! p, and `R > 16·p`. So a product of numbers below `2·p` and `5·p` is below `2·p` again.

use prime_lanes::lanes::prefetch;
use prime_lanes::{LaneField, MAX_WIDTH, Words, unrolled};

use crate::vector::{BaseField, Point, Signed, Sources};

/// How many pairs ahead to fetch, since an MSM reads its points in no order.
const LOOKAHEAD: usize = 16;

/// A line through `(x, y)`, whose slope is `rise/run`.
struct Line<E> {
    x: E,
    y: E,
    /// Times all earlier runs.
    rise: E,
    run: E,
    /// The lanes whose results are negated.
    signs: u8,
}

/// Writes the sum of each pair. `None` if some pair has a zero y or two equal x.
#[inline(always)]
pub(in crate::vector) fn add<A: LaneField>(
    f: &A,
    base: &BaseField,
    points: Sources<'_>,
    pairs: &[[Signed; 2]],
    out: &mut [Point],
) -> Option<()> {
    let mut lines = Vec::with_capacity(pairs.len().div_ceil(A::WIDTH));
    let mut product = f.one();
    for step in 0..pairs.len().div_ceil(A::WIDTH) {
        let start = step * A::WIDTH;
        if let Some(ahead) = pairs.get(start + LOOKAHEAD..start + LOOKAHEAD + A::WIDTH) {
            unrolled!(lane < A::WIDTH, {
                let [left, right] = ahead[lane];
                prefetch(points[left.source()], left.position());
                prefetch(points[right.source()], right.position());
            });
        }
        let ([x, y], signs) = gather(f, &points, &pairs[start..], 0);
        let ([x2, y2], right_signs) = gather(f, &points, &pairs[start..], 1);
        if f.any_is_zero(y) || f.any_is_zero(y2) {
            return None;
        }
        // −P + Q = −(P − Q), so the left point's sign can wait until the end.
        let y2 = f.negate_if(signs ^ right_signs, y2);
        // Both are below 3·p.
        let rise = f.carry(f.offset(f.sub(y2, y)));
        let run = f.carry(f.offset(f.sub(x2, x)));
        push(
            f,
            &mut lines,
            Line {
                x,
                y,
                rise,
                run,
                signs,
            },
            &mut product,
        );
    }
    finish::<A, true>(f, &mut lines, invert(f, base, product)?, out);
    Some(())
}

/// Writes the double of each chosen point, with `λ = (3·x² + a)/(2·y)`. `None` if one has a zero y.
#[inline(always)]
pub(in crate::vector) fn double<A: LaneField>(
    f: &A,
    base: &BaseField,
    a: Words,
    points: &[Point],
    chosen: &[Signed],
    out: &mut [Point],
) -> Option<()> {
    let mut lines = Vec::with_capacity(chosen.len().div_ceil(A::WIDTH));
    let mut product = f.one();
    let a = f.splat(a);
    for step in 0..chosen.len().div_ceil(A::WIDTH) {
        let chunk = chosen[step * A::WIDTH..].as_chunks::<1>().0;
        let ([x, y], signs) = gather(f, &[points, &[]], chunk, 0);
        let square = f.square(&x);
        // They are below 4.2·p and 2·p.
        let rise = f.carry(f.add(f.add(square, square), f.add(square, a)));
        let run = f.carry(f.add(y, y));
        push(
            f,
            &mut lines,
            Line {
                x,
                y,
                rise,
                run,
                signs,
            },
            &mut product,
        );
    }
    finish::<A, false>(f, &mut lines, invert(f, base, product)?, out);
    Some(())
}

/// Appends a line. `product` is that of all the runs so far.
#[inline(always)]
fn push<A: LaneField>(
    f: &A,
    lines: &mut Vec<Line<A::Element>>,
    line: Line<A::Element>,
    product: &mut A::Element,
) {
    let position = lines.len();
    // With no growth to allow for, the line goes from registers straight to its place.
    assert!(position < lines.capacity());
    lines.push(line);
    let line = &mut lines[position];
    f.multiply_assign(&mut line.rise, product);
    f.multiply_assign(product, &line.run);
}

/// `inverse` is that of the product of all the runs. On a chord `x₂ = x₁ + run`, and on a tangent `x₂ = x₁`.
#[inline(always)]
fn finish<A: LaneField, const IS_CHORD: bool>(
    f: &A,
    lines: &mut [Line<A::Element>],
    mut inverse: A::Element,
    out: &mut [Point],
) {
    for step in (0..lines.len()).rev() {
        let line = &mut lines[step];
        f.multiply_assign(&mut line.rise, &inverse);
        f.multiply_assign(&mut inverse, &line.run);
        let slope = &line.rise;
        let mut x = f.sub(f.square(slope), f.add(line.x, line.x));
        if IS_CHORD {
            x = f.sub(x, line.run);
        }
        let x = f.reduce(x);
        let out = &mut out[step * A::WIDTH..];
        store(f, x, out, |point| &mut point.x);

        let mut rise = f.carry(f.offset(f.sub(line.x, x)));
        f.multiply_assign(&mut rise, slope);
        let y = f.reduce(f.negate_if(line.signs, f.sub(rise, line.y)));
        store(f, y, out, |point| &mut point.y);
    }
}

/// The inverse of every lane, below `2·p`. `None` if one has none.
#[inline(always)]
fn invert<A: LaneField>(f: &A, base: &BaseField, a: A::Element) -> Option<A::Element> {
    let mut values = [[0; 4]; MAX_WIDTH];
    f.write(a, &mut values);
    (base.invert)(base, &mut values[..A::WIDTH])?;
    Some(f.multiply(&f.read(&values), &f.splat(base.from_inverted)))
}

/// Which of a point's coordinates.
#[derive(Clone, Copy)]
pub(in crate::vector) enum Axis {
    X,
    Y,
}

/// Multiplies one coordinate of each point by `factor/R`.
#[inline(always)]
pub(in crate::vector) fn scale<A: LaneField>(
    f: &A,
    points: &mut [Point],
    axis: Axis,
    factor: Words,
) {
    let factor = f.splat(factor);
    for chunk in points.chunks_mut(A::WIDTH) {
        let mut value = f.load(|lane| {
            let point = &chunk[lane.min(chunk.len() - 1)];
            match axis {
                Axis::X => &point.x,
                Axis::Y => &point.y,
            }
        });
        f.multiply_assign(&mut value, &factor);
        store(f, f.reduce(value), chunk, |point| match axis {
            Axis::X => &mut point.x,
            Axis::Y => &mut point.y,
        });
    }
}

/// Writes one coordinate, for as many lanes as `out` has points.
#[inline(always)]
fn store<A: LaneField>(
    f: &A,
    value: A::Element,
    out: &mut [Point],
    coordinate: impl Fn(&mut Point) -> &mut Words,
) {
    f.store(value, |lane, words| {
        if let Some(point) = out.get_mut(lane) {
            *coordinate(point) = words;
        }
    });
}

/// The first points that one side of `chunk` names, and their signs. Spare lanes repeat the last.
#[inline(always)]
fn gather<A: LaneField, const SIDES: usize>(
    f: &A,
    points: &Sources<'_>,
    chunk: &[[Signed; SIDES]],
    side: usize,
) -> ([A::Element; 2], u8) {
    let mut chosen = [&Point::IDENTITY; MAX_WIDTH];
    let mut signs = 0;
    unrolled!(lane < A::WIDTH, {
        let signed = chunk[lane.min(chunk.len() - 1)][side];
        chosen[lane] = signed.find(points);
        signs |= u8::from(signed.is_negative()) << lane;
    });
    (
        [
            f.load(|lane| &chosen[lane].x),
            f.load(|lane| &chosen[lane].y),
        ],
        signs,
    )
}

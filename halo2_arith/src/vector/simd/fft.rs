//! The steps of the field FFT. Nothing is reduced on the way: a level adds `2·p` to the bound, which
//! so stays below `58·p` for 28 levels, and keeps every product below `2·p`.
#![expect(
    clippy::needless_range_loop,
    reason = "plain loops unroll, and need no closures"
)]

use super::field::{Element, Field};
use super::{BaseField, Lanes, MAX_WIDTH, Row, Words};
use crate::fft::reverse_index;

#[inline(always)]
pub(in crate::vector) fn pack<L: Lanes<N>, const N: usize>(
    lanes: L,
    base: &BaseField,
    values: &[Words],
    factor: Option<Words>,
    rows: &mut Vec<Row>,
) {
    let f = Field::new(lanes, base);
    let scale = f.constant(factor.unwrap_or_default());
    for chunk in values.chunks_exact(L::WIDTH) {
        let (mut element, mut row) = (f.read(chunk), Row::ZERO);
        if factor.is_some() {
            element = f.multiply(element, scale);
        }
        lanes.store_row(element, &mut row);
        rows.push(row);
    }
}

#[inline(always)]
pub(in crate::vector) fn butterflies<L: Lanes<N>, const N: usize>(
    lanes: L,
    base: &BaseField,
    low: &mut [Row],
    high: &mut [Row],
    twiddle: Words,
) {
    split_once(lanes, &Field::new(lanes, base), low, high, twiddle);
}

#[inline(always)]
pub(in crate::vector) fn split_block<L: Lanes<N>, const N: usize>(
    lanes: L,
    base: &BaseField,
    rows: &mut [Row],
    twiddles: &[Words],
    block: usize,
) {
    let f = Field::new(lanes, base);
    for level in 0..rows.len().ilog2() {
        let len = rows.len() >> level;
        for part in 0..1 << level {
            let (low, high) = rows[part * len..][..len].split_at_mut(len / 2);
            split_once(lanes, &f, low, high, twiddles[(block << level) + part]);
        }
    }
}

#[inline(always)]
fn split_once<L: Lanes<N>, const N: usize>(
    lanes: L,
    f: &Field<L, N>,
    low: &mut [Row],
    high: &mut [Row],
    twiddle: Words,
) {
    let twiddle = f.constant(twiddle);
    for i in 0..low.len() {
        let (low, high) = (&mut low[i], &mut high[i]);
        let [sum, difference] = f.butterfly(lanes.load_row(low), lanes.load_row(high), twiddle);
        lanes.store_row(sum, low);
        lanes.store_row(difference, high);
    }
}

/// After a transposition each lane holds one row, and goes on splitting with twiddles of its own.
#[inline(always)]
#[expect(clippy::too_many_arguments, reason = "kernels take plain values")]
pub(in crate::vector) fn finish<L: Lanes<N>, const N: usize>(
    lanes: L,
    base: &BaseField,
    rows: &[Row],
    first: usize,
    points: &[Words],
    shift: Words,
    roots: &[Words],
    outs: &mut [&mut [Words]],
) {
    let f = Field::new(lanes, base);
    let (shift, levels) = (f.constant(shift), L::WIDTH.ilog2() as usize);
    for start in (0..points.len()).step_by(L::WIDTH) {
        let mut terms = transposed(lanes, rows, first + start);
        let mut squares = [f.multiply(f.read_scaled(&points[start..]), shift); 3];
        for i in 1..levels {
            squares[i] = f.square(squares[i - 1]);
        }
        for level in 0..levels {
            let half = L::WIDTH >> (level + 1);
            for block in 0..1 << level {
                let mut twiddle = squares[levels - 1 - level];
                if block > 0 {
                    twiddle = f.multiply(twiddle, f.constant(roots[block]));
                }
                for i in 2 * half * block..2 * half * block + half {
                    [terms[i], terms[i + half]] = f.butterfly(terms[i], terms[i + half], twiddle);
                }
            }
        }
        for j in 0..L::WIDTH {
            f.write(
                f.carry(terms[reverse_index(j, L::WIDTH.max(2))]),
                &mut outs[j][start..],
            );
        }
    }
}

/// Lane i of element j is lane j of row `reverse(first + i)`.
#[inline(always)]
fn transposed<L: Lanes<N>, const N: usize>(
    lanes: L,
    rows: &[Row],
    first: usize,
) -> [Element<L, N>; MAX_WIDTH] {
    let mut terms = [[lanes.splat(0); N]; MAX_WIDTH];
    for i in 0..L::WIDTH {
        terms[i] = lanes.load_row(&rows[reverse_index(first + i, rows.len())]);
    }
    for limb in 0..N {
        let mut square = [lanes.splat(0); MAX_WIDTH];
        for i in 0..L::WIDTH {
            square[i] = terms[i][limb];
        }
        square = lanes.transpose_square(square);
        for i in 0..L::WIDTH {
            terms[i][limb] = square[i];
        }
    }
    terms
}

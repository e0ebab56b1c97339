//! The FFT of Pasta's elements, on a coset. A *row* is an element: `WIDTH` adjacent coefficients.
//!
//! A block is a polynomial modulo `X^len − c`, and splits into its remainders modulo
//! `X^(len/2) ∓ √c`. So each block has one twiddle, the same in every lane, and a coset only changes
//! the twiddles. Splitting stops at single rows, whose few coefficients are evaluated side by side.
//!
//! Nothing is reduced on the way. A level adds `2·p` to the bound, which so stays below `58·p` for 28
//! levels. With `R > 63·p` and twiddles below `1.05·p`, that keeps every product below `2·p`.

use prime_lanes::lanes::strided;
use prime_lanes::{LaneField, MAX_WIDTH, Words};

use crate::fft::reverse_index;
use crate::parallel;

/// These many rows stay in cache, and are worth a task.
const ROWS_AT_ONCE: usize = 256;

/// All that a transform of size n reads. A factor is `a·R`, and anything else is as Pasta stores it.
pub(in crate::vector) struct Transform<'a> {
    /// At most n.
    pub coefficients: &'a [Words],
    /// A factor for all of them.
    pub scale: Option<Words>,
    /// The factor `√c` of each block. Block b has the halves `2b` and `2b + 1`.
    pub twiddles: &'a [Words],
    /// `ω^i` for `i < n/2`.
    pub points: &'a [Words],
    /// The coset's factor.
    pub shift: Words,
    /// The powers of `ρ = ω^(n/WIDTH)` as factors, in bit-reversed order.
    pub roots: &'a [Words],
}

impl Transform<'_> {
    /// Writes the values at `shift·ω^i`.
    pub(in crate::vector) fn run<A: LaneField>(&self, f: &A, values: &mut [Words]) {
        let n = values.len();
        let mut rows = self.pack(f, n / A::WIDTH);
        self.split(f, &mut rows, 1);

        // Row `reverse(i)` gives the values at `i, i + rows, i + 2·rows, …`.
        let len = rows.len().min(ROWS_AT_ONCE).min(n / 2);
        let mut tasks: Vec<_> = (0..rows.len() / len).map(|_| Vec::new()).collect();
        for (i, out) in values.chunks_mut(len).enumerate() {
            tasks[i % (rows.len() / len)].push(out);
        }
        parallel::for_each_chunk(&mut tasks, 1, |task, outs| {
            f.enable(
                #[inline(always)]
                || self.finish(f, &rows, task * len, &mut outs[0]),
            );
        });
    }

    fn pack<A: LaneField>(&self, f: &A, count: usize) -> Vec<A::Element> {
        f.enable(
            #[inline(always)]
            || {
                let scale = f.splat(self.scale.unwrap_or_default());
                let mut rows = Vec::with_capacity(count);
                for chunk in self.coefficients.chunks(A::WIDTH) {
                    let row = f.load(|lane| chunk.get(lane).unwrap_or(&[0; 4]));
                    rows.push(if self.scale.is_some() {
                        f.multiply(&row, &scale)
                    } else {
                        row
                    });
                }
                rows.resize(count, f.splat([0; 4]));
                rows
            },
        )
    }

    /// Splits a block down to single rows.
    fn split<A: LaneField>(&self, f: &A, rows: &mut [A::Element], block: usize) {
        if rows.len() <= ROWS_AT_ONCE {
            return f.enable(
                #[inline(always)]
                || {
                    for level in 0..rows.len().ilog2() {
                        let len = rows.len() >> level;
                        for part in 0..1 << level {
                            let (low, high) = rows[part * len..][..len].split_at_mut(len / 2);
                            split_once(f, low, high, self.twiddles[(block << level) + part]);
                        }
                    }
                },
            );
        }
        let (low, high) = rows.split_at_mut(rows.len() / 2);
        let pairs = low
            .chunks_mut(ROWS_AT_ONCE)
            .zip(high.chunks_mut(ROWS_AT_ONCE));
        parallel::for_each_chunk(&mut pairs.collect::<Vec<_>>(), 1, |_, pair| {
            let (low, high) = &mut pair[0];
            f.enable(
                #[inline(always)]
                || split_once(f, low, high, self.twiddles[block]),
            );
        });
        parallel::join(
            || self.split(f, low, 2 * block),
            || self.split(f, high, 2 * block + 1),
        );
    }

    /// Takes row `reverse(first + i)` as a polynomial, and writes its value at `shift·ω^(first + i)·ρ^j`
    /// to `outs[j][i]`. After a transposition each lane holds one row, and goes on splitting with
    /// twiddles of its own.
    #[inline(always)]
    fn finish<A: LaneField>(
        &self,
        f: &A,
        rows: &[A::Element],
        first: usize,
        outs: &mut [&mut [Words]],
    ) {
        let shift = f.splat(self.shift);
        let levels = A::WIDTH.ilog2() as usize;
        let mut terms = [shift; MAX_WIDTH];
        for start in (0..outs[0].len()).step_by(A::WIDTH) {
            f.transpose(
                |i| &rows[reverse_index(first + start + i, rows.len())],
                &mut terms,
            );

            // The point, its square, and its fourth power.
            let mut squares = [shift; MAX_WIDTH.ilog2() as usize];
            if levels > 0 {
                let points = f.load_scaled(strided(&self.points[first + start..], 1, A::WIDTH));
                squares[0] = f.reduce(f.multiply(&points, &shift));
            }
            for i in 1..levels {
                squares[i] = f.square(&squares[i - 1]);
            }
            for level in 0..levels {
                let half = A::WIDTH >> (level + 1);
                for block in 0..1 << level {
                    let mut twiddle = squares[levels - 1 - level];
                    if block > 0 {
                        twiddle = f.multiply(&twiddle, &f.splat(self.roots[block]));
                    }
                    let (low, high) = terms[2 * half * block..][..2 * half].split_at_mut(half);
                    butterflies(f, low, high, &twiddle);
                }
            }
            for (j, out) in outs.iter_mut().enumerate() {
                f.write(terms[reverse_index(j, A::WIDTH.max(2))], &mut out[start..]);
            }
        }
    }
}

#[inline(always)]
fn split_once<A: LaneField>(
    f: &A,
    low: &mut [A::Element],
    high: &mut [A::Element],
    twiddle: Words,
) {
    butterflies(f, low, high, &f.splat(twiddle));
}

/// `(low, high) ← (low + twiddle·high, low − twiddle·high + 2·p)`.
#[inline(always)]
fn butterflies<A: LaneField>(
    f: &A,
    low: &mut [A::Element],
    high: &mut [A::Element],
    twiddle: &A::Element,
) {
    for (low, high) in low.iter_mut().zip(high) {
        let mut product = f.carry(*high);
        f.multiply_assign(&mut product, twiddle);
        *high = f.sub(f.offset(*low), product);
        *low = f.add(*low, product);
    }
}

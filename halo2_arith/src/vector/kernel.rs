//! Everything that a kernel can do.
//!
//! Arrays hold field elements as `pasta_curves` stores them, and their lengths are multiples of the
//! kernel's width. A `factor` or a twiddle is in the kernel's own Montgomery form.

use super::simd::{Kernel, dispatch};
use super::{BaseField, Point, Row, Signed, Sources, Words};
use crate::program::Code;

impl Kernel {
    dispatch! {
        /// Writes the sum of each pair. `None` if some pair has the identity or two equal x.
        fn curve::add(field: &BaseField, points: Sources<'_>, pairs: &[[Signed; 2]], out: &mut [Point]) -> Option<()>
    }

    dispatch! {
        /// Writes the double of each chosen point. `None` if one is the identity.
        fn curve::double(field: &BaseField, points: &[Point], chosen: &[Signed], out: &mut [Point]) -> Option<()>
    }

    dispatch! {
        /// Multiplies x and y by these two factors, and divides them by the radix.
        fn curve::scale(field: &BaseField, points: &mut [Point], factors: [Words; 2])
    }

    dispatch! {
        /// As [`scale`](Self::scale), for x alone.
        fn curve::scale_x(field: &BaseField, points: &mut [Point], factor: Words)
    }

    dispatch! {
        /// `sum ← sum + factor·addend`.
        fn arrays::add_scaled(field: &BaseField, sum: &mut [Words], factor: Words, addend: &[Words])
    }

    dispatch! {
        /// Evaluates each lane's coefficients at `factor`.
        fn arrays::evaluate(field: &BaseField, coefficients: &[Words], factor: Words, out: &mut [Words])
    }

    dispatch! {
        /// Raises each value to a power, whose hexadecimal digits start with the highest.
        fn arrays::raise(field: &BaseField, values: &mut [Words], digits: &[u8])
    }

    dispatch! {
        /// Appends rows of these values, times any factor.
        fn fft::pack(field: &BaseField, values: &[Words], factor: Option<Words>, rows: &mut Vec<Row>)
    }

    dispatch! {
        /// `(low, high) ← (low + twiddle·high, low − twiddle·high)`.
        fn fft::butterflies(field: &BaseField, low: &mut [Row], high: &mut [Row], twiddle: Words)
    }

    dispatch! {
        /// Splits a block down to single rows. Block b has `twiddles[b]`, and halves `2b` and `2b + 1`.
        fn fft::split_block(field: &BaseField, rows: &mut [Row], twiddles: &[Words], block: usize)
    }

    dispatch! {
        /// Takes row `reverse(first + i)` as a polynomial, and writes its value at
        /// `shift·points[i]·ρ^j` to `outs[j][i]`. `roots` has the powers of ρ in bit-reversed order.
        fn fft::finish(field: &BaseField, rows: &[Row], first: usize, points: &[Words], shift: Words, roots: &[Words], outs: &mut [&mut [Words]])
    }

    dispatch! {
        /// Writes a program's value on the rows from `start`. Each column comes with its rotation.
        fn machine::run(field: &BaseField, code: &Code, scalars: &[Words], columns: &[(&[Words], usize)], start: usize, out: &mut [Words])
    }
}

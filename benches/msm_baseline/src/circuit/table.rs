//! Signed 3-bit windows, and a fixed base's table of them.
//!
//! A digit d stands for the odd number `e = 2d − 7`, and window j of a base G adds `e·8^j·G/2`. The
//! 85 windows of a scalar S thus add `S·G − (8^85 − 1)/2·G`. Since ±e share an x-coordinate, a window
//! has four points where the paper's has eight.

use std::array::from_fn;

use curve_trees::Curve;
use ff::{Field, PrimeField};
use group::Group;
use halo2_arith::to_affine_vartime;

use crate::{Error, coordinates};

pub const WINDOWS: usize = 85;

/// Each window's e, from the highest. The first is negative, since the scalar is below 2^254.
pub type Digits = [i8; WINDOWS];

pub fn digits<F: PrimeField<Repr = [u8; 32]>>(scalar: F) -> Result<Digits, Error> {
    let bytes = scalar.to_repr();
    let bit = |i: usize| (bytes[i / 8] >> (i % 8) & 1) as i8;
    if bit(254) == 1 {
        return Err("a scalar is 2^254 or more".into());
    }
    Ok(from_fn(|row| {
        let low = 3 * (WINDOWS - 1 - row);
        2 * (bit(low) + 2 * bit(low + 1) + 4 * bit(low + 2)) - 7
    }))
}

/// What the windows of these bases add beyond `Σ S_i·G_i`.
pub fn bias<C: Curve>(bases: &[C]) -> C::Curve {
    let all_sevens = C::Scalar::from(8).pow([WINDOWS as u64]) - C::Scalar::ONE;
    let sum: C::Curve = bases.iter().map(|base| base.to_curve()).sum();
    -sum * (all_sevens * C::Scalar::TWO_INV)
}

pub struct Window<C: Curve> {
    /// For e = 1, 3, 5 and 7.
    points: [C; 4],
    /// With `|e| = 1 + 2a + 4b`, x's coefficients of 1, a, b and ab.
    pub x: [C::Base; 4],
    /// The same for y/e.
    pub y: [C::Base; 4],
}

impl<C: Curve> Window<C> {
    pub fn point(&self, e: i8) -> C {
        let point = self.points[usize::from(e.unsigned_abs() / 2)];
        if e < 0 { -point } else { point }
    }
}

/// From the highest window.
pub fn table<C: Curve>(base: C) -> Vec<Window<C>> {
    let (mut unit, mut multiples) = (base * C::Scalar::TWO_INV, Vec::new());
    for _ in 0..WINDOWS {
        let twice = unit.double();
        let three = unit + twice;
        let five = three + twice;
        let seven = five + twice;
        multiples.extend([unit, three, five, seven]);
        unit += seven;
    }
    let inverses = [1, 3, 5, 7].map(|e| C::Base::from(e).invert().unwrap());
    let window = |points: &[C; 4]| {
        let pairs = points.map(coordinates);
        Window {
            points: *points,
            x: multilinear(pairs.map(|[x, _]| x)),
            y: multilinear(from_fn(|i| pairs[i][1] * inverses[i])),
        }
    };
    let multiples = to_affine_vartime::<C>(&multiples);
    multiples.as_chunks().0.iter().rev().map(window).collect()
}

fn multilinear<F: Field>([none, a, b, both]: [F; 4]) -> [F; 4] {
    [none, a - none, b - none, both - a - b + none]
}

//! Schönhage: a block of 16 coefficients embeds in `R[x]/(x^32 + 1)`, where products of blocks do
//! not wrap and x is a root of unity of order 64. Multiplying by it only moves and negates lanes.

use std::ops::{Add, Sub};

use super::cooley_tukey::Twiddle;
use crate::simd::{LANES, Lanes};

pub(crate) const ORDER_OF_X: usize = 64;

/// An element of `R[x]/(x^32 + 1)`: its low and its high sixteen coefficients.
#[derive(Clone, Copy)]
pub(crate) struct Block<S: Lanes>(pub S::Vector, pub S::Vector);

/// `x^exponent`, for an even exponent of at most [`ORDER_OF_X`].
#[derive(Clone, Copy)]
pub(crate) struct Monomial<S> {
    pub s: S,
    pub exponent: usize,
}

impl<S: Lanes> Add for Block<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl<S: Lanes> Sub for Block<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl<S: Lanes> Twiddle for Monomial<S> {
    type Element = Block<S>;

    /// Reads 32 coefficients from `−exponent` on, out of the endless `…, a, −a, a, …`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn times(self, Block(low, high): Block<S>) -> Block<S> {
        let (s, start) = (self.s, (ORDER_OF_X - self.exponent) % ORDER_OF_X);
        let (minus_low, minus_high) = (s.splat(0) - low, s.splat(0) - high);
        let [a, b, c] = match start / LANES {
            0 => [low, high, minus_low],
            1 => [high, minus_low, minus_high],
            2 => [minus_low, minus_high, low],
            _ => [minus_high, low, high],
        };
        match start % LANES / 2 {
            0 => Block(a, b),
            pairs => Block(s.slide_pairs(a, b, pairs), s.slide_pairs(b, c, pairs)),
        }
    }
}

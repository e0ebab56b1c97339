//! The secret side of a commitment.

mod stored;

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Mul, Neg, Sub};

use ff::Field;
use rand_core::CryptoRng;
use zeroize::{Zeroize, ZeroizeOnDrop};

/// A vector and its blind. It is secret, so it is wiped when dropped and never printed.
///
/// Openings add, subtract and scale as their [`Commitment`](crate::Commitment)s do, and a short
/// one counts as padded with zeros. To store one, use
/// [`to_secret_text`](Self::to_secret_text), [`to_secret_bytes`](Self::to_secret_bytes) or serde.
#[derive(Clone)]
pub struct Opening<F: Field> {
    /// The blind and then the values: one allocation that never grows, so nothing leaves a copy.
    entries: Vec<F>,
}

impl<F: Field> Opening<F> {
    /// Gives `values` a fresh random blind.
    ///
    /// The blind is `F::random(rng)` and depends on nothing else, so a stored seed gives it again.
    /// Unlike a prover, this cannot make up for a bad generator: `rng` must be unpredictable, and
    /// must not be in a state that it had for another opening. Whoever knows the blind can test
    /// guesses at the values, and two commitments with one blind let anyone test guesses at their
    /// difference.
    pub fn new(values: &[F], mut rng: impl CryptoRng) -> Self {
        Self::with_blind(values, F::random(&mut rng))
    }

    /// Uses a blind chosen earlier. The commitment hides the values only if it was random.
    pub fn with_blind(values: &[F], blind: F) -> Self {
        Self {
            entries: [&[blind], values].concat(),
        }
    }

    /// The committed vector.
    pub fn values(&self) -> &[F] {
        &self.entries[1..]
    }

    /// The blind.
    pub fn blind(&self) -> F {
        self.entries[0]
    }

    pub(crate) fn add_to_blind(&mut self, addend: F) {
        self.entries[0] += addend;
    }

    /// Sets a value, padding with zeros to reach it, and returns the old one.
    pub(crate) fn replace(&mut self, index: usize, value: F) -> F {
        self.pad(index + 1);
        std::mem::replace(&mut self.entries[index + 1], value)
    }

    fn pad(&mut self, len: usize) {
        if self.values().len() < len {
            let mut entries = vec![F::ZERO; len + 1];
            entries[..self.entries.len()].copy_from_slice(&self.entries);
            *self = Self { entries };
        }
    }

    fn combine(mut self, other: &Self, operation: impl Fn(F, F) -> F) -> Self {
        self.pad(other.values().len());
        for (entry, &other) in self.entries.iter_mut().zip(&other.entries) {
            *entry = operation(*entry, other);
        }
        self
    }
}

impl<F: Field> Add<&Self> for Opening<F> {
    type Output = Self;

    fn add(self, other: &Self) -> Self {
        self.combine(other, F::add)
    }
}

impl<F: Field> Sub<&Self> for Opening<F> {
    type Output = Self;

    fn sub(self, other: &Self) -> Self {
        self.combine(other, F::sub)
    }
}

impl<F: Field> Mul<F> for Opening<F> {
    type Output = Self;

    fn mul(mut self, factor: F) -> Self {
        self.entries.iter_mut().for_each(|entry| *entry *= factor);
        self
    }
}

impl<F: Field> Neg for Opening<F> {
    type Output = Self;

    fn neg(self) -> Self {
        self * -F::ONE
    }
}

impl<F: Field> Add for &Opening<F> {
    type Output = Opening<F>;

    fn add(self, other: Self) -> Opening<F> {
        self.clone() + other
    }
}

impl<F: Field> Sub for &Opening<F> {
    type Output = Opening<F>;

    fn sub(self, other: Self) -> Opening<F> {
        self.clone() - other
    }
}

impl<F: Field> Mul<F> for &Opening<F> {
    type Output = Opening<F>;

    fn mul(self, factor: F) -> Opening<F> {
        self.clone() * factor
    }
}

impl<F: Field> Neg for &Opening<F> {
    type Output = Opening<F>;

    fn neg(self) -> Opening<F> {
        -self.clone()
    }
}

impl<'a, F: Field> Sum<&'a Self> for Opening<F> {
    fn sum<I: Iterator<Item = &'a Self>>(openings: I) -> Self {
        openings.fold(Self::with_blind(&[], F::ZERO), Self::add)
    }
}

/// Leaves the empty vector, with a blind of zero.
impl<F: Field> Zeroize for Opening<F> {
    fn zeroize(&mut self) {
        // `Field` does not imply `Zeroize`, but uninitialised memory has it.
        self.entries.clear();
        self.entries.spare_capacity_mut().zeroize();
        self.entries.push(F::ZERO);
    }
}

impl<F: Field> Drop for Opening<F> {
    fn drop(&mut self) {
        self.zeroize();
    }
}

impl<F: Field> ZeroizeOnDrop for Opening<F> {}

impl<F: Field> fmt::Debug for Opening<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Opening");
        fields.field("len", &self.values().len());
        fields.finish_non_exhaustive()
    }
}

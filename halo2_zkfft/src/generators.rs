//! The generators `u` and `H` of a vector commitment: `C = ⟨v, u⟩ + t·H`.

mod independence;

use std::fmt;
use std::sync::Arc;

use group::Curve;
use halo2_arith::{CurveAffine, Weierstrass};
use rand_core::CryptoRng;

use crate::coefficient_generators::{halo2_blinding_base, hash_points};
use crate::error::{check_generators, check_limit};
use crate::pedersen::Pedersen;
use crate::{CoefficientGenerators, Commitment, Error, MAX_K, Opening};

const DOMAIN: &str = "halo2_zkfft-generators-v1";

/// Commits to a vector of values, on Pasta or on a curve of `curve_cycles`. Clones share their points.
#[derive(Clone, PartialEq, Eq)]
pub struct Generators<C: Weierstrass> {
    label: Option<Arc<str>>,
    points: Arc<[C]>,
    blinding_base: C,
}

impl<C: Weierstrass> Generators<C> {
    /// The longest label, in bytes.
    pub const MAX_LABEL_LEN: usize = 1024;

    /// Hashes `len` generators to the curve, and blinds with Halo2's `W`.
    ///
    /// Generator i depends on the label and i alone, so a commitment does not depend on `len`.
    pub fn new(label: &str, len: usize) -> Result<Self, Error> {
        let prefix = Self::prefix(label)?;
        check_len(len)?;
        Ok(Self {
            label: Some(label.into()),
            points: hash_points(DOMAIN, &prefix, len).into(),
            blinding_base: halo2_blinding_base(),
        })
    }

    /// Generator `index` of a label, without those before it.
    pub fn point(label: &str, index: usize) -> Result<C, Error> {
        check_len(index.saturating_add(1))?;
        let message = [&Self::prefix(label)?[..], &(index as u32).to_le_bytes()].concat();
        Ok(C::hasher(DOMAIN)(&message).to_affine())
    }

    fn prefix(label: &str) -> Result<Vec<u8>, Error> {
        check_limit("the label's length", label.len(), Self::MAX_LABEL_LEN)?;
        Ok([&(label.len() as u32).to_le_bytes(), label.as_bytes()].concat())
    }

    /// Takes generators that another system chose, on any curve and with no parameters at hand.
    ///
    /// Identity points are refused, and so is any point that, up to sign, comes twice. A key or a
    /// relation compares them with its own points when it is made. No check can find every linear
    /// relation, and whoever knows one can prove false statements: take only points that were hashed
    /// to the curve.
    ///
    /// If `blinding_base` is not that of [`new`](Self::new), a proof's claim is slightly weaker: the values
    /// are still bound, but the commitment may hold a multiple of that other base too.
    pub fn from_points(points: &[C], blinding_base: C) -> Result<Self, Error> {
        check_len(points.len())?;
        let generators = Self::unchecked(points, blinding_base);
        generators.check_distinct()?;
        Ok(generators)
    }

    /// What [`new`](Self::new) gives, from a stored copy of its points. Nothing is checked.
    #[doc(hidden)]
    pub fn from_trusted_copy(label: &str, points: &[C]) -> Self {
        Self {
            label: Some(label.into()),
            ..Self::unchecked(points, halo2_blinding_base())
        }
    }

    pub(crate) fn unchecked(points: &[C], blinding_base: C) -> Self {
        Self {
            label: None,
            points: points.into(),
            blinding_base,
        }
    }

    /// The label, unless the generators were imported.
    pub fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    /// The generators `u`.
    pub fn points(&self) -> &[C] {
        &self.points
    }

    /// The blinding base `H`.
    pub fn blinding_base(&self) -> C {
        self.blinding_base
    }

    /// As [`commit`](Self::commit), several times as fast and on any curve. Its timing depends on
    /// the opening.
    pub fn commit_vartime(&self, opening: &Opening<C::Scalar>) -> Result<Commitment<C>, Error> {
        self.pedersen().commit_vartime(opening)
    }

    fn pedersen(&self) -> Pedersen<'_, C> {
        Pedersen {
            points: self.points(),
            blinding_base: self.blinding_base(),
        }
    }

    pub(crate) fn shared_points(&self) -> &Arc<[C]> {
        &self.points
    }

    pub(crate) fn first(&self, len: usize) -> Result<Self, Error> {
        check_len(len)?;
        check_generators(len, self.points.len())?;
        let mut first = self.clone();
        if len < self.points.len() {
            first.points = self.points[..len].into();
        }
        Ok(first)
    }
}

/// These need one of Halo2's curves.
impl<C: CurveAffine> Generators<C> {
    /// Takes generators that another system chose, to use beside `coefficients`.
    ///
    /// Identity points are refused, and so is any point that, up to sign, comes twice or is one
    /// of `coefficients`' points. No check can find every linear relation, and whoever knows
    /// one can prove false statements: import only points that were hashed to the curve. Halo2's
    /// Lagrange generators, of any size, were not, and only some lists of them are recognised.
    ///
    /// `blinding_base` may be `coefficients`' own `W`. Any other `H` makes a proof one scalar
    /// longer and its claim slightly weaker: both vectors are still bound, but `C` may hold a
    /// multiple of `W`, and `A` a multiple of `H`.
    pub fn import(
        points: &[C],
        blinding_base: C,
        coefficients: &CoefficientGenerators<C>,
    ) -> Result<Self, Error> {
        check_len(points.len())?;
        let generators = Self::unchecked(points, blinding_base);
        generators.check_independent_of(coefficients)?;
        Ok(generators)
    }

    /// Commits in constant time. A short vector commits as if it were padded with zeros.
    pub fn commit(&self, opening: &Opening<C::Scalar>) -> Result<Commitment<C>, Error> {
        self.pedersen().commit(opening)
    }

    /// Gives a commitment and its opening a fresh blind, so that nobody can link it to the old one.
    ///
    /// Without the opening, add a commitment to `Opening::new(&[], rng)` instead. Either way,
    /// `rng` must be as good as [`Opening::new`] needs.
    pub fn rerandomize(
        &self,
        commitment: &mut Commitment<C>,
        opening: &mut Opening<C::Scalar>,
        rng: impl CryptoRng,
    ) {
        self.pedersen().rerandomize(commitment, opening, rng);
    }

    /// Sets entry `index` to `value` in a commitment and its opening, with two multiplications.
    ///
    /// It rerandomises them too, so the old and new commitments do not reveal the change, if `rng`
    /// is as good as [`Opening::new`] needs. A short opening grows to reach `index`. After an error
    /// both are as they were.
    pub fn update(
        &self,
        commitment: &mut Commitment<C>,
        opening: &mut Opening<C::Scalar>,
        index: usize,
        value: C::Scalar,
        rng: impl CryptoRng,
    ) -> Result<(), Error> {
        self.pedersen()
            .update(commitment, opening, index, value, rng)
    }
}

impl<C: Weierstrass> fmt::Debug for Generators<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Generators")
            .field("label", &self.label)
            .field("len", &self.points.len())
            .finish_non_exhaustive()
    }
}

fn check_len(len: usize) -> Result<(), Error> {
    if len == 0 {
        return Err(Error::Empty("generators"));
    }
    check_limit("the number of generators", len, 1 << MAX_K)
}

//! The zkFFT argument, for a public linear map `B` from n coefficients to m values.
//!
//! The statement is pairs `A_j = ⟨a_j, g⟩ + r_j·W` and `C_j = ⟨B·a_j, u⟩ + t_j·H`, and perhaps a
//! point `E` that holds `a(z)·U`. Challenges reduce it to one point,
//!
//! ```text
//! P = Σ_j s^j·(A_j + ξ·C_j) + η·E,
//! ```
//!
//! which must be a commitment to `a = Σ s^j·a_j` under the generators
//!
//! ```text
//! G[i] = g[i] + ξ·Σ_l B[l][i]·u[l] + η·z^i·U.
//! ```
//!
//! Each round halves `a` and `G`, and a Schnorr proof opens the one entry that is left.
//! [`notes`](crate::notes) has the derivations.

#[cfg(test)]
mod cheats;
mod folded;
mod map;
mod prover;
#[cfg(test)]
mod reference;
mod statement;
mod verifier;

use std::sync::Arc;

use halo2_arith::{CurveAffine, FixedBases};

use crate::transcript::Digest;
use crate::{CoefficientGenerators, Error, Generators};

pub(crate) use map::Map;
pub(crate) use prover::Witness;
pub(crate) use statement::{Evaluations, Weights};
pub(crate) use verifier::Reading;

/// The part of a statement that does not change from proof to proof.
#[derive(Clone, Debug)]
pub(crate) struct Argument<C: CurveAffine> {
    /// At least n generators.
    pub(crate) g: CoefficientGenerators<C>,
    /// Exactly m generators.
    pub(crate) u: Generators<C>,
    pub(crate) map: Arc<Map<C::Scalar>>,
    pub(crate) digest: [u8; 32],
    pub(crate) cache: FixedBases<C>,
}

impl<C: CurveAffine> Argument<C> {
    /// `protocol` keeps the proofs of different public types apart.
    pub(crate) fn new(
        protocol: &str,
        g: &CoefficientGenerators<C>,
        u: &Generators<C>,
        map: Map<C::Scalar>,
    ) -> Result<Self, Error> {
        let u = u.first(map.outputs())?;
        u.check_independent_of(g)?;
        let digest = (map.describe(Digest::new(protocol)))
            .points(&g.points()[..map.inputs()])
            .points(&[g.blinding_base(), g.evaluation_base()])
            .points(u.points())
            .points(&[u.blinding_base()])
            .finish();
        Ok(Self {
            g: g.clone(),
            u,
            map: Arc::new(map),
            digest,
            cache: FixedBases::default(),
        })
    }

    /// Speeds up later proofs, once there have been a few.
    pub(crate) fn with_own_cache(mut self) -> Self {
        let points = self.g.points()[..self.len()]
            .iter()
            .chain(self.u.points())
            .copied();
        let bases = self
            .blinding_bases()
            .into_iter()
            .chain([self.g.evaluation_base()]);
        self.cache = FixedBases::new(points.chain(bases));
        self
    }

    /// The number of coefficients, n.
    pub(crate) fn len(&self) -> usize {
        self.map.inputs()
    }

    fn rounds(&self) -> usize {
        self.len().next_power_of_two().ilog2() as usize
    }

    /// `W`, and `H` if it is another point. A proof has one response for each.
    fn blinding_bases(&self) -> Vec<C> {
        let mut bases = vec![self.g.blinding_base(), self.u.blinding_base()];
        bases.dedup();
        bases
    }

    /// The number of points and of scalars that the folding sends.
    pub(crate) fn proof_shape(&self) -> (usize, usize) {
        (2 * self.rounds() + 1, 1 + self.blinding_bases().len())
    }
}

//! The generators `g`, `W` and `U` of Halo2's polynomial commitments: `A = ⟨a, g⟩ + r·W`.

use std::fmt;
use std::sync::{Arc, OnceLock};

use group::Curve;
use halo2_arith::{CurveAffine, Domain, Weierstrass, parallel, to_affine_vartime};
use rand_core::CryptoRng;

use crate::error::{check_length, check_limit};
use crate::pedersen::Pedersen;
use crate::{Commitment, Error, Generators, MAX_K, Opening};

const HALO2_DOMAIN: &str = "Halo2-Parameters";

/// Commits to the `n = 2^k` coefficients of a polynomial, exactly as Halo2 does.
/// Clones share their points.
#[derive(Clone)]
pub struct CoefficientGenerators<C: CurveAffine>(Arc<Inner<C>>);

struct Inner<C: CurveAffine> {
    g: Arc<[C]>,
    /// Costs an FFT over the curve, and only Halo2 and imported generators need it.
    lagrange: OnceLock<Vec<C>>,
    blinding_base: C,
    evaluation_base: C,
    domain: Domain<C::Scalar>,
}

impl<C: CurveAffine> CoefficientGenerators<C> {
    /// Hashes `2^k` generators to the curve, for `k ≤` [`MAX_K`].
    pub fn new(k: u32) -> Result<Self, Error> {
        let domain = domain(k)?;
        let g = hash_points(HALO2_DOMAIN, &[0], domain.size());
        let (w, u) = (halo2_blinding_base(), halo2_point(2));
        Ok(Self::assemble(domain, g, OnceLock::new(), w, u))
    }

    /// Takes `g` from [`Generators::new`] under `label`, in place of Halo2's. Both then give the
    /// same commitments, so the values of one relation can be the coefficients of the next.
    pub fn with_label(label: &str, k: u32) -> Result<Self, Error> {
        let domain = domain(k)?;
        let g = Generators::new(label, domain.size())?.points().to_vec();
        let (w, u) = (halo2_blinding_base(), halo2_point(2));
        Ok(Self::assemble(domain, g, OnceLock::new(), w, u))
    }

    /// Takes the points of stored Halo2 parameters, in the order of their accessors here.
    ///
    /// Only their number is checked. Whoever knows a relation between them can prove anything.
    pub fn from_trusted_parts(g: Vec<C>, lagrange: Vec<C>, w: C, u: C) -> Result<Self, Error> {
        let domain = domain(g.len().next_power_of_two().ilog2())?;
        check_length("coefficient generators", domain.size(), g.len())?;
        check_length("Lagrange generators", domain.size(), lagrange.len())?;
        Ok(Self::assemble(domain, g, lagrange.into(), w, u))
    }

    fn assemble(
        domain: Domain<C::Scalar>,
        g: Vec<C>,
        lagrange: OnceLock<Vec<C>>,
        w: C,
        u: C,
    ) -> Self {
        Self(Arc::new(Inner {
            g: g.into(),
            lagrange,
            blinding_base: w,
            evaluation_base: u,
            domain,
        }))
    }

    /// The generators `g`.
    pub fn points(&self) -> &Arc<[C]> {
        &self.0.g
    }

    /// The generators that give the same commitment from the polynomial's values on the domain.
    /// The first call computes them.
    pub fn lagrange_points(&self) -> &[C] {
        // Not `get_or_init`: a worker waiting inside it could steal a job that calls it again.
        if let Some(points) = self.0.lagrange.get() {
            return points;
        }
        let points = self.0.domain.lagrange_bases(&self.0.g);
        self.0.lagrange.get_or_init(|| points)
    }

    /// The blinding base `W`.
    pub fn blinding_base(&self) -> C {
        self.0.blinding_base
    }

    /// The base `U`, which carries a claimed evaluation.
    pub fn evaluation_base(&self) -> C {
        self.0.evaluation_base
    }

    /// The n-th roots of unity.
    pub fn domain(&self) -> &Domain<C::Scalar> {
        &self.0.domain
    }

    /// Commits to up to n coefficients, in constant time.
    pub fn commit(&self, opening: &Opening<C::Scalar>) -> Result<Commitment<C>, Error> {
        self.pedersen().commit(opening)
    }

    /// As [`commit`](Self::commit), several times as fast. Its timing depends on the opening.
    pub fn commit_vartime(&self, opening: &Opening<C::Scalar>) -> Result<Commitment<C>, Error> {
        self.pedersen().commit_vartime(opening)
    }

    /// As [`Generators::rerandomize`].
    pub fn rerandomize(
        &self,
        commitment: &mut Commitment<C>,
        opening: &mut Opening<C::Scalar>,
        rng: impl CryptoRng,
    ) {
        self.pedersen().rerandomize(commitment, opening, rng);
    }

    /// As [`Generators::update`].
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

    fn pedersen(&self) -> Pedersen<'_, C> {
        Pedersen {
            points: self.points(),
            blinding_base: self.blinding_base(),
        }
    }

    pub(crate) fn lagrange_points_if_known(&self) -> Option<&[C]> {
        self.0.lagrange.get().map(Vec::as_slice)
    }
}

impl<C: CurveAffine> fmt::Debug for CoefficientGenerators<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("CoefficientGenerators");
        fields.field("len", &self.0.g.len()).finish_non_exhaustive()
    }
}

pub(crate) fn domain<F: ff::PrimeField>(k: u32) -> Result<Domain<F>, Error> {
    let limit = MAX_K.min(F::S);
    check_limit("k", k as usize, limit as usize)?;
    Ok(Domain::new(k).expect("k is within the field's two-adicity"))
}

pub(crate) fn halo2_blinding_base<C: Weierstrass>() -> C {
    halo2_point(1)
}

fn halo2_point<C: Weierstrass>(tag: u8) -> C {
    C::hasher(HALO2_DOMAIN)(&[tag]).to_affine()
}

/// Point i is the hash of `prefix` and then i as four little-endian bytes.
pub(crate) fn hash_points<C: Weierstrass>(domain: &str, prefix: &[u8], len: usize) -> Vec<C> {
    let mut points = vec![C::identity(); len];
    parallel::for_each_chunk(&mut points, 64, |start, chunk| {
        let hash = C::hasher(domain);
        let indices = (start as u32..).take(chunk.len());
        let hashed = indices.map(|i| hash(&[prefix, &i.to_le_bytes()].concat()));
        chunk.copy_from_slice(&to_affine_vartime(&hashed.collect::<Vec<_>>()));
    });
    points
}

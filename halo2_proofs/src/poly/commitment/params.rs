//! The public parameters. They are hashed to the curve, so nobody is trusted to make them.

use std::io::{self, Read};

use halo2_arith::{FixedBases, decode_points_vartime};
use halo2_zkfft::{CoefficientGenerators, MAX_K};

use super::{Blind, MSM};
use crate::arithmetic::CurveAffine;
use crate::codec::{Hash, hash};
use crate::poly::{Coeff, LagrangeCoeff, Polynomial};

/// The generators for polynomials with `2^k` coefficients. Clones share their points.
#[derive(Clone, Debug)]
pub struct Params<C: CurveAffine> {
    generators: CoefficientGenerators<C>,
    hash: Hash,
    /// A key's, in the copy that a prover works with.
    pub(crate) cache: FixedBases<C>,
}

impl<C: CurveAffine> Params<C> {
    /// The same parameters as upstream's for this k.
    ///
    /// # Panics
    ///
    /// If k is over 28. Upstream's signature leaves no room for an error.
    pub fn new(k: u32) -> Self {
        let generators = CoefficientGenerators::new(k).unwrap_or_else(|error| panic!("{error}"));
        // Computed now, so that no proof pays for them.
        generators.lagrange_points();
        Self::of(generators)
    }

    /// The base-2 logarithm of the number of rows.
    pub fn k(&self) -> u32 {
        self.n().ilog2()
    }

    /// The generators `g`.
    pub fn get_g(&self) -> Vec<C> {
        self.generators.points().to_vec()
    }

    /// These parameters as `halo2_zkfft` sees them, for importing generators beside them.
    pub fn generators(&self) -> &CoefficientGenerators<C> {
        &self.generators
    }

    /// Commits to a polynomial given by its coefficients.
    ///
    /// # Panics
    ///
    /// If there are not `2^k` of them.
    pub fn commit(&self, poly: &Polynomial<C::Scalar, Coeff>, r: Blind<C::Scalar>) -> C::Curve {
        assert_eq!(poly.len(), self.n(), "the polynomial is for another k");
        self.commit_coefficients(poly, r.0)
    }

    /// Commits to a polynomial given by its values.
    ///
    /// # Panics
    ///
    /// If there are not `2^k` of them.
    pub fn commit_lagrange(
        &self,
        poly: &Polynomial<C::Scalar, LagrangeCoeff>,
        r: Blind<C::Scalar>,
    ) -> C::Curve {
        assert_eq!(poly.len(), self.n(), "the polynomial is for another k");
        self.commit_values(poly, r.0)
    }

    /// A sum with no terms.
    pub fn empty_msm(&self) -> MSM<'_, C> {
        MSM::new(self)
    }

    /// Writes upstream's format: k, `g`, its Lagrange form, `W` and `U`.
    pub fn write<W: io::Write>(&self, writer: &mut W) -> io::Result<()> {
        writer.write_all(&self.k().to_le_bytes())?;
        encodings(&self.generators).try_for_each(|point| writer.write_all(point.as_ref()))
    }

    /// Reads upstream's format, for k up to 28.
    ///
    /// The points are not derived again, so the source must be trusted: whoever chooses them can
    /// prove anything. Reading a trusted [`VerifyingKey`](crate::plonk::VerifyingKey) checks them all.
    pub fn read<R: Read>(reader: &mut R) -> io::Result<Self> {
        let mut k = [0; 4];
        reader.read_exact(&mut k)?;
        let k = u32::from_le_bytes(k);
        if k > MAX_K {
            return Err(invalid(format!("k is {k}, and the limit is {MAX_K}")));
        }
        let (g, lagrange) = (read_points(reader, 1 << k)?, read_points(reader, 1 << k)?);
        let bases = read_points(reader, 2)?;
        let generators = CoefficientGenerators::from_trusted_parts(g, lagrange, bases[0], bases[1]);
        generators.map(Self::of).map_err(invalid)
    }

    fn of(generators: CoefficientGenerators<C>) -> Self {
        Self {
            hash: hash("parameters", encodings(&generators)),
            generators,
            cache: FixedBases::default(),
        }
    }

    pub(crate) fn with_cache(&self, cache: &FixedBases<C>) -> Self {
        Self {
            cache: cache.clone(),
            ..self.clone()
        }
    }

    /// Of every point, since the stored form has no checksum of its own.
    pub(crate) fn hash(&self) -> Hash {
        self.hash
    }

    pub(crate) fn n(&self) -> usize {
        self.generators.points().len()
    }

    pub(crate) fn commit_coefficients(&self, p: &[C::Scalar], blind: C::Scalar) -> C::Curve {
        self.commit_under(self.generators.points(), p, blind)
    }

    /// Omitted rows are zero.
    pub(crate) fn commit_values(&self, values: &[C::Scalar], blind: C::Scalar) -> C::Curve {
        self.commit_under(self.generators.lagrange_points(), values, blind)
    }

    fn commit_under(&self, bases: &[C], scalars: &[C::Scalar], blind: C::Scalar) -> C::Curve {
        let terms = scalars.iter().copied().zip(bases.iter().copied());
        self.cache
            .msm_vartime(terms.chain([(blind, self.generators.blinding_base())]))
    }
}

fn encodings<C: CurveAffine>(g: &CoefficientGenerators<C>) -> impl Iterator<Item = C::Repr> {
    let points = g.points().iter().chain(g.lagrange_points()).copied();
    let points = points.chain([g.blinding_base(), g.evaluation_base()]);
    points.map(|point| point.to_bytes())
}

/// Reads in pieces, so that memory follows the bytes that arrive and not the claimed k.
fn read_points<C: CurveAffine>(reader: &mut impl Read, count: usize) -> io::Result<Vec<C>> {
    let mut points = Vec::new();
    while points.len() < count {
        let mut encodings = vec![C::Repr::default(); (count - points.len()).min(1024)];
        for encoding in &mut encodings {
            reader.read_exact(encoding.as_mut())?;
        }
        for point in decode_points_vartime(&encodings) {
            points.push(point.ok_or_else(|| invalid("a generator is not on the curve"))?);
        }
    }
    Ok(points)
}

fn invalid(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause)
}

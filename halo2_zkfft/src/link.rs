//! The argument inside a proof system: some rows of a column hold a committed vector.
//!
//! Circuit authors do not need this module; `halo2_proofs::committed` drives it.
//!
//! A column is a polynomial `a` with commitment `A`. The link shows that `C` commits to
//! `v[i] = a(ω^(offset + i))` for `i < m`. With `m < n` that leaves room for a cheat: `C` could
//! also hold a multiple of `g` that vanishes on those rows. One more evaluation `a(z)` rules it
//! out, and the host protocol supplies it. **The host must see to two things:**
//!
//! - z is drawn after every `A` and `C` is in the transcript, or the link is unsound;
//! - `a` has fresh random rows to spend on `a(z)`, or the link is not zero-knowledge.
//!
//! A host that ends by opening a polynomial can [fuse](Link::prove_fused) that with one link.
//! An imported blinding base weakens the claim as [`Generators::import`] says.

mod fused;

use std::ops::Range;

use halo2_arith::{CurveAffine, FixedBases};
use rand_core::Rng;

use crate::argument::{Argument, Evaluations, Map, Reading, Witness};
use crate::error::check_length;
use crate::{CoefficientGenerators, Commitment, Error, Generators, Pair};

pub use crate::channel::{ProverChannel, VerifierChannel};
pub use fused::FusedClaim;
pub use halo2_arith::Equation;

/// Which rows are linked, and under which generators.
#[derive(Clone, Debug)]
pub struct Link<C: CurveAffine> {
    pub(crate) argument: Argument<C>,
    rows: Range<usize>,
}

/// The public side of one linked column.
#[derive(Clone, Copy, Debug)]
pub struct Claim<C: CurveAffine> {
    /// `A`, the host proof's own commitment to the column.
    pub column: Commitment<C>,
    /// `a(z)`.
    pub evaluation: C::Scalar,
    /// `C`, the commitment to the vector.
    pub vector: Commitment<C>,
}

/// The secret side of one linked column.
#[derive(Clone, Copy)]
#[expect(missing_debug_implementations, reason = "it holds only secrets")]
pub struct ColumnWitness<'a, F> {
    /// The n coefficients of `a`.
    pub coefficients: &'a [F],
    /// The blind of `A`.
    pub column_blind: F,
    /// The blind of `C`.
    pub vector_blind: F,
}

impl<C: CurveAffine> Link<C> {
    /// Links `rows` to the first `rows.len()` of `values`, after checking them as
    /// [`Generators::import`] does.
    pub fn new(
        coefficients: &CoefficientGenerators<C>,
        values: &Generators<C>,
        rows: Range<usize>,
    ) -> Result<Self, Error> {
        let map = Map::rows(coefficients, rows.clone())?;
        let argument = Argument::new("link", coefficients, values, map)?;
        Ok(Self { argument, rows })
    }

    /// Makes proofs and equations use this cache, which should have `g`, `W`, `U` and the vector's
    /// generators. A link has none of its own, since a host's links share most of theirs.
    pub fn set_cache(&mut self, cache: &FixedBases<C>) {
        self.argument.cache = cache.clone();
    }

    /// The linked rows.
    pub fn rows(&self) -> Range<usize> {
        self.rows.clone()
    }

    /// The vector's generators, one for each row.
    pub fn generators(&self) -> &Generators<C> {
        &self.argument.u
    }

    /// A hash of the rows and of every generator, for the host's verifying key.
    pub fn digest(&self) -> &[u8; 32] {
        &self.argument.digest
    }

    /// How many points and how many scalars a proof has, for any number of claims.
    pub fn proof_shape(&self) -> (usize, usize) {
        self.argument.proof_shape()
    }

    /// Writes one proof for all of `claims`. A false witness gives an invalid proof.
    ///
    /// `rng` must be cryptographic. Its type does not say so because that of Halo2's prover does not.
    /// The masks are [hashed](crate::notes#randomness) from it, the witness and the challenges. The
    /// columns' random rows are the host's to protect.
    pub fn prove(
        &self,
        channel: &mut impl ProverChannel<C>,
        z: C::Scalar,
        claims: &[Claim<C>],
        columns: &[ColumnWitness<'_, C::Scalar>],
        mut rng: impl Rng,
    ) -> Result<(), Error> {
        let witnesses = self.witnesses(claims.len(), columns)?;
        let (pairs, evaluations) = statement(z, claims);
        let weights = self.argument.weigh(channel, &pairs, Some(&evaluations))?;
        self.argument.prove(channel, &weights, &witnesses, &mut rng)
    }

    /// Reads a proof, which is valid if the returned equation holds.
    ///
    /// To share an MSM with other equations, give this one a weight that is drawn after the last
    /// byte of all their proofs.
    pub fn reduce(
        &self,
        channel: &mut impl VerifierChannel<C>,
        z: C::Scalar,
        claims: &[Claim<C>],
    ) -> Result<Equation<C>, Error> {
        Ok(self.read(channel, z, claims)?.0.equation())
    }

    /// As [`reduce`](Self::reduce), for a batch.
    pub fn read(
        &self,
        channel: &mut impl VerifierChannel<C>,
        z: C::Scalar,
        claims: &[Claim<C>],
    ) -> Result<PendingEquation<C>, Error> {
        let (pairs, evaluations) = statement(z, claims);
        let weights = self.argument.weigh(channel, &pairs, Some(&evaluations))?;
        let p = self.argument.combine(&weights, &pairs, Some(&evaluations));
        self.argument.read(channel, weights, p).map(PendingEquation)
    }

    fn witnesses<'a>(
        &self,
        count: usize,
        columns: &[ColumnWitness<'a, C::Scalar>],
    ) -> Result<Vec<Witness<'a, C::Scalar>>, Error> {
        check_length("column witnesses", count, columns.len())?;
        let witness = |column: &ColumnWitness<'a, _>| {
            check_length(
                "coefficients",
                self.argument.len(),
                column.coefficients.len(),
            )?;
            Ok(Witness {
                coefficients: column.coefficients,
                coefficients_blind: column.column_blind,
                values_blind: column.vector_blind,
            })
        };
        columns.iter().map(witness).collect()
    }
}

/// A link's equation, before its terms are written out. It takes `O(log n)` space.
#[derive(Clone, Debug)]
#[must_use = "nothing is verified until the equation is known to hold"]
pub struct PendingEquation<C: CurveAffine>(Reading<C>);

impl<C: CurveAffine> PendingEquation<C> {
    /// The sum of the equations, each times a weight that was drawn after the last byte of all their
    /// proofs. Those of one link share one FFT.
    pub fn weighted_sum<'a>(terms: impl IntoIterator<Item = (C::Scalar, &'a Self)>) -> Equation<C> {
        let readings = terms
            .into_iter()
            .map(|(weight, pending)| (weight, &pending.0));
        Reading::weighted_sum(readings.collect())
    }

    /// The equation without its costly term `−c·⟨w, g⟩`, and c, for a host that defers that term.
    /// `w` is the coefficients of `Π_j (1 + y_j·X^(2^j))`, where the `y_j` are the k challenges before
    /// the proof's last.
    pub fn without_folded_generator(&self) -> (Equation<C>, C::Scalar) {
        self.0.without_folded_generator()
    }
}

fn statement<C: CurveAffine>(
    point: C::Scalar,
    claims: &[Claim<C>],
) -> (Vec<Pair<Commitment<C>>>, Evaluations<C::Scalar>) {
    let split = |claim: &Claim<C>| {
        let (coefficients, values) = (claim.column, claim.vector);
        (
            Pair {
                coefficients,
                values,
            },
            claim.evaluation,
        )
    };
    let (pairs, values) = claims.iter().map(split).unzip();
    (pairs, Evaluations { point, values })
}

#[cfg(test)]
mod tests {
    use ff::Field;
    use halo2_arith::fold_weights;
    use halo2_arith::poly::evaluate;
    use pasta_curves::{EqAffine, Fp};

    use super::*;
    use crate::testing::{edited, rng, scalars, transcript};
    use crate::{Blake2bTranscript, Opening, Proof};

    #[test]
    fn an_equation_without_its_folded_generator_lacks_just_that_term() {
        let g = CoefficientGenerators::<EqAffine>::new(3).unwrap();
        let u = Generators::new("a", 2).unwrap();
        let link = Link::new(&g, &u, 1..3).unwrap();
        let (column, z) = (scalars(8, 1), Fp::from(5));
        let commit = |values: &[Fp]| Opening::with_blind(values, Fp::ONE);
        let vector = link.argument.map.apply(&column);
        let claims = [Claim {
            column: g.commit_vartime(&commit(&column)).unwrap(),
            evaluation: evaluate(&column, z),
            vector: u.commit_vartime(&commit(&vector)).unwrap(),
        }];
        let witness = [ColumnWitness {
            coefficients: &column,
            column_blind: Fp::ONE,
            vector_blind: Fp::ONE,
        }];
        let proof = Proof::record(&mut transcript(), |channel| {
            link.prove(channel, z, &claims, &witness, rng(0))
        });
        let proof = proof.unwrap();

        let mut heard = edited(|_, challenge| challenge);
        let mut channel = proof.replay(&mut heard, link.proof_shape()).unwrap();
        let pending = link.read(&mut channel, z, &claims).unwrap();
        let (mut equation, c) = pending.without_folded_generator();
        assert!(!equation.holds());

        let before_the_last = heard.challenges.into_iter().rev().skip(1);
        let w = fold_weights(&Vec::from_iter(before_the_last.take(3)), Fp::ONE);
        equation.add_block(-c, &w, g.points());
        assert!(equation.holds());
    }

    #[test]
    fn a_witness_of_the_wrong_size_is_refused() {
        let g = CoefficientGenerators::<EqAffine>::new(1).unwrap();
        let link = Link::new(&g, &Generators::new("a", 1).unwrap(), 0..1).unwrap();
        let point = Commitment::from_point(g.blinding_base());
        let claims = [Claim {
            column: point,
            evaluation: Fp::ZERO,
            vector: point,
        }];
        let refusal = |columns: &[ColumnWitness<'_, Fp>]| {
            let proof = Proof::record(&mut Blake2bTranscript::new(b""), |channel| {
                link.prove(channel, Fp::ONE, &claims, columns, rng(0))
            });
            proof.unwrap_err().to_string()
        };
        let short = ColumnWitness {
            coefficients: &[Fp::ZERO],
            column_blind: Fp::ONE,
            vector_blind: Fp::ONE,
        };
        assert_eq!(refusal(&[]), "expected 1 column witnesses, got 0");
        assert_eq!(refusal(&[short]), "expected 2 coefficients, got 1");
    }
}

//! The prover of hiding openings. The letters are those of the parent module.

use binary_fields::{BinaryField, Kernels};
use rand_core::CryptoRng;

use super::{Commitment, Scheme, pad_challenge};
use crate::error::{expect_count, expect_within};
use crate::hedge::{hedge, random_elements};
use crate::oracle::Oracle;
use crate::quotient::{divide_by_linear, evaluate};
use crate::wire::{PROOF, header, put_elements};
use crate::{Error, Proof, Transcript};

/// A secret polynomial, as the prover keeps it, and what is left of its budget of openings.
///
/// It can be neither cloned nor stored, since each copy would spend the whole budget.
#[derive(Debug)]
pub struct Committed<F: BinaryField> {
    pub(super) commitment: Commitment<F>,
    /// B and its codeword.
    pub(super) blinded: crate::Committed<F>,
    pub(crate) openings_left: usize,
}

/// An opening, up to its challenge c.
pub(super) struct Padded<F> {
    pad: Vec<F>,
    mask: Vec<F>,
    /// Holds the pad and the mask.
    oracle: Oracle<F>,
    /// u for each point.
    pad_values: Vec<F>,
    /// G = U + c·B.
    pub(super) sum: Vec<F>,
}

impl<F: BinaryField> Scheme<F> {
    /// Commits to a polynomial in monomial coefficients, and opens it at each point apart. Returns
    /// the commitment, and for each point its value and the proof of it.
    ///
    /// Each point takes one opening of the budget. The point 0 is refused, because the value there
    /// is the secret that a dealer shares. All the arguments are hashed into the blinding, so even
    /// a generator that repeats cannot make two calls overspend one commitment.
    #[expect(clippy::type_complexity, reason = "a name would hide what a share is")]
    pub fn deal(
        &self,
        polynomial: &[F],
        points: &[F],
        context: &[u8],
        rng: &mut impl CryptoRng,
    ) -> Result<(Commitment<F>, Vec<(F, Proof)>), Error> {
        expect_within("the number of shares", points.len(), [0, self.openings])?;
        self.parameters().admit_points(points)?;
        if let Some(index) = points.iter().position(|&point| point == F::ZERO) {
            return Err(Error::ShareAtZero { index });
        }
        let mut statement = self.transcript(context);
        statement.absorb_elements("shares", points);
        let mut hedged = hedge(rng, &statement, &[polynomial]);

        let mut committed = self.commit(polynomial, &mut hedged)?;
        let mut shares = Vec::new();
        for &point in points {
            let (values, proof) = committed.open(&[point], context, &mut hedged)?;
            shares.push((values[0], proof));
        }
        Ok((committed.commitment, shares))
    }

    /// Commits to a polynomial in monomial coefficients, to [open](Committed::open) it later.
    ///
    /// The polynomial is hashed into the blinding, but the openings to come cannot be. So the same
    /// polynomial with the same bytes from `rng` gives the same commitment, and the openings of both
    /// count against one budget, which nothing can enforce. [`deal`](Self::deal) has no such risk.
    pub fn commit(
        &self,
        polynomial: &[F],
        rng: &mut impl CryptoRng,
    ) -> Result<Committed<F>, Error> {
        expect_count("coefficients", self.sizes.secret, polynomial.len())?;
        let mut hedged = hedge(rng, &self.transcript(b"commit"), &[polynomial]);

        // B = f + xⁿ·R
        let mut blinded = random_elements(self.sizes.blinded(), &mut hedged)?;
        blinded[..self.sizes.secret].copy_from_slice(polynomial);

        let blinded = self.prover.commit(&[&blinded], &mut hedged)?;
        Ok(Committed {
            commitment: Commitment {
                scheme: self.clone(),
                blinded: blinded.commitment().clone(),
            },
            blinded,
            openings_left: self.openings,
        })
    }
}

impl<F: BinaryField> Committed<F> {
    /// What the verifier is sent.
    pub fn commitment(&self) -> &Commitment<F> {
        &self.commitment
    }

    /// Proves the polynomial's values at up to 1,024 points outside the domain, and shows nothing
    /// else. The proof holds only for this `context`.
    ///
    /// It takes one opening of the budget, however many points it has. A refused call takes none.
    pub fn open(
        &mut self,
        points: &[F],
        context: &[u8],
        rng: &mut impl CryptoRng,
    ) -> Result<(Vec<F>, Proof), Error> {
        let scheme = &self.commitment.scheme;
        if self.openings_left == 0 {
            return Err(Error::OpeningsSpent {
                budget: scheme.openings,
            });
        }
        self.commitment.admit_points(points)?;
        let values = self.low_values(self.polynomial(), points);
        let mut transcript = scheme.transcript(context);
        (self.commitment.blinded).absorb_opening(points, &values, &mut transcript);
        let witness = self.blinded.witness.as_ref();
        let witness = witness.expect("a hiding scheme is in zero knowledge");
        let mut hedged = witness.hedge(rng, &transcript);

        let padded = self.pad(points, &mut transcript, &mut hedged)?;
        let (low, high) = padded.sum.split_at(scheme.sizes.secret);
        let proof = self.argue(&padded, low, high, points, &mut transcript, &mut hedged)?;
        self.openings_left -= 1;
        Ok((values, proof))
    }

    /// B.
    fn polynomial(&self) -> &[F] {
        &self.blinded.polynomials[0]
    }

    /// low(`polynomial`) at each point.
    fn low_values(&self, polynomial: &[F], points: &[F]) -> Vec<F> {
        let low = &polynomial[..self.commitment.scheme.sizes.secret];
        points.iter().flat_map(|&z| evaluate(&[low], z)).collect()
    }

    /// Commits to U and the mask, and draws c.
    pub(super) fn pad(
        &self,
        points: &[F],
        transcript: &mut dyn Transcript,
        rng: &mut impl CryptoRng,
    ) -> Result<Padded<F>, Error> {
        let scheme = &self.commitment.scheme;
        let pad = random_elements(scheme.sizes.blinded(), rng)?;
        let mask = random_elements(scheme.parameters().degree_bound(), rng)?;
        let oracle = scheme.prover.commit_oracle(&[&pad, &mask], rng)?;
        let pad_values = self.low_values(&pad, points);
        let c = pad_challenge(transcript, oracle.cap(), &pad_values);

        let mut sum = pad.clone();
        Kernels::best().add_scaled(&mut sum, self.polynomial(), c);
        Ok(Padded {
            pad,
            mask,
            oracle,
            pad_values,
            sum,
        })
    }

    /// Commits to H and tests the claims, for G = `low` + xⁿ·`high`.
    pub(super) fn argue(
        &self,
        padded: &Padded<F>,
        low: &[F],
        high: &[F],
        points: &[F],
        transcript: &mut dyn Transcript,
        rng: &mut impl CryptoRng,
    ) -> Result<Proof, Error> {
        let scheme = &self.commitment.scheme;
        let high_oracle = scheme.prover.commit_oracle(&[high], rng)?;

        let sample_point = self.commitment.blinded.sample_point();
        let (_, sample_quotient) = divide_by_linear(self.polynomial(), sample_point)?;
        let quotients = points.iter().map(|&z| Ok(divide_by_linear(low, z)?.1));
        let quotients = quotients.collect::<Result<Vec<_>, Error>>()?;
        let mut claims = vec![&sample_quotient[..], &padded.pad, &padded.mask, high];
        claims.extend(quotients.iter().map(Vec::as_slice));

        let mut start = header(&PROOF, &scheme.fingerprint);
        start.extend(padded.oracle.cap().as_bytes());
        put_elements(&mut start, &padded.pad_values);
        start.extend(high_oracle.cap().as_bytes());
        let oracles = [&self.blinded.oracle, &padded.oracle, &high_oracle];
        let bounds = scheme.degree_bounds(points.len())?;
        (scheme.prover).finish(start, &oracles, &claims, &bounds, transcript)
    }
}

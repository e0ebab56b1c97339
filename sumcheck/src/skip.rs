//! Univariate skip (§7): the first variables become one, of higher degree.
//!
//! The rows come in runs of `width`. Row j of a run sits at `u_j = j − ⌊width/2⌋`, and a column
//! becomes `p(Y, x) = Σ_j L_j(Y)·p(j, x)` for the Lagrange basis L of those nodes. The prover sends
//!
//! `t(Y) = Σ_x eq(w_rest, x) · Σ_t c_t · Π_k p_k(Y, x)`,
//!
//! of degree `d·(width − 1)`. The verifier checks `Σ_j eq(w_first, j)·t(u_j)` against the claim and
//! draws y. An ordinary sum-check then shows `t(y)`.
//!
//! The width need not be a power of two. A run takes up the first `k = ⌈log₂ width⌉` of the
//! polynomial's ℓ variables, the columns have `width·2^(ℓ − k)` rows, and the sum leaves out the
//! points of the cube that have no row.
//!
//! Unlike the other provers this one has its own proofs, and ends in another kind of claim: about
//! the columns' weighted sums over a run. The commitment scheme must be able to open those.
//!
//! ```
//! use pasta_curves::Fp;
//! use sumcheck::{Blake2bTranscript, Column, Polynomial, Prover, Witness, skip};
//!
//! // Two runs of three rows, so 2 + 1 variables.
//! let columns = [Column::I64(&[1, 2, 3, 4, 5, 6]), Column::I64(&[1, -1, 1, -1, 1, 2])];
//! let claim = Polynomial::product(3, 2)?.sums_to(Fp::from(15));
//! let transcript = || Blake2bTranscript::new(b"an example");
//! let proved = skip::prove(&Prover::new(), &claim, 3, Witness::tables(&columns), &mut transcript())?;
//!
//! let left = skip::reduce(&claim, 3, &proved.proof, &mut transcript())?;
//! let evaluations = [left.evaluate(columns[0])?, left.evaluate(columns[1])?];
//! left.verify(&evaluations)?;
//! # Ok::<(), sumcheck::Error>(())
//! ```

mod prover;
mod verifier;

use ff::PrimeField;

use crate::error::check_range;
use crate::univariate::{self, Interpolator};
use crate::window::first_node;
use crate::{Claim, Error, Polynomial, Transcript, eq, limits, small};
pub use prover::{Proved, prove};
pub use verifier::{FinalClaim, reduce};

/// Separates this protocol from the ordinary one, and from later versions.
const PROTOCOL: u64 = u64::from_le_bytes(*b"sumskp-1");

/// A claim, split into a run and the rest.
struct Packing<'a, F> {
    claim: &'a Claim<F>,
    /// Of each row of a run, in the claim's sum.
    row_weights: Vec<F>,
    degree: usize,
    /// In the variables after the run.
    rest: Polynomial<F>,
    interpolator: Interpolator<F>,
}

impl<'a, F: PrimeField> Packing<'a, F> {
    fn new(claim: &'a Claim<F>, width: usize) -> Result<Self, Error> {
        let polynomial = &claim.polynomial;
        let most = limits::MAX_SKIP_WIDTH.min(1 << polynomial.variables.min(16));
        check_range("the skip's width", width, 2, most)?;
        let degree = polynomial.product_degree() * (width - 1);
        check_range("the skip's degree", degree, 1, limits::MAX_SKIP_DEGREE)?;
        univariate::check_characteristic::<F>(degree)?;

        let skipped = width.next_power_of_two().ilog2() as usize;
        let mut rest = polynomial.clone();
        rest.variables -= skipped;
        let mut row_weights = vec![F::ONE; width];
        if let Some(w) = &mut rest.eq {
            row_weights.copy_from_slice(&eq::table(&w[..skipped], F::ONE)[..width]);
            w.drain(..skipped);
        }
        Ok(Self {
            claim,
            row_weights,
            degree,
            rest,
            interpolator: Interpolator::new(degree),
        })
    }

    fn nodes(&self) -> impl Iterator<Item = F> {
        let width = self.row_weights.len();
        (first_node(width)..).take(width).map(small::to_field)
    }

    fn gives_the_sum(&self, packed: &[F]) -> bool {
        let values = self.nodes().map(|node| univariate::evaluate(packed, node));
        let weighted = values
            .zip(&self.row_weights)
            .map(|(value, weight)| value * weight);
        weighted.sum::<F>() == self.claim.sum
    }

    /// Absorbs the claim and t, and draws y. Returns each `L_j(y)` and the claim that is left.
    fn reduce(&self, packed: &[F], transcript: &mut dyn Transcript<F>) -> (Vec<F>, Claim<F>) {
        transcript.absorb(F::from(PROTOCOL));
        transcript.absorb(F::from(self.row_weights.len() as u64));
        self.claim.absorb_into(transcript);
        packed.iter().for_each(|&part| transcript.absorb(part));
        let y = transcript.challenge();
        let rest = self.rest.clone().sums_to(univariate::evaluate(packed, y));
        (self.lagrange(y), rest)
    }

    /// It does not divide by `y − u_j`, so y may be a node.
    fn lagrange(&self, y: F) -> Vec<F> {
        let distances = Vec::from_iter(self.nodes().map(|node| y - node));
        let last = distances.len() - 1;
        let basis = |j: usize| {
            let others: F = distances[..j].iter().chain(&distances[j + 1..]).product();
            let [below, above] = [j, last - j].map(|n| self.interpolator.inverse_factorial(n));
            let value = others * below * above;
            if (last - j) % 2 == 1 { -value } else { value }
        };
        (0..=last).map(basis).collect()
    }
}

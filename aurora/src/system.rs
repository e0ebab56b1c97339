//! What prover and verifier both derive from a system.
//!
//! H is a subspace of t points, and P its start, where z is public. b is the blinding. The manual's
//! page on Aurora has a table of the claims. The last two are the rowcheck, (f_A·f_B − f_C) / Z_H,
//! and the sum-check, p·Σ s_M·f_M − q·z + r − Z_H·h.
//!
//! On H, p holds the powers of α, and q is Σ s_M·Mᵀp. So the sum-check's first two terms sum to zero
//! on H if each f_M is Mz, and rarely otherwise. A polynomial sums to zero on a subspace of t points
//! just if its remainder by Z_H has no term in x^(t−1).

use additive_fft::{Plan, Vanishing};
use binary_fields::{BinaryField, Kernels};
use fri::oracle::Cap;
use fri::{HashTranscript, Parameters, Transcript};

use crate::{Error, R1cs, Settings};

/// A constraint system, set up for proving and verifying. Nothing in it is secret.
#[derive(Clone, Debug)]
pub struct Aurora<F: BinaryField> {
    pub(crate) r1cs: R1cs<F>,
    pub(crate) blinding: usize,
    pub(crate) first_fold: usize,
    pub(crate) parameters: Parameters<F>,
    pub(crate) fri: fri::Prover<F>,
    pub(crate) on_p: Plan<F>,
    pub(crate) on_h: Plan<F>,
    /// Large enough for a product of two blinded polynomials.
    pub(crate) on_products: Plan<F>,
    pub(crate) z_p: Vanishing<F>,
    pub(crate) z_h: Vanishing<F>,
    pub(crate) degree_bounds: Vec<usize>,
    /// It has absorbed the matrices.
    transcript: HashTranscript,
}

/// The challenges of the three linchecks, which are run as one.
pub(crate) struct Lincheck<F> {
    pub(crate) weights: [F; 3],
    /// p and q, as values on H.
    pub(crate) vectors: [Vec<F>; 2],
}

impl<F: BinaryField> Aurora<F> {
    /// With the default settings: zero knowledge, and 128 proven bits.
    pub fn new(r1cs: R1cs<F>) -> Result<Self, Error> {
        Self::with_settings(r1cs, &Settings::default())
    }

    /// Pads the system, derives the domains and hashes the matrices.
    pub fn with_settings(r1cs: R1cs<F>, settings: &Settings) -> Result<Self, Error> {
        let sizes = settings.sizes::<F>(r1cs.constraints().max(r1cs.columns()), r1cs.prefix())?;
        let (t, b, parameters) = (sizes.padded, sizes.blinding, sizes.fri);
        let plan = |size| {
            Ok::<_, Error>(Plan::with_algorithm(
                &settings.subspace(size)?,
                settings.algorithm(),
            )?)
        };
        let (on_p, on_h) = (plan(r1cs.prefix())?, plan(t)?);

        let degree_bounds = degree_bounds(t, r1cs.prefix(), b, parameters.degree_bound());

        let mut transcript = parameters.transcript(b"aurora/v1");
        transcript.absorb(
            "padding",
            [t, b]
                .map(|size| (size as u64).to_le_bytes())
                .as_flattened(),
        );
        r1cs.absorb_into(&mut transcript);
        Ok(Self {
            r1cs,
            blinding: b,
            first_fold: settings.folding[0],
            fri: fri::Prover::with_algorithm(&parameters, settings.algorithm())?,
            parameters,
            z_p: on_p.domain().vanishing(),
            z_h: on_h.domain().vanishing(),
            on_p,
            on_h,
            on_products: plan((2 * (t + b)).next_power_of_two())?,
            degree_bounds,
            transcript,
        })
    }

    /// The system.
    pub fn r1cs(&self) -> &R1cs<F> {
        &self.r1cs
    }

    /// The low-degree test's domain, queries and security, which is also the whole proof's.
    pub fn parameters(&self) -> &Parameters<F> {
        &self.parameters
    }

    pub(crate) fn padded(&self) -> usize {
        self.on_h.domain().size()
    }

    pub(crate) fn statement(&self, public: &[F], message: &[u8]) -> HashTranscript {
        let mut transcript = self.transcript.clone();
        transcript.absorb_elements("public", public);
        transcript.absorb("message", message);
        transcript
    }

    pub(crate) fn lincheck(&self, transcript: &mut HashTranscript, first: &Cap) -> Lincheck<F> {
        transcript.absorb("first oracle", first.as_bytes());
        let kernels = Kernels::best();
        let p = kernels.powers(transcript.challenge("alpha"), self.padded());
        let weights = [(); 3].map(|()| transcript.challenge("weight"));
        let mut q = vec![F::ZERO; self.padded()];
        for (matrix, weight) in self.r1cs.matrices.iter().zip(weights) {
            let mut weighted = p[..self.r1cs.constraints()].to_vec();
            kernels.scale(&mut weighted, weight);
            matrix.add_rows(&weighted, &mut q);
        }
        Lincheck {
            weights,
            vectors: [p, q],
        }
    }
}

impl<F: BinaryField> Lincheck<F> {
    /// p·Σ s_M·f_M − q·z, from everything's values at the same points.
    pub(crate) fn summand(&self, [p, mut q]: [Vec<F>; 2], products: &[Vec<F>], z: &[F]) -> Vec<F> {
        let (kernels, mut sum) = (Kernels::best(), vec![F::ZERO; p.len()]);
        for (product, &weight) in products.iter().zip(&self.weights) {
            kernels.add_scaled(&mut sum, product, weight);
        }
        kernels.mul(&mut sum, &p);
        kernels.mul(&mut q, z);
        kernels.add(&mut sum, &q);
        sum
    }
}

/// f_A·f_B − f_C, from their values at the same points.
pub(crate) fn row_errors<F: BinaryField>(products: &[Vec<F>]) -> Vec<F> {
    let mut errors = products[0].clone();
    Kernels::best().mul(&mut errors, &products[1]);
    Kernels::best().add(&mut errors, &products[2]);
    errors
}

/// Of w, f_A, f_B and f_C; of r and the mask, if there is blinding; of h, the rowcheck and the sum-check.
pub(crate) fn degree_bounds(t: usize, prefix: usize, b: usize, mask: usize) -> Vec<usize> {
    // A commitment holds no empty polynomial, so w keeps one coefficient even with no witness.
    let mut bounds = vec![(t - prefix + b).max(1), t + b, t + b, t + b];
    if b > 0 {
        bounds.extend([t + b, mask]);
    }
    bounds.extend([t + b - 1, t + 2 * b - 1, t - 1]);
    bounds
}

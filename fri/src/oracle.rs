//! FRI inside a proof system.
//!
//! The prover commits to *oracles* over several rounds, and absorbs each [`Cap`] before it draws
//! the next challenge. It ends with one test of *claims*: polynomials whose value at a point the
//! verifier can work out from the oracles' values there, such as a quotient of their products.
//!
//! ```
//! use fri::binary_fields::{BinaryField, Gf256, Kernels};
//! use fri::{Parameters, Prover, additive_fft, oracle};
//!
//! let parameters = Parameters::<Gf256>::builder(64).build()?;
//! let [a, b] = [0..20, 20..50].map(|range| range.map(Gf256::from_u64).collect::<Vec<_>>());
//! let prover = Prover::new(&parameters);
//! let both = prover.commit_oracle(&[&a, &b], &mut rand::rng())?;
//!
//! // The product is tested and never committed.
//! let claims = [&a[..], &b, &additive_fft::multiply(&a, &b)?];
//! let proof = prover.prove_claims(&[&both], &claims, &mut parameters.transcript(b"product"))?;
//!
//! let derive = |_indices: &[usize], mut columns: Vec<Vec<Gf256>>| {
//!     let mut product = columns[0].clone();
//!     Kernels::best().mul(&mut product, &columns[1]);
//!     columns.push(product);
//!     columns
//! };
//! let mut transcript = parameters.transcript(b"product");
//! oracle::verify_claims(&parameters, &[both.cap()], &[20, 30, 49], derive, &mut transcript, &proof)?;
//! # Ok::<(), fri::Error>(())
//! ```
//!
//! - Whatever `derive` depends on must be in the transcript before the test.
//! - Only claims are tested, so make a claim of each committed polynomial too.
//! - The words agree with polynomials on a share of the domain, [`agreement`](crate::Security). A
//!   relation between claims, such as a·b = c + q·Z, follows for those polynomials only if that
//!   many points exceed its degree. For products of two, a blowup of 4 with proven soundness is
//!   enough. With a blowup of 2, a false product can pass more often than not.
//! - The security level leaves room for the caller's own challenges, if on each candidate
//!   polynomial they fail with probability at most 4·(domain size)/|F| in all.
//! - For zero knowledge, turn on [its parameter](crate::Builder::zero_knowledge) for the salts,
//!   [`blind`] each secret polynomial, and commit to and claim a fresh [`mask`].
//! - These calls use their generator as it is, since none of them sees the whole statement. Give
//!   them one from [`hedge`], or a generator that repeats gives away the witness.

use additive_fft::Domain;
use binary_fields::{BinaryField, Kernels};
use rand_core::CryptoRng;

use crate::engine::Tree;
use crate::error::{expect_count, expect_within, zeros};
use crate::hash::Digest;
pub use crate::hedge::hedge;
use crate::merkle::SaltKey;
use crate::parameters::MAX_COUNT;
use crate::transcript::absorb_numbers;
use crate::wire::{PROOF, Reader};
use crate::{Error, Parameters, Proof, Transcript};

/// Codewords under one Merkle tree, as the prover keeps them.
pub struct Oracle<F> {
    pub(crate) cap: Cap,
    pub(crate) tree: Box<dyn Tree<F>>,
    pub(crate) salts: Option<SaltKey>,
}

impl<F> Oracle<F> {
    /// What the verifier is sent.
    pub fn cap(&self) -> &Cap {
        &self.cap
    }
}

impl<F> std::fmt::Debug for Oracle<F> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (formatter.debug_struct("Oracle").field("cap", &self.cap)).finish_non_exhaustive()
    }
}

/// The top nodes of an oracle's tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cap {
    pub(crate) nodes: Vec<Digest>,
    pub(crate) polynomials: usize,
    pub(crate) fingerprint: Digest,
}

impl Cap {
    /// The length of [`as_bytes`](Self::as_bytes).
    pub fn length<F: BinaryField>(parameters: &Parameters<F>) -> usize {
        size_of::<Digest>() * parameters.first().shape.cap
    }

    /// The bare digests, to be embedded in the caller's format.
    pub fn as_bytes(&self) -> &[u8] {
        self.nodes.as_flattened()
    }

    /// Reads the cap of an oracle that holds this many polynomials.
    pub fn from_bytes<F: BinaryField>(
        parameters: &Parameters<F>,
        polynomials: usize,
        bytes: &[u8],
    ) -> Result<Self, Error> {
        expect_within("the number of polynomials", polynomials, [1, MAX_COUNT])?;
        expect_count("bytes in a cap", Self::length(parameters), bytes.len())?;
        Ok(Self {
            nodes: bytes.as_chunks().0.to_vec(),
            polynomials,
            fingerprint: *parameters.fingerprint(),
        })
    }
}

/// Checks a proof from [`Prover::prove_claims`](crate::Prover::prove_claims).
///
/// `derive` is given the indices of some points of the domain, in ascending order and in whole
/// cosets of the first fold. For each committed polynomial in order, it is given a column of its
/// values there. It returns such a column for each of the `degree_bounds`.
pub fn verify_claims<F: BinaryField>(
    parameters: &Parameters<F>,
    caps: &[&Cap],
    degree_bounds: &[usize],
    derive: impl FnOnce(&[usize], Vec<Vec<F>>) -> Vec<Vec<F>>,
    transcript: &mut dyn Transcript,
    proof: &Proof,
) -> Result<(), Error> {
    let reader = Reader::after_header(&PROOF, "proof", parameters.fingerprint(), &proof.0)?;
    crate::verifier::verify(
        parameters,
        caps,
        degree_bounds,
        Box::new(derive),
        transcript,
        reader,
    )
}

/// A random polynomial of the full degree bound. As a claim, it hides all the others.
pub fn mask<F: BinaryField>(
    parameters: &Parameters<F>,
    rng: &mut impl CryptoRng,
) -> Result<Vec<F>, Error> {
    let mut mask = zeros(parameters.degree_bound())?;
    mask.fill_with(|| F::random(rng));
    Ok(mask)
}

/// Adds a random multiple of the polynomial that vanishes on `kept`. The values there stay, and
/// any `points` values elsewhere become uniform and independent. The result has at least
/// `kept.size() + points` coefficients. `kept` must miss the codewords' domain.
pub fn blind<F: BinaryField>(
    polynomial: &[F],
    kept: &Domain<F>,
    points: usize,
    rng: &mut impl CryptoRng,
) -> Result<Vec<F>, Error> {
    expect_within("the number of blinded points", points, [0, 1 << 24])?;
    let factor: Vec<F> = (0..points).map(|_| F::random(rng)).collect();
    let mut blinded = kept.vanishing().multiply(&factor)?;
    blinded.resize(blinded.len().max(polynomial.len()), F::ZERO);
    Kernels::best().add(&mut blinded, polynomial);
    Ok(blinded)
}

/// Checks and absorbs what a test is about.
pub(crate) fn absorb_statement<F: BinaryField>(
    parameters: &Parameters<F>,
    caps: &[&Cap],
    degree_bounds: &[usize],
    transcript: &mut dyn Transcript,
) -> Result<(), Error> {
    expect_within("the number of oracles", caps.len(), [1, MAX_COUNT])?;
    if caps
        .iter()
        .any(|cap| cap.fingerprint != *parameters.fingerprint())
    {
        return Err(Error::OtherParameters { what: "commitment" });
    }
    parameters.admit_claims(degree_bounds)?;
    transcript.absorb("parameters", parameters.fingerprint());
    absorb_numbers(transcript, "widths", caps.iter().map(|cap| cap.polynomials));
    caps.iter()
        .for_each(|cap| transcript.absorb("oracle", cap.as_bytes()));
    absorb_numbers(transcript, "degree bounds", degree_bounds.iter().copied());
    Ok(())
}

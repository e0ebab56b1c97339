//! Commitments and openings that show nothing of a secret polynomial but the opened values.
//!
//! [`Scheme::deal`] commits and opens in one call, as in [the crate's example](crate). If the
//! points are not known yet, commit first:
//!
//! ```
//! use fri::Parameters;
//! use fri::binary_fields::{BinaryField, Preon256};
//!
//! // Three coefficients, and one opening.
//! let scheme = Parameters::<Preon256>::builder(3).build_hiding(1)?;
//! let mut rng = rand::rng();
//! let secret = [(); 3].map(|()| Preon256::random(&mut rng));
//! let mut committed = scheme.commit(&secret, &mut rng)?;
//!
//! let points = [1, 2].map(Preon256::from_u64);
//! let (values, proof) = committed.open(&points, b"my protocol", &mut rng)?;
//! committed.commitment().verify_opening(&points, &values, b"my protocol", &proof)?;
//! assert!(committed.open(&points, b"once more", &mut rng).is_err());
//! # Ok::<(), fri::Error>(())
//! ```
//!
//! # The protocol
//!
//! The secret f has n coefficients. Write low(P) for the first n coefficients of a polynomial P and
//! high(P) for the rest, so that P = low(P) + xⁿ·high(P). The commitment is a salted one to
//! B = f + xⁿ·R, where R has b random coefficients. To show that f(z) = v:
//!
//! 1. The prover commits to a random pad U of n + b coefficients and to FRI's mask, and sends
//!    u = low(U)(z).
//! 2. A challenge c is drawn, which fixes G = U + c·B. The prover commits to H = high(G).
//! 3. One test covers these claims. There is a u, a v and a last claim for each point z.
//!
//! | Claim | Coefficients |
//! | --- | --- |
//! | (B − B(ζ))/(x − ζ), for the commitment's sample point ζ | n + b − 1 |
//! | U | n + b |
//! | The mask | FRI's bound |
//! | H | b |
//! | (U + c·B − xⁿ·H − u − c·v)/(x − z) | n − 1 |
//!
//! **What the verifier is assured of.** The first claim ties every opening to one B, and f is
//! low(B). So f has at most n coefficients, whatever the prover does: neither the blinding nor FRI's
//! rounding loosens that. The last claim says that G − xⁿ·H has n coefficients, which makes it
//! low(G), and that its value at z is u + c·v. That value is low(U)(z) + c·f(z). Since u and v
//! come before c, a false v passes for one c at most, for each polynomial near U's codeword.
//!
//! **What is revealed.** Each line can be drawn from the ones above it and the values v alone.
//!
//! | Seen | Why it says nothing of f |
//! | --- | --- |
//! | B at ζ, and at [`Parameters::revealed_points`] for each opening | That is at most b points, none of them 0, and xⁿ·R is uniform at so many. |
//! | H at the queries, and anything else about G | U is uniform and used once, so G is uniform. |
//! | u, and U at the queries | They are low(G)(z) − c·v and G − c·B. |
//! | The folded layers and the last polynomial | The mask makes the combined claim uniform. |
//! | The mask at the queries | It is the combined claim, less the others. |
//! | Caps and paths | Every oracle's leaves are salted. |
//!
//! The first line is why a commitment has a budget of openings. A proof can give away its own
//! values, so send it as privately as them.

#[cfg(test)]
mod cheating;
mod prover;
mod verifier;

use binary_fields::BinaryField;
pub use prover::Committed;
pub use verifier::Commitment;

use crate::error::expect_within;
use crate::hash::Digest;
use crate::oracle::Cap;
use crate::parameters::MAX_COUNT;
use crate::transcript::{absorb_numbers, challenge};
use crate::wire::element_bytes;
use crate::{Builder, Error, HashTranscript, Parameters, Prover, Transcript};

const MAX_OPENINGS: usize = 1 << 16;

/// What prover and verifier agree on: the number of coefficients, the budget of openings and FRI's
/// parameters. It comes from [`Builder::build_hiding`]. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Scheme<F: BinaryField> {
    pub(crate) prover: Prover<F>,
    sizes: Sizes,
    openings: usize,
    fingerprint: Digest,
}

#[derive(Clone, Copy, Debug)]
struct Sizes {
    /// n, the coefficients of f.
    secret: usize,
    /// b, the coefficients of R.
    blinding: usize,
}

impl<F: BinaryField> Builder<F> {
    /// A scheme that [hides](crate::hiding) a polynomial with exactly as many coefficients as the
    /// degree bound, through 1 to 65,536 `openings` of each commitment.
    ///
    /// Every opening in the budget lengthens the committed polynomial by
    /// [`Parameters::revealed_points`], so here the first fold is 2 by default. The scheme sets
    /// [`zero_knowledge`](Self::zero_knowledge) and [`claims`](Self::claims) itself.
    pub fn build_hiding(&self, openings: usize) -> Result<Scheme<F>, Error> {
        expect_within("the number of openings", openings, [1, MAX_OPENINGS])?;
        let mut sizes = Sizes {
            secret: self.checked_degree_bound()?,
            blinding: 1,
        };
        // The queries fix the blinding, which fixes the domain and so the queries.
        loop {
            let parameters = sizes.parameters(self)?;
            // One more for the commitment's sample.
            let revealed = openings * parameters.revealed_points() + 1;
            if revealed <= sizes.blinding {
                return Scheme::new(&parameters, sizes, openings);
            }
            sizes.blinding = revealed;
        }
    }
}

impl Sizes {
    /// The coefficients of B, U and G.
    fn blinded(self) -> usize {
        self.secret + self.blinding
    }

    /// In the order of the table of claims.
    fn degree_bounds(self, mask: usize, points: usize) -> Vec<usize> {
        let mut bounds = vec![self.blinded() - 1, self.blinded(), mask, self.blinding];
        bounds.extend(std::iter::repeat_n(self.secret - 1, points));
        bounds
    }

    /// With room for the most points in an opening, or in a field too small for that, for one.
    fn parameters<F: BinaryField>(self, choices: &Builder<F>) -> Result<Parameters<F>, Error> {
        let with_room_for = |points| {
            let bounds = self.degree_bounds(self.blinded(), points);
            choices.blinded(self.blinding).claims(&bounds).build()
        };
        with_room_for(MAX_COUNT).or_else(|_| with_room_for(1))
    }
}

impl<F: BinaryField> Scheme<F> {
    fn new(parameters: &Parameters<F>, sizes: Sizes, openings: usize) -> Result<Self, Error> {
        // xⁿ·R vanishes at 0, so a query there would show f(0).
        (parameters.admit_points(&[F::ZERO])).map_err(|_| Error::ZeroInDomain)?;
        let mut digest = parameters.transcript(b"hiding");
        absorb_numbers(&mut digest, "sizes", [sizes.secret, sizes.blinding]);
        let mut fingerprint = [0; 32];
        digest.squeeze("fingerprint", &mut fingerprint);
        Ok(Self {
            prover: Prover::new(parameters),
            sizes,
            openings,
            fingerprint,
        })
    }

    /// The low-degree test's domain, queries and security, which is also an opening's. Its degree
    /// bound counts the blinding.
    pub fn parameters(&self) -> &Parameters<F> {
        &self.prover.parameters
    }

    /// The same scheme, proving as [`Prover::on_gpu`] does.
    #[cfg(feature = "cuda")]
    pub fn on_gpu(&self, gpu: &crate::Gpu) -> Result<Self, Error> {
        Ok(Self {
            prover: Prover::on_gpu(self.parameters(), gpu)?,
            ..self.clone()
        })
    }

    fn transcript(&self, context: &[u8]) -> HashTranscript {
        let mut transcript = self.parameters().transcript(context);
        transcript.absorb("hiding", &self.fingerprint);
        transcript
    }

    /// The degree bounds of the claims in an opening at so many points.
    fn degree_bounds(&self, points: usize) -> Result<Vec<usize>, Error> {
        expect_within("the number of points", points, [0, MAX_COUNT])?;
        let bounds = (self.sizes).degree_bounds(self.parameters().degree_bound(), points);
        self.parameters().admit_claims(&bounds)?;
        Ok(bounds)
    }
}

/// c, which is drawn after U's cap and every u.
fn pad_challenge<F: BinaryField>(
    transcript: &mut dyn Transcript,
    cap: &Cap,
    pad_values: &[F],
) -> F {
    transcript.absorb("pad", cap.as_bytes());
    transcript.absorb("pad values", &element_bytes(pad_values));
    challenge(transcript, "pad challenge")
}

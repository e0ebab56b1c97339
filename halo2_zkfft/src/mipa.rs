//! The modified inner-product argument: one secret vector against k others.
//!
//! [`notes`](crate::notes) derives the folding and the padding.

#[cfg(test)]
mod cheats;
mod prover;
#[cfg(test)]
mod reference;
mod verifier;

use std::fmt;
use std::sync::Arc;

use ff::Field;
use halo2_arith::CurveAffine;
use halo2_arith::poly::inner_product;
use rand_core::CryptoRng;

use crate::coefficient_generators::hash_points;
use crate::error::{check_length, check_limit};
use crate::hedge::Hedge;
use crate::transcript::{Digest, absorb_digest, draw};
use crate::{Commitment, Error, Generators, MAX_K, Opening, Proof, Transcript};

const PADDING_DOMAIN: &str = "halo2_zkfft-mipa-padding-v1";

pub(crate) const MAX_VECTORS: usize = 1 << 15;

/// The modified inner-product argument (MIPA), for secret vectors `a, b_1, …, b_k` of any length n.
///
/// One list of [`Generators`] is cut into `g ‖ h_1 ‖ … ‖ h_k ‖ u`, with n points in each part but
/// the last, which has k. A proof shows, in zero knowledge, that the prover knows the vectors and
/// a blind α such that
///
/// ```text
/// Products::Committed    P = ⟨a, g⟩ + Σ_j ⟨b_j, h_j⟩ + Σ_j ⟨a, b_j⟩·u[j] + α·H
/// Products::Public(c)    P = ⟨a, g⟩ + Σ_j ⟨b_j, h_j⟩ + α·H,  and  c[j] = ⟨a, b_j⟩
/// ```
///
/// So `P` is the ordinary commitment to `a ‖ b_1 ‖ … ‖ b_k`, followed in the first case by the
/// products. A proof has `2·⌈log n⌉ + k + 4` elements.
///
/// The claim is about `P` as a whole. If `P` is a sum of commitments that the prover chose, it
/// says nothing about what each of them holds.
///
/// ```
/// use halo2_zkfft::pasta::{EpAffine, Fq};
/// use halo2_zkfft::{Blake2bTranscript, Generators, Mipa, Opening, Products};
///
/// let (n, k) = (3, 2);
/// let generators = Generators::<EpAffine>::new("my application", (k + 1) * n + k)?;
/// let mipa = Mipa::new(&generators, n, k)?;
///
/// let vectors = [[1, 2, 3], [1, 1, 1], [4, 0, 1]].map(|v| v.map(Fq::from)).concat();
/// let opening = Opening::new(&vectors, rand::rng());
/// let commitment = generators.commit(&opening)?;
/// let products = Products::Public(&[6, 7].map(Fq::from));
///
/// let transcript = || Blake2bTranscript::new(b"what this proof is for");
/// let proof = mipa.prove(&mut transcript(), &commitment, products, &opening, rand::rng())?;
/// mipa.verify(&mut transcript(), &commitment, products, &proof)?;
/// # Ok::<(), halo2_zkfft::Error>(())
/// ```
#[derive(Clone)]
pub struct Mipa<C: CurveAffine> {
    /// Exactly `(k + 1)·n + k`.
    generators: Generators<C>,
    /// What lengthens each vector's generators to a power of two, and then the guard `Z`.
    padding: Arc<[C]>,
    n: usize,
    k: usize,
    digest: [u8; 32],
}

/// Where a [`Mipa`] statement keeps the inner products `⟨a, b_j⟩`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Products<'a, F> {
    /// They are the last k entries of the committed vector, and stay secret.
    Committed,
    /// The verifier knows them, and the commitment holds only the vectors.
    Public(&'a [F]),
}

/// The challenges that turn a statement into the paper's relation.
#[derive(Clone, Copy)]
struct Weights<F> {
    /// Scales `u`. It is 1 for committed products.
    xi: F,
    /// Padding generator i gains `ρ^(i+1)·Z`.
    rho: F,
}

impl<C: CurveAffine> Mipa<C> {
    /// Takes the first `(k + 1)·n + k` of `generators`, for `n ≥ 1` and `1 ≤ k ≤ 2^15`.
    pub fn new(generators: &Generators<C>, n: usize, k: usize) -> Result<Self, Error> {
        if n == 0 {
            return Err(Error::Empty("entries in the vectors"));
        }
        if k == 0 {
            return Err(Error::Empty("vectors to multiply by"));
        }
        check_limit("the length of the vectors", n, 1 << MAX_K)?;
        check_limit("the number of vectors to multiply by", k, MAX_VECTORS)?;
        let generators = generators.first((k + 1).saturating_mul(n).saturating_add(k))?;
        let digest = (Digest::new("mipa").number(n).number(k))
            .points(generators.points())
            .points(&[generators.blinding_base()])
            .finish();
        // Hashed from the digest, so that no imported generator can have been built from them.
        let padding_len = (k + 1) * (n.next_power_of_two() - n) + 1;
        Ok(Self {
            generators,
            padding: hash_points(PADDING_DOMAIN, &digest, padding_len).into(),
            n,
            k,
            digest,
        })
    }

    /// The k products `⟨a, b_j⟩` of `vectors`, which is `a ‖ b_1 ‖ … ‖ b_k`.
    pub fn products(&self, vectors: &[C::Scalar]) -> Result<Vec<C::Scalar>, Error> {
        check_length("entries in the vectors", self.vectors_len(), vectors.len())?;
        let (a, others) = vectors.split_at(self.n);
        Ok(others.chunks(self.n).map(|b| inner_product(a, b)).collect())
    }

    /// Proves the relation for `commitment`, which `opening` opens.
    ///
    /// A witness that does not fit is refused with its cause. The running time depends on it.
    ///
    /// The masks are hashed from `rng`, the statement, the witness and the transcript's challenges.
    /// The [notes](crate::notes#randomness) say what that saves if `rng` fails.
    pub fn prove(
        &self,
        transcript: &mut impl Transcript<C>,
        commitment: &Commitment<C>,
        products: Products<'_, C::Scalar>,
        opening: &Opening<C::Scalar>,
        mut rng: impl CryptoRng,
    ) -> Result<Proof<C>, Error> {
        let vectors = self.check_witness(commitment, products, opening)?;
        let weights = self.weigh(transcript, commitment, products)?;
        let pad = |vector: &[C::Scalar]| {
            let mut padded = vec![C::Scalar::ZERO; self.n + self.padding_per_vector()];
            padded[..self.n].copy_from_slice(vector);
            padded
        };
        let vectors = vectors.chunks(self.n).map(pad).collect();
        let hedge = &mut self.hedge(&mut rng, weights, opening);
        Proof::record(transcript, |channel| {
            self.fold(channel, weights, vectors, opening.blind(), hedge)
        })
    }

    /// Checks `proof`, with one MSM.
    pub fn verify(
        &self,
        transcript: &mut impl Transcript<C>,
        commitment: &Commitment<C>,
        products: Products<'_, C::Scalar>,
        proof: &Proof<C>,
    ) -> Result<(), Error> {
        let mut channel = proof.replay(transcript, self.proof_shape())?;
        let weights = self.weigh(&mut channel, commitment, products)?;
        match (self.read(&mut channel, weights, commitment, products)?).holds() {
            true => Ok(()),
            false => Err(Error::InvalidProof),
        }
    }

    /// Returns the opening's vectors, without any products.
    fn check_witness<'a>(
        &self,
        commitment: &Commitment<C>,
        products: Products<'_, C::Scalar>,
        opening: &'a Opening<C::Scalar>,
    ) -> Result<&'a [C::Scalar], Error> {
        let values = opening.values();
        let (vectors, claimed) = match products {
            Products::Public(claimed) => (values, claimed),
            Products::Committed => {
                let len = self.vectors_len() + self.k;
                check_length("entries in the vectors and products", len, values.len())?;
                values.split_at(self.vectors_len())
            }
        };
        let actual = self.products(vectors)?;
        check_length("products", self.k, claimed.len())?;
        if let Some(index) = actual.iter().zip(claimed).position(|(a, b)| a != b) {
            return Err(Error::WrongProduct { index });
        }
        match self.generators.commit_vartime(opening)? == *commitment {
            true => Ok(vectors),
            false => Err(Error::WrongCommitment),
        }
    }

    /// Absorbs the whole statement, and only then draws its weights.
    fn weigh(
        &self,
        transcript: &mut impl Transcript<C>,
        commitment: &Commitment<C>,
        products: Products<'_, C::Scalar>,
    ) -> Result<Weights<C::Scalar>, Error> {
        absorb_digest(transcript, &self.digest)?;
        transcript.absorb_point(commitment.point())?;
        let xi = match products {
            Products::Committed => {
                transcript.absorb_scalar(C::Scalar::ZERO)?;
                C::Scalar::ONE
            }
            Products::Public(products) => {
                check_length("products", self.k, products.len())?;
                transcript.absorb_scalar(C::Scalar::ONE)?;
                (products.iter()).try_for_each(|&product| transcript.absorb_scalar(product))?;
                draw(transcript)?
            }
        };
        let rho = draw(transcript)?;
        Ok(Weights { xi, rho })
    }

    /// The source of the masks. The weights depend on the context, the commitment and the products.
    fn hedge(
        &self,
        rng: &mut impl CryptoRng,
        weights: Weights<C::Scalar>,
        opening: &Opening<C::Scalar>,
    ) -> Hedge {
        let mut hedge = Hedge::new("mipa", rng);
        hedge.absorb_bytes(&self.digest);
        hedge.absorb(&[weights.xi, weights.rho, opening.blind()]);
        hedge.absorb_vectors_vartime(&[opening.values()]);
        hedge
    }

    fn vectors_len(&self) -> usize {
        (self.k + 1) * self.n
    }

    fn padding_per_vector(&self) -> usize {
        self.n.next_power_of_two() - self.n
    }

    fn rounds(&self) -> usize {
        self.n.next_power_of_two().ilog2() as usize
    }

    /// The number of points and of scalars in a proof.
    fn proof_shape(&self) -> (usize, usize) {
        (2 * self.rounds() + 2, self.k + 2)
    }

    /// The padded generators of vector j: `g` for 0, and otherwise `h_j`.
    fn bases(&self, j: usize) -> Vec<C> {
        let padding = self.padding_per_vector();
        let own = &self.generators.points()[j * self.n..][..self.n];
        [own, &self.padding[j * padding..][..padding]].concat()
    }

    /// The generators `u`.
    fn product_bases(&self) -> &[C] {
        &self.generators.points()[self.vectors_len()..]
    }

    /// The generator `Z`.
    fn guard_base(&self) -> C {
        self.padding[self.padding.len() - 1]
    }
}

impl<C: CurveAffine> fmt::Debug for Mipa<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mipa")
            .field("generators", &self.generators)
            .field("n", &self.n)
            .field("k", &self.k)
            .finish_non_exhaustive()
    }
}

//! One curve's half of a proof: one Halo2 proof, with a copy of the level circuit for each parent
//! on that curve. The copies share a key, and one link that is fused with their opening argument.

use ff::{Field, FromUniformBytes, PrimeField};
use halo2_proofs::committed::{self, Batch, Commitment, Opening, ProofReader};
use halo2_proofs::plonk::{ProvingKey, VerifyingKey};
use halo2_proofs::poly::commitment::Params;
use halo2_proofs::transcript::{Blake2bWrite, Challenge255, Transcript};
use rand_chacha::ChaCha20Rng;

use super::blinding::Blinded;
use super::parameters::parameters;
use crate::circuit::Level;
use crate::curve::slots;
use crate::hash::Digest;
use crate::node::Node;
use crate::{Curve, Error};

/// Claims, and the bytes that should prove them.
pub(super) type Half<'a, C> = (Claims<'a, C>, &'a [u8]);

/// That each parent holds a child which, blinded, has the slot in its instance column.
pub(super) struct Claims<'a, C: Curve> {
    digest: &'a Digest,
    pub(super) parents: &'a [C],
    instances: Vec<Vec<C::Scalar>>,
}

impl<'a, C: Curve> Claims<'a, C> {
    /// Child i belongs to parent i. One more at the end is the root, and is left out.
    pub(super) fn new(digest: &'a Digest, parents: &'a [C], children: &[C::Other]) -> Self {
        let slots = slots(children[..parents.len()].iter().copied());
        let instances = slots.into_iter().map(Level::<C>::instance).collect();
        Self {
            digest,
            parents,
            instances,
        }
    }

    /// Lends the instances in the shape that Halo2 takes.
    pub(super) fn with_instances<T>(&self, f: impl FnOnce(&[&[&[C::Scalar]]]) -> T) -> T {
        let columns: Vec<_> = self.instances.iter().map(Vec::as_slice).collect();
        f(&singly(&columns))
    }

    pub(super) fn writer(&self) -> Blake2bWrite<Vec<u8>, C, Challenge255<C>> {
        self.start(Blake2bWrite::init(Vec::new()))
    }

    fn start<T: Transcript<C, Challenge255<C>>>(&self, mut transcript: T) -> T {
        let digest = C::Scalar::from_uniform_bytes(self.digest);
        transcript
            .common_scalar(digest)
            .expect("hashing a scalar cannot fail");
        transcript
    }
}

/// What the prover knows of one level.
pub(super) struct Step<C: Curve> {
    pub(super) level: Level<C>,
    pub(super) opening: Opening<C::Scalar>,
}

impl<C: Curve> Step<C> {
    pub(super) fn new(
        arity: usize,
        parent: &Node<C>,
        blind: C::Scalar,
        child: &Blinded<C::Other>,
    ) -> Self {
        let mut slots = parent.slots.clone();
        slots.resize(arity, C::Scalar::ZERO);
        Self {
            level: Level::new(&slots, &child.chain),
            opening: Opening::with_blind(&slots, blind),
        }
    }
}

#[derive(Clone)]
pub(super) struct HalfVerifier<C: Curve> {
    params: Params<C>,
    pub(super) vk: VerifyingKey<C>,
}

impl<C: Curve> HalfVerifier<C> {
    pub(super) fn new(arity: usize) -> Result<Self, Error> {
        let params = parameters(Level::<C>::k(arity));
        let vk = committed::keygen_vk_fused(&params, &Level::<C>::blank(arity))?;
        Ok(Self { params, vk })
    }

    /// The first challenge of a transcript that has absorbed the key's digest and nothing else.
    pub(super) fn key_challenge(&self) -> [u8; 32] {
        let mut transcript = Blake2bWrite::<_, C, Challenge255<C>>::init(Vec::new());
        (self.vk.hash_into(&mut transcript)).expect("hashing a scalar cannot fail");
        transcript.squeeze_challenge_scalar::<()>().to_repr()
    }

    pub(super) fn accepts(&self, halves: &[Half<'_, C>]) -> Vec<bool> {
        let mut batch = Batch::new();
        let mut verdicts = Vec::new();
        for (claims, proof) in halves {
            // Halo2 would leave bytes after the proof unread.
            verdicts.push(proof.len() == self.vk.proof_len(claims.parents.len()));
            let parents: Vec<_> = claims
                .parents
                .iter()
                .copied()
                .map(Commitment::from_point)
                .collect();
            let transcript = claims.start(ProofReader::new(&self.vk, parents.len(), proof));
            claims.with_instances(|instances| {
                batch.push(
                    &self.params,
                    &self.vk,
                    instances,
                    &singly(&parents),
                    transcript,
                )
            });
        }
        match batch.verify() {
            Ok(()) => {}
            Err(committed::Error::InvalidProofs(bad)) => {
                bad.into_iter().for_each(|i| verdicts[i] = false)
            }
            Err(_) => verdicts.fill(false),
        }
        verdicts
    }
}

#[derive(Clone)]
pub(super) struct HalfProver<C: Curve> {
    pub(super) params: Params<C>,
    pub(super) pk: ProvingKey<C>,
}

impl<C: Curve> HalfProver<C> {
    pub(super) fn new(arity: usize) -> Result<Self, Error> {
        let HalfVerifier { params, vk } = HalfVerifier::new(arity)?;
        let pk = committed::keygen_pk(&params, vk, &Level::<C>::blank(arity))?;
        Ok(Self { params, pk })
    }

    pub(super) fn verifier(&self) -> HalfVerifier<C> {
        HalfVerifier {
            params: self.params.clone(),
            vk: self.pk.get_vk().clone(),
        }
    }

    pub(super) fn prove(
        &self,
        claims: &Claims<'_, C>,
        steps: Vec<Step<C>>,
        rng: ChaCha20Rng,
    ) -> Result<Vec<u8>, Error> {
        let (levels, openings): (Vec<_>, Vec<_>) =
            steps.into_iter().map(|s| (s.level, s.opening)).unzip();
        let mut transcript = claims.writer();
        let Self { params, pk } = self;
        claims.with_instances(|instances| {
            committed::create_proof(
                params,
                pk,
                &levels,
                instances,
                &singly(&openings),
                rng,
                &mut transcript,
            )
        })?;
        Ok(transcript.finalize())
    }
}

/// The bytes of a half for these many levels, without the key that knows it too.
pub(super) fn half_len<C: Curve>(arity: usize, levels: usize) -> usize {
    // Points and scalars: a level's own, those that the levels share, and L and R for each round.
    const OF_A_LEVEL: usize = 9;
    const SHARED: usize = 18;
    let rounds = Level::<C>::k(arity) as usize;
    match levels {
        0 => 0,
        _ => 32 * (levels * OF_A_LEVEL + SHARED + 2 * rounds),
    }
}

/// Each level has one instance column and one committed vector.
pub(super) fn singly<T>(items: &[T]) -> Vec<&[T]> {
    items.chunks(1).collect()
}

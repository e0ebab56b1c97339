//! Real proofs on both back ends, from provers that check nothing.

use halo2_proofs::committed::{self, Commitment, Error, Generators, Opening};
use halo2_proofs::dev::VerifyFailure;
use halo2_proofs::pasta::{EqAffine, Fp};
use halo2_proofs::plonk::{Circuit, ProvingKey, SingleVerifier};
use halo2_proofs::poly::commitment::Params;
use halo2_proofs::sumcheck::{self, ProofReader, ProofWriter};
use halo2_proofs::transcript::{Blake2bRead, Blake2bWrite};
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;

use crate::claims::{Attempt, LABEL};

/// The one rule that a false witness breaks. If that rule were missing, its proof would pass.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fault {
    Gate(&'static str),
    Copy,
    Opening,
}

impl Fault {
    #[track_caller]
    pub(crate) fn assert_is_all_of(self, check: Result<(), Error>) {
        let is_copy = |failure| matches!(failure, &VerifyFailure::Permutation { .. });
        let matches = match (self, &check) {
            (Self::Gate(name), Err(Error::Unsatisfied(failures))) => {
                failures.len() == 1 && failures[0].to_string().contains(&format!("('{name}')"))
            }
            // One wrong cell differs from its two neighbours in the cycle of copies.
            (Self::Copy, Err(Error::Unsatisfied(failures))) => {
                failures.len() == 2 && failures.iter().all(is_copy)
            }
            (Self::Opening, Err(Error::CellDiffersFromOpening { .. })) => true,
            _ => false,
        };
        assert!(matches, "expected only {self:?}, got {check:?}");
    }
}

pub(crate) struct BackEnds {
    params: Params<EqAffine>,
    halo2: ProvingKey<EqAffine>,
    sum_check: sumcheck::ProvingKey<EqAffine>,
}

impl BackEnds {
    pub(crate) fn new(circuit: &impl Circuit<Fp>) -> Self {
        let params = Params::new(committed::minimum_k(circuit).unwrap());
        let halo2 = committed::keygen_vk(&params, circuit).unwrap();
        let sum_check = sumcheck::keygen_vk(circuit).unwrap();
        Self {
            halo2: committed::keygen_pk(&params, halo2, circuit).unwrap(),
            sum_check: sumcheck::keygen_pk(sum_check, circuit).unwrap(),
            params,
        }
    }

    /// Makes keys from an honest attempt, and shows that they accept it.
    #[track_caller]
    pub(crate) fn accepting(attempt: Attempt<Fp>) -> Self {
        let back_ends = Self::new(&attempt);
        back_ends.accept(attempt);
        back_ends
    }

    #[track_caller]
    pub(crate) fn accept(&self, attempt: Attempt<Fp>) {
        attempt.mock_check().unwrap();
        let (public, openings) = (attempt.public.clone(), attempt.openings());
        assert_eq!(self.verdicts(attempt, &public, &openings), [true; 2]);
    }

    #[track_caller]
    pub(crate) fn refuse(&self, attempt: Attempt<Fp>, fault: Fault) {
        fault.assert_is_all_of(attempt.mock_check());
        let (public, openings) = (attempt.public.clone(), attempt.openings());
        assert_eq!(self.verdicts(attempt, &public, &openings), [false; 2]);
    }

    /// Whether each back end's verifier accepts. Both provers must come up with a proof.
    pub(crate) fn verdicts(
        &self,
        circuit: impl Circuit<Fp>,
        public: &[Fp],
        openings: &[Opening<Fp>],
    ) -> [bool; 2] {
        let circuits = [circuit];
        let instances: &[&[&[Fp]]] = &[&[public]];
        let commitments: Vec<_> = openings.iter().map(commit).collect();
        let mut rng = ChaCha20Rng::seed_from_u64(1);

        let mut writer = Blake2bWrite::init(Vec::new());
        committed::create_proof_unchecked(
            &self.params,
            &self.halo2,
            &circuits,
            instances,
            &[openings],
            std::slice::from_ref(&commitments),
            &mut rng,
            &mut writer,
        )
        .unwrap();
        let proof = writer.finalize();
        let by_halo2 = committed::verify_proof(
            &self.params,
            self.halo2.get_vk(),
            SingleVerifier::new(&self.params),
            instances,
            &[&commitments],
            &mut Blake2bRead::init(&proof[..]),
        );

        let mut writer = ProofWriter::new();
        sumcheck::create_proof_unchecked(
            &self.sum_check,
            &circuits,
            instances,
            &[openings],
            &[&commitments],
            &mut rng,
            &mut writer,
        )
        .unwrap();
        let proof = writer.finalize();
        let vk = self.sum_check.get_vk();
        let mut reader = ProofReader::new(vk, 1, &proof);
        let by_sum_check = sumcheck::verify_proof(vk, instances, &[&commitments], &mut reader);

        [by_halo2, by_sum_check].map(|verdict| match verdict {
            Ok(()) => true,
            Err(Error::InvalidProof) => false,
            Err(other) => panic!("the verifier did not get to the proof: {other}"),
        })
    }
}

fn commit(opening: &Opening<Fp>) -> Commitment<EqAffine> {
    let generators = Generators::new(LABEL, opening.values().len()).unwrap();
    generators.commit(opening).unwrap()
}

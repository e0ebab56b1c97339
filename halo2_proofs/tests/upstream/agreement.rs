//! Both of our back ends judge a witness as `MockProver` does.

use halo2_proofs::dev::{MockProver, VerifyFailure};
use halo2_proofs::pasta::{EqAffine, Fp};
use halo2_proofs::plonk::Circuit;
use halo2_proofs::sumcheck::{self, ProofReader, ProofWriter, ProvingKey};
use rand::RngExt;

use crate::back_ends::Ours;
use crate::changed::{ASSIGNMENTS, Changed, TARGET};
use crate::random_circuit::{K, RandomCircuit};
use crate::rng;

pub(crate) struct SumCheck(pub(crate) ProvingKey<EqAffine>);

impl SumCheck {
    pub(crate) fn new(circuit: &impl Circuit<Fp>) -> Self {
        Self(sumcheck::keygen_pk(sumcheck::keygen_vk(circuit).unwrap(), circuit).unwrap())
    }

    /// The verifier's verdict on whatever proof the witness gives. The prover's own must be the same.
    pub(crate) fn accepts(&self, circuits: &[impl Circuit<Fp>], instances: &[Vec<Fp>]) -> bool {
        let columns: Vec<_> = instances.iter().map(Vec::as_slice).collect();
        let instances = vec![&columns[..]; circuits.len()];
        let (openings, commitments) =
            (vec![&[][..]; circuits.len()], vec![&[][..]; circuits.len()]);
        let mut writer = ProofWriter::new();
        let is_proved = sumcheck::create_proof(
            &self.0,
            circuits,
            &instances,
            &openings,
            rng(0),
            &mut writer,
        )
        .is_ok();
        if !is_proved {
            writer = ProofWriter::new();
            sumcheck::create_proof_unchecked(
                &self.0,
                circuits,
                &instances,
                &openings,
                &commitments,
                rng(0),
                &mut writer,
            )
            .unwrap();
        }
        let (vk, proof) = (self.0.get_vk(), writer.finalize());
        let mut reader = ProofReader::new(vk, circuits.len(), &proof);
        assert_eq!(
            sumcheck::verify_proof(vk, &instances, &commitments, &mut reader).is_ok(),
            is_proved
        );
        is_proved
    }
}

/// Tries the true witness, and then so many with a random cell changed. Returns how many were false.
pub(crate) fn compare(
    k: u32,
    circuit: impl Circuit<Fp>,
    instances: &[Vec<Fp>],
    changes: usize,
    seed: u64,
) -> usize {
    let circuits = [Changed(circuit)];
    TARGET.set(None);
    let first = Ours::<EqAffine>::new(k, &circuits[0]).unwrap();
    let second = SumCheck::new(&circuits[0]);
    let judge = || {
        // To a prover, an instance cell that is not given is zero.
        let is_harmless =
            |failure: &_| matches!(failure, VerifyFailure::InstanceCellNotAssigned { .. });
        let mock = MockProver::run(k, &circuits[0], instances.to_vec()).unwrap();
        let is_true = mock
            .verify()
            .err()
            .unwrap_or_default()
            .iter()
            .all(is_harmless);
        let by_first = first
            .prove(&circuits, instances)
            .and_then(|proof| first.verify(1, instances, &proof));
        let verdicts = [by_first.is_ok(), second.accepts(&circuits, instances)];
        assert_eq!(
            verdicts,
            [is_true; 2],
            "seed {seed}, cell {:?}",
            TARGET.get()
        );
        is_true
    };
    assert!(judge());
    let rng = &mut rng(seed);
    let is_false = |_: &usize| {
        TARGET.set(Some(rng.random_range(0..ASSIGNMENTS.get())));
        !judge()
    };
    (0..changes).filter(is_false).count()
}

#[test]
fn on_random_circuits_with_a_cell_changed() {
    let false_ones = (0..40).map(|seed| {
        let circuit = <RandomCircuit>::new(seed);
        let instances = circuit.instances();
        compare(K, circuit, &instances, 2, seed)
    });
    // Some cells are free, so both verdicts come up.
    assert!((20..70).contains(&false_ones.sum::<usize>()));
}

#[test]
fn several_random_circuits_share_a_sum_check_proof() {
    for (seed, count) in (50..56).zip([2, 3, 10].into_iter().cycle()) {
        let circuits: Vec<_> = (0..count).map(|_| <RandomCircuit>::new(seed)).collect();
        assert!(SumCheck::new(&circuits[0]).accepts(&circuits, &circuits[0].instances()));
    }
}

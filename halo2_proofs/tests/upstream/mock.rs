//! Where `MockProver` does not panic, `mock_check` finds the same failures.

use halo2_proofs::committed::{self, Error};
use halo2_proofs::dev::{MockProver, VerifyFailure};
use halo2_proofs::pasta::Fp;
use halo2_proofs::plonk::Circuit;

use crate::random_circuit::{Fault, K, RandomCircuit};

/// Returns the failures that both found.
pub(crate) fn compare(
    k: u32,
    circuit: &impl Circuit<Fp>,
    instances: &[Vec<Fp>],
) -> Vec<VerifyFailure> {
    let columns: Vec<_> = instances.iter().map(Vec::as_slice).collect();
    let mut ours = match committed::mock_check(k, circuit, &columns, &[]) {
        Ok(()) => Vec::new(),
        Err(Error::Unsatisfied(failures)) => failures,
        Err(other) => panic!("{other}"),
    };
    let mock = MockProver::run(k, circuit, instances.to_vec()).unwrap();
    let mut theirs = mock.verify().err().unwrap_or_default();
    // Upstream lists unassigned cells in the order of a hash table.
    for failures in [&mut ours, &mut theirs] {
        failures.sort_by_cached_key(VerifyFailure::to_string);
    }
    assert_eq!(ours, theirs);
    ours
}

#[test]
fn random_circuits_fail_alike() {
    let mut kinds = std::collections::HashSet::new();
    for seed in 0..60 {
        let mut circuit = <RandomCircuit>::new(seed);
        circuit.fault = match seed % 4 {
            0 => Fault::None,
            1 => Fault::Gate(0),
            2 => Fault::Constant,
            _ => Fault::Input,
        };
        let failures = compare(K, &circuit, &circuit.instances());
        kinds.extend(failures.iter().map(std::mem::discriminant));
    }
    // Gates, lookups, copies, and instance cells that are not given.
    assert_eq!(kinds.len(), 4);
}

//! What stored proofs and users' error messages depend on.

use halo2_proofs::pasta::{EqAffine, Fp};
use halo2_proofs::sumcheck::{self, ProofWriter};
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;

use crate::back_ends::BackEnds;
use crate::claims::every_gadget;

#[test]
fn all_the_gadgets_fit_in_one_circuit() {
    BackEnds::accepting(every_gadget([100, 127, 49, 9]));
}

/// Another digest means that no stored proof verifies any more.
#[test]
fn the_key_is_frozen() {
    let vk = sumcheck::keygen_vk::<EqAffine>(&every_gadget([0; 4])).unwrap();
    assert_eq!(
        hex::encode(vk.digest()),
        "5a331195ab2e431e3670b0c0fcfbbd60ef43257b0c8c9d1e7cc320505a29efc7"
    );
}

#[test]
fn the_prover_names_the_gate_and_the_gadget_that_fail() {
    let attempt = every_gadget::<Fp>([100, 100, 49, 9]);
    let vk = sumcheck::keygen_vk::<EqAffine>(&attempt).unwrap();
    let pk = sumcheck::keygen_pk(vk, &attempt).unwrap();
    let error = sumcheck::create_proof(
        &pk,
        std::slice::from_ref(&attempt),
        &[&[&attempt.public]],
        &[&attempt.openings()],
        ChaCha20Rng::seed_from_u64(1),
        &mut ProofWriter::new(),
    );
    let message = error.unwrap_err().to_string();
    assert!(message.contains("'the value is in range'"), "{message}");
    assert!(message.contains("'less than'"), "{message}");
}

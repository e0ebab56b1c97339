//! The fused link in whole proofs. `halo2_zkfft` has the provers who cheat inside it.

use group::Group;
use halo2_arith::{fold_weights, msm_vartime};

use super::cheats::{Deferred, INVALID, Tampering, assert_refused_alone_and_in_a_batch};
use super::*;
use crate::pasta::Eq;
use crate::poly::commitment::{Accumulator, Guard, MSM};
use crate::poly::squeeze;

impl<const COLUMNS: usize> Setup<COLUMNS> {
    pub(super) fn fused(vectors: &[Vector]) -> Self {
        let mut setup = Self::new(vectors);
        let vk = keygen_vk_fused(&setup.params, &setup.circuit).unwrap();
        setup.pk = keygen_pk(&setup.params, vk, &setup.circuit).unwrap();
        setup
    }
}

/// The first two vectors share the fused link, and the third has a separate one.
fn vectors() -> [Vector; 3] {
    [
        vector(0, 3, "a", &[1, 2, 3]),
        vector(1, 3, "a", &[4, 5, 6]),
        vector(1, 9, "b", &[7]),
    ]
}

fn foreign_vector() -> Vector {
    let foreign = Generators::<EqAffine>::new("another system", 3).unwrap();
    let (h, points) = foreign.points().split_first().unwrap();
    Vector {
        generators: Generators::import(points, *h, Params::new(K).generators()).unwrap(),
        ..vector(0, 20, "", &[1, 2])
    }
}

#[test]
fn a_fused_link_takes_two_elements_wherever_its_rows_are() {
    let all_rows: Vec<_> = (0..26).collect();
    let cases = [
        vec![vector(0, 0, "a", &[7])],
        vec![vector(0, 25, "a", &[7])],
        vec![vector(0, 0, "a", &all_rows)],
        vec![foreign_vector(), vector(0, 1, "a", &[1, 2])],
        vec![vector(0, 1, "a", &[1, 2]), vector(0, 9, "b", &[3])],
    ];
    for vectors in cases {
        let setup = Setup::<1>::fused(&vectors);
        let proof = setup.prove(0).unwrap();
        setup.verify(&proof).unwrap();
        assert_eq!(proof.len(), setup.pk.vk.proof_len(1));
        let separate = Setup::<1>::new(&vectors).pk.vk.proof_len(1);
        assert_eq!(proof.len(), separate - LINK_LEN + 64);
    }
}

#[test]
fn a_circuit_with_no_link_under_w_is_refused() {
    let refusal = keygen_vk_fused(
        &Params::<EqAffine>::new(K),
        &loader::<1>(&[foreign_vector()]),
    );
    let cause = "no link can be fused: the circuit loads no vector that is blinded by Halo2's W";
    assert_error(refusal, cause);
}

#[test]
fn circuits_share_the_fused_link_and_leave_the_transcripts_in_step() {
    let Setup { params, pk, .. } = Setup::<2>::fused(&vectors());
    let mut other = vectors();
    other[1] = vector(1, 3, "a", &[9, 9, 9]);
    let (both, public) = ([vectors(), other], [Fp::from(3)]);
    let circuits = both.each_ref().map(|vectors| loader::<2>(vectors));
    let [first, second] = both
        .each_ref()
        .map(|vectors| vectors.each_ref().map(|v| v.opening.clone()));
    let (instances, mut prover): (&[&[&[Fp]]], _) = (&[&[&public], &[&public]], writer());
    create_proof(
        &params,
        &pk,
        &circuits,
        instances,
        &[&first, &second],
        rng(0),
        &mut prover,
    )
    .unwrap();
    let (next, proof) = (squeeze(&mut prover), prover.finalize());
    assert_eq!(proof.len(), pk.vk.proof_len(2));

    let [first, second] = both
        .each_ref()
        .map(|vectors| vectors.each_ref().map(Vector::commitment));
    let verify = |commitments: &[&[_]]| {
        let (strategy, mut verifier) = (
            SingleVerifier::new(&params),
            ProofReader::new(&pk.vk, 2, &proof),
        );
        verify_proof(
            &params,
            &pk.vk,
            strategy,
            instances,
            commitments,
            &mut verifier,
        )?;
        Ok(squeeze(&mut verifier))
    };
    assert_eq!(verify(&[&first, &second]).unwrap(), next);
    assert_error(verify(&[&second, &first]), INVALID);
}

#[test]
fn a_cell_that_differs_from_its_commitment_fails() {
    let mut setup = Setup::<2>::fused(&vectors());
    setup.verify(&setup.forge()).unwrap();
    for (vector, row) in [(0, 0), (0, 1), (1, 0), (1, 2), (2, 0)] {
        setup.circuit.0 = vectors().into();
        setup.circuit.0[vector].cells[row] += Fp::ONE;
        assert_refused_alone_and_in_a_batch(&setup, &setup.forge());
    }
}

#[test]
fn differences_that_cancel_and_swapped_commitments_fail() {
    let mut setup = Setup::<2>::fused(&vectors());
    setup.commitments.swap(0, 1);
    assert_refused_alone_and_in_a_batch(&setup, &setup.forge());
    setup.commitments.swap(0, 1);
    setup.circuit.0[0].cells[0] += Fp::ONE;
    setup.circuit.0[1].cells[0] -= Fp::ONE;
    assert_refused_alone_and_in_a_batch(&setup, &setup.forge());
}

/// Nothing else checks Halo2's evaluations in a fused proof.
#[test]
fn a_true_link_does_not_carry_a_false_circuit() {
    let mut setup = Setup::<2>::fused(&vectors()[..2]);
    setup.public += Fp::ONE;
    assert_refused_alone_and_in_a_batch(&setup, &setup.forge());
}

#[test]
fn a_prover_who_sends_any_one_other_element_fails() {
    let setup = Setup::<2>::fused(&vectors()[..2]);
    for at in 0..setup.pk.vk.proof_len(1) / 32 {
        let tampering = Tampering::new(&[(at, Eq::generator())], &[(at, Fp::ONE)]);
        assert_error(setup.verify(&setup.forge_on(tampering)), INVALID);
    }
}

/// Offsetting a last response leaves an error of that many `W`.
#[test]
fn errors_do_not_cancel_between_links_or_between_proofs() {
    let setup = Setup::<2>::fused(&vectors());
    let last = setup.pk.vk.proof_len(1) / 32 - 1;
    let (up, down) = ((last - LINK_LEN / 32, Fp::ONE), (last, -Fp::ONE));
    assert_refused_alone_and_in_a_batch(&setup, &setup.forge_on(Tampering::new(&[], &[up, down])));

    let proofs = [up.1, Fp::ZERO, -up.1]
        .map(|offset| setup.forge_on(Tampering::new(&[], &[(up.0, offset)])));
    let mut batch = Batch::new();
    proofs
        .iter()
        .for_each(|proof| setup.push(&mut batch, proof));
    assert_eq!(batch::bad_proofs(batch), [0, 2]);
}

#[test]
fn every_link_is_checked_when_the_fused_one_is_not_the_first_loaded() {
    let vectors = [
        foreign_vector(),
        vector(0, 1, "a", &[1, 2]),
        vector(0, 5, "b", &[3]),
        vector(0, 9, "c", &[4]),
    ];
    let mut setup = Setup::<1>::fused(&vectors);
    setup.verify(&setup.forge()).unwrap();
    for spoiled in 0..vectors.len() {
        setup.circuit.0 = vectors.to_vec();
        setup.circuit.0[spoiled].cells[0] += Fp::ONE;
        assert_refused_alone_and_in_a_batch(&setup, &setup.forge());
    }
}

#[test]
fn an_error_aimed_at_a_foreseen_weight_fails() {
    let setup = Setup::<2>::fused(&vectors());
    let last = setup.pk.vk.proof_len(1) / 32 - 1;
    let forge = |fused, separate| {
        setup.forge_on(Tampering::new(
            &[],
            &[(last - LINK_LEN / 32, fused), (last, separate)],
        ))
    };
    // The separate link's weight is the transcript's last challenge.
    let weight = |proof: &[u8]| {
        let (vk, mut transcript) = (&setup.pk.vk, Blake2bRead::init(proof));
        links::absorb_commitments(vk, &[&setup.commitments], &mut transcript).unwrap();
        let claims =
            Claims::read(&setup.params, vk, &[&[&[setup.public]]], &mut transcript).unwrap();
        let last = claims
            .reduce(&setup.params, vk, &mut transcript, setup.params.empty_msm())
            .unwrap();
        vk.links
            .read(&claims, last, &[&setup.commitments], &mut transcript)
            .unwrap();
        squeeze(&mut transcript)
    };
    let foreseen = weight(&forge(Fp::ONE, Fp::ZERO));
    let aimed = forge(Fp::ONE, -foreseen.invert().unwrap());
    let error = setup
        .verify_with(Deferred(&setup.params), &aimed)
        .unwrap()
        .equation
        .sum_vartime();
    let w = setup.params.generators().blinding_base();
    assert_eq!(
        error,
        w * (weight(&aimed) * foreseen.invert().unwrap() - Fp::ONE)
    );
    assert_refused_alone_and_in_a_batch(&setup, &aimed);
}

/// A link absorbs the commitments again, but too late: its z must be drawn after them.
#[test]
fn halo2s_challenges_depend_on_every_commitment() {
    for mut setup in [Setup::<2>::fused(&vectors()), Setup::new(&vectors())] {
        let mut proofs = vec![setup.forge()];
        for i in 0..setup.commitments.len() {
            setup.commitments[i] = Commitment::from_point(Eq::generator().into());
            proofs.push(setup.forge());
        }
        // The first scalar is a column's value at x, and the prover's randomness is the same.
        let value_at_x =
            |proof: &Vec<u8>| proof[32 * setup.pk.vk.proof_layout(1)[0].0..][..32].to_vec();
        assert!(
            proofs
                .windows(2)
                .all(|pair| value_at_x(&pair[0]) != value_at_x(&pair[1]))
        );
    }
}

#[test]
fn fused_and_separate_keys_take_only_their_own_proofs() {
    let (fused, separate) = (Setup::<2>::fused(&vectors()), Setup::<2>::new(&vectors()));
    let proofs = [&fused, &separate].map(|setup| setup.prove(0).unwrap());
    let mut batch = Batch::new();
    for (setup, proof) in [(&fused, 0), (&fused, 1), (&separate, 0), (&separate, 1)] {
        setup.push(&mut batch, &proofs[proof]);
    }
    assert_eq!(batch::bad_proofs(batch), [1, 2]);
    let pinned = |setup: &Setup<2>| format!("{:?}", setup.pk.vk.pinned());
    assert_ne!(pinned(&fused), pinned(&separate));
}

/// Claims any `G`, and returns what is left to check.
struct Claiming<'a>(&'a Params<EqAffine>, EqAffine);

impl<'a> VerificationStrategy<'a, EqAffine> for Claiming<'a> {
    type Output = (bool, Vec<Fp>);

    fn process<E: EncodedChallenge<EqAffine>>(
        self,
        f: impl FnOnce(MSM<'a, EqAffine>) -> Result<Guard<'a, EqAffine, E>, plonk::Error>,
    ) -> Result<Self::Output, plonk::Error> {
        let (msm, Accumulator { u_packed, .. }) = f(self.0.empty_msm())?.use_g(self.1);
        Ok((msm.eval(), u_packed.iter().map(E::get_scalar).collect()))
    }
}

#[test]
fn a_guard_defers_the_folded_generator_and_nothing_else() {
    let mut setup = Setup::<2>::fused(&vectors());
    let proof = setup.prove(0).unwrap();
    let claim = |g| {
        setup
            .verify_with(Claiming(&setup.params, g), &proof)
            .unwrap()
    };
    let (holds, challenges) = claim(Eq::generator().into());
    assert!(!holds && challenges.len() == K as usize);
    let folded = msm_vartime(
        fold_weights(&challenges, Fp::ONE)
            .into_iter()
            .zip(setup.params.get_g()),
    );
    assert!(claim(folded.into()).0);

    setup.circuit.0[1].cells[0] += Fp::ONE;
    let sum = setup.verify_with(Deferred(&setup.params), &setup.forge());
    assert!(!sum.unwrap().eval());
}

#[test]
fn stored_keys_stay_fused() {
    let (mut setup, mut bytes) = (Setup::<2>::fused(&vectors()), Vec::new());
    let proof = setup.prove(0).unwrap();
    setup.pk.write(&mut bytes).unwrap();
    setup.pk = ProvingKey::read::<Loader<2>>(&setup.params, &bytes[..]).unwrap();
    assert_eq!(setup.prove(0).unwrap(), proof);
    setup.verify(&proof).unwrap();
}

#[test]
fn two_proofs_of_one_statement_share_no_element() {
    let setup = Setup::<2>::fused(&vectors());
    let (first, second) = (setup.prove(1).unwrap(), setup.prove(2).unwrap());
    assert!(first.chunks(32).all(|a| second.chunks(32).all(|b| a != b)));
}

#[test]
fn a_frozen_proof_still_verifies_under_a_frozen_key() {
    let mut setup = Setup::<2>::fused(&vectors());
    let key = hex::decode(include_str!("frozen/fused-verifying-key.hex").trim()).unwrap();
    setup.pk.vk = VerifyingKey::read(&setup.params, &key[..]).unwrap();
    let proof = hex::decode(include_str!("frozen/fused-proof.hex").trim()).unwrap();
    setup.verify(&proof).unwrap();
    // No verifier notices a lost blind. The last scalar depends on them all, so this does. If the
    // prover changes on purpose, pin its new scalar.
    let fresh = setup.prove(0).unwrap();
    assert_eq!(
        hex::encode(fresh.last_chunk::<32>().unwrap()),
        "74dd65832459ed897f6ac8bba801b65cceb1bb5baefc23b6c14e994eee82ed0b"
    );
}

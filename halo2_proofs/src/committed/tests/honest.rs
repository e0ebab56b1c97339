use super::*;
use crate::circuit::floor_planner::V1;
use crate::dev::{MockProver, TracingFloorPlanner};
use crate::poly::squeeze;

/// Proves and verifies, and returns how many bytes follow the part that upstream accepts.
fn link_bytes<const COLUMNS: usize, P: FloorPlanner>(setup: &Setup<COLUMNS, P>) -> usize {
    let proof = setup.prove(0).unwrap();
    setup.verify(&proof).unwrap();
    assert_eq!(proof.len(), setup.pk.vk.proof_len(1));
    let elements = setup
        .pk
        .vk
        .links
        .proof_shapes(1)
        .map(|(points, scalars)| points + scalars);
    let halo2_len = proof.len() - 32 * elements.sum::<usize>();
    assert!(setup.upstream_accepts(&proof[..halo2_len]));
    assert!(!setup.upstream_accepts(&proof[..halo2_len - 1]));
    proof.len() - halo2_len
}

#[test]
fn a_vector_can_start_and_end_on_any_usable_row() {
    let all_rows: Vec<_> = (0..26).collect();
    for (offset, values) in [(0, &[7][..]), (25, &[7]), (9, &[1, 2, 3]), (0, &all_rows)] {
        let setup = Setup::<1>::new(&[vector(0, offset, "a", values)]);
        assert_eq!(link_bytes(&setup), LINK_LEN);
    }
}

#[test]
fn vectors_share_a_link_only_if_their_generators_and_rows_agree() {
    let first = vector(0, 2, "a", &[1, 2, 3]);
    let cases = [
        (vector(1, 2, "a", &[4, 5, 6]), 1),
        (vector(1, 2, "b", &[4, 5, 6]), 2),
        (vector(1, 3, "a", &[4, 5, 6]), 2),
        (vector(1, 2, "a", &[4, 5]), 2),
    ];
    for (second, links) in cases {
        let setup = Setup::<2>::new(&[first.clone(), second]);
        assert_eq!(link_bytes(&setup), links * LINK_LEN);
    }
}

#[test]
fn one_column_can_hold_several_vectors_even_on_the_same_rows() {
    let setup = Setup::<1>::new(&[
        vector(0, 0, "a", &[1, 2, 3]),
        vector(0, 10, "a", &[4, 5]),
        vector(0, 1, "any text, with spaces\nand ünïcode", &[2, 3]),
    ]);
    assert_eq!(link_bytes(&setup), 3 * LINK_LEN);
}

#[test]
fn imported_generators_work_with_either_blinding_base() {
    let params = Params::<EqAffine>::new(K);
    let foreign = Generators::<EqAffine>::new("another system", 5).unwrap();
    let (points, h) = (&foreign.points()[..4], foreign.points()[4]);
    for (blinding_base, extra) in [(foreign.blinding_base(), 0), (h, 32)] {
        let generators = Generators::import(points, blinding_base, params.generators()).unwrap();
        let setup = Setup::<1>::new(&[Vector {
            generators,
            ..vector(0, 4, "", &[1, 2, 3])
        }]);
        assert_eq!(link_bytes(&setup), LINK_LEN + extra);
    }
}

#[test]
fn one_commitment_serves_any_k_and_any_rows() {
    let small = Setup::<1>::with_k(4, &[vector(0, 0, "a", &[1, 2, 3])]);
    let large = Setup::<1>::with_k(7, &[vector(0, 99, "a", &[1, 2, 3])]);
    assert_eq!(small.commitments, large.commitments);
    assert_eq!((link_bytes(&small), link_bytes(&large)), (32 * 11, 32 * 17));
}

#[test]
fn the_identity_is_a_commitment_like_any_other() {
    let opening = Opening::with_blind(&[Fp::ZERO; 2], Fp::ZERO);
    let setup = Setup::<1>::new(&[Vector {
        opening,
        ..vector(0, 0, "a", &[0, 0])
    }]);
    assert_eq!(setup.commitments[0].point(), EqAffine::default());
    setup.verify(&setup.prove(0).unwrap()).unwrap();
}

#[test]
fn every_floor_planner_and_the_mock_prover_take_committed_columns() {
    let vectors = [vector(0, 1, "a", &[1, 2]), vector(1, 0, "b", &[3])];
    assert_eq!(link_bytes(&Setup::<2, V1>::new(&vectors)), 2 * LINK_LEN);
    let traced = Setup::<2, TracingFloorPlanner<SimpleFloorPlanner>>::new(&vectors);
    assert_eq!(link_bytes(&traced), 2 * LINK_LEN);
    let mock = MockProver::run(K, &loader::<2>(&vectors), vec![vec![Fp::from(2)]]);
    mock.unwrap().assert_satisfied();
}

#[test]
fn circuits_in_one_proof_share_their_link_and_leave_the_transcripts_in_step() {
    let vectors = [[1, 2], [3, 4], [5, 6]].map(|values| [vector(0, 3, "a", &values)]);
    let Setup { params, pk, .. } = Setup::<1>::new(&vectors[0]);
    let circuits = vectors.each_ref().map(|v| loader::<1>(v));
    let [a, b, c] = [2, 4, 6].map(|last| [Fp::from(last)]);
    let instances: [&[&[Fp]]; 3] = [&[&a], &[&b], &[&c]];
    let openings = vectors
        .each_ref()
        .map(|[v]| std::slice::from_ref(&v.opening));
    let mut prover = writer();
    create_proof(
        &params,
        &pk,
        &circuits,
        &instances,
        &openings,
        rng(0),
        &mut prover,
    )
    .unwrap();
    let next = squeeze(&mut prover);
    let proof = prover.finalize();
    assert_eq!(proof.len(), pk.vk.proof_len(3));
    assert!(pk.vk.links.proof_shapes(3).eq(pk.vk.links.proof_shapes(1)));

    let [a, b, c] = vectors.each_ref().map(|[v]| [v.commitment()]);
    let verify = |commitments: &[&[_]]| {
        let (strategy, mut verifier) =
            (SingleVerifier::new(&params), Blake2bRead::init(&proof[..]));
        verify_proof(
            &params,
            &pk.vk,
            strategy,
            &instances,
            commitments,
            &mut verifier,
        )?;
        Ok(squeeze(&mut verifier))
    };
    assert_eq!(verify(&[&a, &b, &c]).unwrap(), next);
    assert_error(verify(&[&a, &c, &b]), "the proof is invalid");
}

#[test]
fn the_keys_digest_covers_column_rows_and_generators() {
    let digest = |second: Vector| {
        let vectors = [vector(0, 0, "a", &[1]), vector(1, 20, "a", &[1]), second];
        let vk = keygen_vk(&Params::new(K), &loader::<2>(&vectors)).unwrap();
        let mut transcript = writer();
        vk.hash_into(&mut transcript).unwrap();
        (vk.halo2_digest, squeeze(&mut transcript))
    };
    let (halo2, whole) = digest(vector(1, 5, "a", &[1, 2]));
    assert_eq!(digest(vector(1, 5, "a", &[8, 9])), (halo2, whole));
    for other in [
        vector(0, 5, "a", &[1, 2]),
        vector(1, 6, "a", &[1, 2]),
        vector(1, 5, "b", &[1, 2]),
        vector(1, 5, "a", &[1, 2, 3]),
    ] {
        let (other_halo2, other_whole) = digest(other);
        assert_eq!(other_halo2, halo2);
        assert_ne!(other_whole, whole);
    }
}

#[test]
fn two_proofs_of_one_statement_share_no_element() {
    let setup = Setup::<1>::new(&[vector(0, 0, "a", &[1, 2, 3])]);
    let (first, second) = (setup.prove(1).unwrap(), setup.prove(2).unwrap());
    assert!(first.chunks(32).all(|a| second.chunks(32).all(|b| a != b)));
}

#[test]
fn a_frozen_proof_still_verifies() {
    let setup = Setup::<2>::new(&[vector(0, 1, "a", &[1, 2]), vector(1, 0, "b", &[3])]);
    let proof = hex::decode(include_str!("frozen/proof.hex").trim()).unwrap();
    setup.verify(&proof).unwrap();
    // No verifier notices a lost blind. The last scalar depends on them all, so this does. If the
    // prover changes on purpose, pin its new scalar.
    let fresh = setup.prove(0).unwrap();
    assert_eq!(
        hex::encode(fresh.last_chunk::<32>().unwrap()),
        "8e4b757ce5677c0a4c6de017fa76ba3f4e523c158b37217b3d8226c6804a6a14"
    );
}

#[test]
fn a_stored_opening_proves_what_was_committed_to_earlier() {
    let mut setup = Setup::<1>::new(&[vector(0, 0, "a", &[1, 2])]);
    let stored = serde_json::to_string(&(&setup.commitments, setup.openings())).unwrap();
    let (commitments, [opening]): (_, [Opening<Fp>; 1]) = serde_json::from_str(&stored).unwrap();
    setup.commitments = commitments;
    setup.circuit.0[0].opening = opening;
    setup.verify(&setup.prove(0).unwrap()).unwrap();
}

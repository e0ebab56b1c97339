use std::collections::HashSet;

use curve_trees::{Context, Curve, Error, Pallas, Proof, Prover, Shape, System, Verifier, Vesta};

use crate::{group, rng};

const SYSTEMS: [System; 2] = [System::SumCheck, System::ZkFft];

/// Returns the proof's length in each system.
fn round_trip<C: Curve>(arity: usize, depth: usize, count: u64) -> [usize; 2] {
    SYSTEMS.map(|system| round_trip_in::<C>(system, arity, depth, count))
}

/// Proves for the first and the last member.
fn round_trip_in<C: Curve>(system: System, arity: usize, depth: usize, count: u64) -> usize {
    let (keys, tree) = group::<C>(arity, depth, count);
    let root = tree.root().to_string().parse().unwrap();
    let prover = Prover::with_system(tree.root().shape(), system).unwrap();
    let verifier = prover.verifier();
    let lengths = [&keys[0], &keys[keys.len() - 1]].map(|key| {
        let path = tree.path(&key.public_key()).unwrap();
        let bytes = prover.prove(&path, key, b"yes", rng(1)).unwrap().to_bytes();
        let proof = Proof::from_bytes(&bytes).unwrap();
        verifier.verify(&root, b"yes", &proof).unwrap();
        assert!(matches!(
            verifier.verify(&root, b"no", &proof),
            Err(Error::InvalidProof(_))
        ));
        bytes.len()
    });
    assert_eq!(lengths[0], lengths[1], "the length tells members apart");
    lengths[0]
}

const SHAPES: [(usize, usize, u64); 5] =
    [(7, 1, 7), (5, 2, 23), (3, 3, 27), (2, 4, 1), (3, 5, 100)];

#[test]
fn depths_one_to_five_work_with_leaves_on_vesta() {
    for (arity, depth, count) in SHAPES {
        round_trip::<Vesta>(arity, depth, count);
    }
}

#[test]
fn depths_one_to_five_work_with_leaves_on_pallas() {
    for (arity, depth, count) in SHAPES {
        round_trip::<Pallas>(arity, depth, count);
    }
}

#[test]
fn full_nodes_work_on_both_sides_of_a_circuit_size() {
    for arity in [254, 505, 506] {
        round_trip_in::<Vesta>(System::ZkFft, arity, 1, arity as u64);
    }
    // The rows gain a wider digit, and then a third.
    for arity in [254, 255, 574, 575] {
        round_trip_in::<Vesta>(System::SumCheck, arity, 1, arity as u64);
    }
}

#[test]
fn the_deepest_tree_works() {
    assert!(
        round_trip::<Vesta>(2, 64, 3)
            .iter()
            .all(|&len| len <= Proof::<Vesta>::MAX_LEN)
    );
}

#[test]
fn a_proof_among_four_billion_has_its_documented_size() {
    // A nullifier adds 32.
    assert_eq!(round_trip::<Vesta>(256, 4, 300), [2167, 3703]);
}

#[test]
fn two_proofs_by_one_member_share_no_element() {
    for system in SYSTEMS {
        let (keys, tree) = group::<Vesta>(3, 3, 5);
        let prover = Prover::with_system(tree.root().shape(), system).unwrap();
        let path = tree.path(&keys[0].public_key()).unwrap();
        let prove = |message: &[u8], seed| {
            prover
                .prove(&path, &keys[0], message, rng(seed))
                .unwrap()
                .to_bytes()
        };
        let first = prove(b"", 1);
        let seen: HashSet<_> = first.windows(32).collect();
        // The second has the same randomness, as a broken generator would give.
        for second in [prove(b"", 2), prove(b"another", 1)] {
            assert!(second.windows(32).all(|window| !seen.contains(window)));
        }
        assert!(!seen.contains(&keys[0].public_key().to_bytes()[..]));
    }
}

#[test]
fn no_changed_added_or_removed_byte_is_accepted() {
    for system in SYSTEMS {
        let (keys, tree) = group::<Vesta>(3, 2, 5);
        let prover = Prover::with_system(tree.root().shape(), system).unwrap();
        let path = tree.path(&keys[0].public_key()).unwrap();
        let context = Context::new(b"").in_scope(b"poll");
        let bytes = prover
            .prove(&path, &keys[0], context, rng(1))
            .unwrap()
            .to_bytes();
        let verifier = prover.verifier();
        let check =
            |bytes: &[u8]| verifier.verify(&tree.root(), context, &Proof::from_bytes(bytes)?);
        check(&bytes).unwrap();
        for i in 0..bytes.len() {
            let (before, after) = (&bytes[..i], &bytes[i + 1..]);
            assert!(check(&[before, &[bytes[i] ^ (1 << (i % 8))], after].concat()).is_err());
            assert!(check(&[before, after].concat()).is_err());
            assert!(check(&[before, &[bytes[i], 0], after].concat()).is_err());
            assert!(check(before).is_err());
        }
    }
}

#[test]
fn keys_for_another_shape_are_refused_by_name() {
    let (keys, tree) = group::<Vesta>(3, 1, 2);
    let path = tree.path(&keys[0].public_key()).unwrap();
    let proof = Prover::new(tree.root().shape())
        .unwrap()
        .prove(&path, &keys[0], b"", rng(1))
        .unwrap();
    let other = Shape::new(4, 1).unwrap();
    let errors = [
        Prover::new(other)
            .unwrap()
            .prove(&path, &keys[0], b"", rng(1))
            .unwrap_err(),
        Verifier::new(other)
            .unwrap()
            .verify(&tree.root(), b"", &proof)
            .unwrap_err(),
    ];
    for error in errors {
        let expected =
            "the keys were made for arity 4 and depth 1, and the tree has arity 3 and depth 1";
        assert_eq!(error.to_string(), expected);
    }
}

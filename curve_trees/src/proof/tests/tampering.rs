//! Honest proofs, changed afterwards.

use super::*;

/// Signed again, so that the halves' own transcripts must refuse.
#[test]
fn halves_do_not_move_to_another_root_shape_or_message() {
    for s in &*DEPTH_3 {
        let other_root = Tree::new(s.tree.root().shape(), &members(MEMBERS + 1))
            .unwrap()
            .root();
        let wider = Root::new(
            Shape::new(ARITY + 1, 3).unwrap(),
            s.tree.root().point::<Pallas>().to_bytes(),
        );
        for (root, message) in [
            (other_root, MESSAGE),
            (wider, MESSAGE),
            (s.tree.root(), b"another"),
        ] {
            let mut proof = s.honest();
            let verifier = Verifier::with_system(root.shape(), s.system).unwrap();
            let expected = if message == MESSAGE {
                WRONG_ROOT
            } else {
                WRONG_STATEMENT
            };
            assert_eq!(
                cause(verifier.verify(&root, message, &proof)),
                Some(expected)
            );
            proof.root_hint = root.hint();
            assert_eq!(
                cause(verifier.verify(&root, message, &proof)),
                Some(WRONG_STATEMENT)
            );
            s.reseal(&mut proof, &root, message);
            assert_eq!(
                cause(verifier.verify(&root, message, &proof)),
                Some(NOT_IN_TREE)
            );

            // This half's own points and circuit are untouched, so only the digest refuses it.
            let statement = Statement::new(s.system, &root, &proof.points, message.into());
            assert!(
                !s.keys()
                    .even
                    .as_ref()
                    .unwrap()
                    .accepts_one(statement.even_claims(), &proof.even)
            );
        }
    }
}

#[test]
fn halves_of_two_proofs_do_not_combine() {
    for s in &*DEPTH_3 {
        let (first, second) = (
            s.honest(),
            s.prover
                .prove(&s.path, &key(MEMBER), MESSAGE, rng(9))
                .unwrap(),
        );
        let mixes: [fn(&mut Proof, &Proof); 3] = [
            |a, b| a.odd = b.odd.clone(),
            |a, b| a.even = b.even.clone(),
            |a, b| a.points.odd = b.points.odd.clone(),
        ];
        for mix in mixes {
            let mut proof = first.clone();
            mix(&mut proof, &second);
            assert_eq!(s.verdict(&proof), Some(WRONG_STATEMENT));
            s.reseal(&mut proof, &s.tree.root(), MESSAGE);
            assert_eq!(s.verdict(&proof), Some(NOT_IN_TREE));
        }
        let borrowed_leaf = Proof {
            leaf: second.leaf,
            ..first
        };
        assert_eq!(s.verdict(&borrowed_leaf), Some(WRONG_STATEMENT));
    }
}

#[test]
fn a_half_with_a_byte_added_or_removed_fails_even_if_signed() {
    for s in &*DEPTH_3 {
        let edits: [fn(&mut Proof); 5] = [
            |proof| proof.odd.push(0),
            |proof| proof.even.push(0),
            |proof| proof.odd.truncate(proof.odd.len() - 1),
            |proof| proof.even.truncate(proof.even.len() - 1),
            |proof| proof.even.clear(),
        ];
        let honest = s.honest();
        for edit in edits {
            let mut proof = honest.clone();
            edit(&mut proof);
            s.reseal(&mut proof, &s.tree.root(), MESSAGE);
            assert_eq!(s.verdict(&proof), Some(NOT_IN_TREE));
        }
    }
}

#[test]
fn depth_one_has_no_room_for_a_second_half() {
    let tree = tree::<Vesta>(ARITY, 1, 2);
    let (root, path) = (tree.root(), tree.path(&key(0).public_key()).unwrap());
    for system in SYSTEMS {
        let prover = Prover::with_system(root.shape(), system).unwrap();
        let Witness {
            points,
            leaf_blind,
            odd,
            ..
        } = Witness::new(&path, key(0).public_key().0, &mut rng(1));
        let statement = Statement::new(system, &root, &points, MESSAGE.into());
        let odd = unchecked_half(&**prover.keys.odd, &statement.odd_claims(), odd, None);
        for (even, expected) in [(vec![], None), (vec![0], Some(NOT_IN_TREE))] {
            let leaf = sign(&statement.seal(&odd, &even), &key(0), leaf_blind, None);
            let proof = Proof {
                version: Version::of(system, MESSAGE.into()),
                root_hint: root.hint(),
                points: points.clone(),
                odd: odd.clone(),
                even,
                leaf,
            };
            assert_eq!(
                cause(prover.verifier().verify(&root, MESSAGE, &proof)),
                expected
            );
        }
    }
}

/// Any challenge and responses give masks that fit, so the challenge must be their hash.
#[test]
fn a_challenge_that_ignores_the_mask_fails() {
    for s in &*DEPTH_3 {
        let mut proof = s.forge(s.witness(MEMBER), &key(OUTSIDER), None);
        let statement = Statement::new(s.system, &s.tree.root(), &proof.points, MESSAGE.into());
        let seal = statement.seal(&proof.odd, &proof.even);
        for mask in [Vesta::default(), statement.leaf()] {
            proof.leaf.challenge = sigma::challenge(&seal, &[mask]);
            assert_eq!(s.verdict(&proof), Some(WRONG_STATEMENT));
        }
    }
}

#[test]
fn every_blinded_point_changes_the_digest() {
    for s in &*DEPTH_3 {
        let points = s.witness(MEMBER).points;
        let digest = |points: &Points<Vesta>| {
            Statement::new(s.system, &s.tree.root(), points, MESSAGE.into()).digest
        };
        for height in 0..3 {
            let mut changed = points.clone();
            match height {
                0 => changed.leaf = -changed.leaf,
                1 => changed.odd[0] = -changed.odd[0],
                _ => changed.even[0] = -changed.even[0],
            }
            assert_ne!(digest(&changed), digest(&points));
        }
    }
}

#[test]
fn the_longest_proof_fits_the_format() {
    for system in SYSTEMS {
        let half = half::half_len::<Vesta>(system, Shape::MAX_ARITY, Shape::MAX_DEPTH / 2);
        assert!(
            2 * half + (Shape::MAX_DEPTH + Shape::MAX_ATTRIBUTES + 5) * 32
                <= Proof::<Vesta>::MAX_LEN
        );
    }
}

/// Anyone can sign with a leaf of their own, so any bytes and any inner point reach Halo2.
#[test]
fn signed_rubbish_is_refused() {
    for s in &*DEPTH_3 {
        let honest = s.honest();
        let check = |edit: &dyn Fn(&mut Proof)| {
            let mut proof = honest.clone();
            edit(&mut proof);
            s.reseal(&mut proof, &s.tree.root(), MESSAGE);
            assert_eq!(s.verdict(&proof), Some(NOT_IN_TREE));
        };
        for start in (0..honest.odd.len()).step_by(32) {
            for byte in [0, 0xff] {
                check(&|proof| proof.odd[start..][..32].fill(byte));
            }
        }
        check(&|proof| proof.points.odd[0] = Pallas::default());
        check(&|proof| proof.points.odd[0] = -Bases::<Pallas>::get().offset);
        check(&|proof| proof.points.even[0] = Vesta::default());
        check(&|proof| proof.points.even[0] = -Bases::<Vesta>::get().offset);
    }
}

//! Cheats that would make fewer members count as more.

use std::collections::BTreeSet;

use super::*;
use crate::curve::Bases;
use crate::nullifier::Scope;

fn unscoped() -> Context<'static> {
    Context::new(b"yes")
}

#[test]
fn one_key_given_twice_is_refused_with_a_scope_or_without() {
    fn check<C: KeyCurve>(group: &Group<C>) {
        let twice = [0, 3, 0].map(|i| group.placed(i));
        for context in [poll(), unscoped()] {
            let cheat = group.cheat(&twice, context, Terms::default());
            assert_eq!(cheat.verdict(), Some(SAME_MEMBER));
        }
    }
    on_each_kind!(check);
}

#[test]
fn a_second_nullifier_for_one_key_fails() {
    for context in [poll(), unscoped()] {
        let mut cheat = PLAIN.cheat(&[0, 0].map(|i| PLAIN.placed(i)), context, Terms::default());
        let own = cheat.witness.public.members[0].points.nullifier.unwrap();
        let of_another = cheat.witness.scope.unwrap().nullifier(&PLAIN.keys[1]);
        let elsewhere = Scope::new(b"other").nullifier(&PLAIN.keys[0]);
        for false_one in [
            -own,
            of_another.unwrap(),
            elsewhere.unwrap(),
            Vesta::default(),
        ] {
            cheat.witness.public.members[1].points.nullifier = Some(false_one);
            assert_eq!(cheat.verdict(), Some(WRONG_STATEMENT));
        }
    }
}

#[test]
fn an_outsider_cannot_join_members_nor_borrow_a_leaf() {
    for members in [[OUTSIDER, 1], [1, OUTSIDER]] {
        assert_eq!(
            PLAIN.claim(&members, Terms::default()).verdict(),
            Some(NOT_IN_TREE)
        );
    }
    let borrowed = Placed {
        leaf: PLAIN.leaves[0].name(),
        ..PLAIN.placed(OUTSIDER)
    };
    let cheat = PLAIN.cheat(&[PLAIN.placed(1), borrowed], poll(), Terms::default());
    assert_eq!(cheat.verdict(), Some(WRONG_STATEMENT));
}

#[test]
fn an_outsiders_own_subtree_fails_at_the_height_where_it_ends() {
    let own = Tree::with_keys(shape(), &PLAIN.leaves[OUTSIDER..]).unwrap();
    let own = own.path(&PLAIN.leaves[OUTSIDER].name()).unwrap();
    let mut path = PLAIN.paths[0].clone();
    let assert_fails = |path: &Path| {
        let grafted = Placed {
            signer: Signer::new(path, &PLAIN.keys[OUTSIDER]),
            ..PLAIN.placed(OUTSIDER)
        };
        let cheat = PLAIN.cheat(&[PLAIN.placed(1), grafted], poll(), Terms::default());
        assert_eq!(cheat.verdict(), Some(NOT_IN_TREE));
    };
    path.odd[0] = own.odd[0].clone();
    assert_fails(&path);
    path.even[0] = own.even[0].clone();
    assert_fails(&path);
}

#[test]
fn the_leaf_with_no_slot_is_refused_before_its_signature() {
    let mut cheat = PLAIN.claim(&[0, 1], Terms::default());
    cheat.witness.public.members[1].points.leaf = -Bases::<Vesta>::get().offset;
    assert_eq!(cheat.verdict(), Some(NOT_IN_TREE));
}

#[test]
fn members_cannot_be_dropped_or_swapped_afterwards() {
    let cheat = PLAIN.claim(&[0, 1], Terms::default());
    let (mut swapped, mut dropped) = (cheat.proof(), cheat.proof());
    swapped.public.members.swap(0, 1);
    swapped.sigma.responses.rotate_left(2);
    dropped.public.members.pop();
    dropped.sigma.responses.truncate(2);
    for proof in [swapped, dropped] {
        assert_eq!(cheat.verdict_on(&proof), Some(WRONG_STATEMENT));
    }
}

/// Even with a generator that repeats.
#[test]
fn neighbours_share_no_point_within_a_proof_or_across_two() {
    let signers = [0, 1].map(|i| VESTA.placed(i).signer);
    let mut points = Vec::new();
    for message in ["yes", "no"] {
        let proof = VESTA
            .prover
            .prove(&signers, message, &Terms::default(), rng(0));
        let bytes = proof.unwrap().public.encoder().finish();
        points.extend(bytes.rchunks_exact(32).map(<[u8]>::to_vec));
    }
    // For each: three Ĉ, N, W, D and A.
    assert_eq!(points.len(), 2 * 2 * 7);
    assert_eq!(BTreeSet::from_iter(&points).len(), points.len());
}

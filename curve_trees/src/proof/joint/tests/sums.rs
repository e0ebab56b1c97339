//! Cheats that would make members weigh more than they do.

use halo2_proofs::circuit::Value;
use pasta_curves::{Fp, Fq};

use super::*;
use crate::Pallas;
use crate::circuit::known;
use crate::curve::{Bases, leaf_generators, slot};

fn at_least(least: u128) -> Terms {
    Terms::default().at_least(least)
}

#[test]
fn a_sum_that_falls_short_by_one_fails() {
    fn check<C: KeyCurve>(group: &Group<C>) {
        assert_eq!(
            group.claim(&[0, 1], at_least(711)).verdict(),
            Some(TOO_LIGHT)
        );
    }
    on_each_kind!(check);
}

/// The surplus is −1, which is the largest number of the field.
#[test]
fn a_negative_surplus_cannot_wrap_into_the_range() {
    let mut cheat = WEIGHTED.claim(&[0, 1], at_least(711));
    let blind = cheat.witness.sum.openings[0].blind();
    cheat.witness.sum.openings[0] = Opening::with_blind(&[-Fq::from(1)], blind);
    // It is taken in one step, or never.
    for rows in [1, cheat.witness.sum.circuits[0].rests.len()] {
        cheat.witness.sum.circuits[0].rests[..rows].fill(Value::known(-Fq::from(1)));
        assert_eq!(cheat.verdict(), Some(TOO_LIGHT));
    }
}

#[test]
fn the_heaviest_members_add_up_past_64_bits_and_no_further() {
    let total = 2 * u128::from(u64::MAX);
    assert!(MAX_MEMBERS as u128 * u128::from(u64::MAX) <= keys::SUM_BOUND);
    for least in [0, total] {
        assert_eq!(WEIGHTED.claim(&[3, 4], at_least(least)).verdict(), None);
    }
    for least in [total + 1, total + (1 << 72), u128::MAX] {
        assert_eq!(
            WEIGHTED.claim(&[3, 4], at_least(least)).verdict(),
            Some(TOO_LIGHT)
        );
    }
}

#[test]
fn a_member_cannot_take_a_neighbours_weight() {
    fn check<C: KeyCurve>(group: &Group<C>) {
        let heavier = Placed {
            weight: Some(WEIGHTS[1]),
            ..group.placed(0)
        };
        assert_eq!(
            group.cheat(&[heavier], poll(), at_least(700)).verdict(),
            Some(NOT_IN_TREE)
        );
    }
    on_each_kind!(check);
}

/// Every gate holds, and `Ĉ − W` is then not the slots alone.
#[test]
fn a_member_cannot_rewrite_the_parents_weights() {
    let mut path = WEIGHTED.paths[0].clone();
    path.weights[0] = 700;
    let heavier = Placed {
        signer: Signer::new(&path, &WEIGHTED.keys[0]),
        weight: Some(700),
        ..WEIGHTED.placed(0)
    };
    assert_eq!(
        WEIGHTED.cheat(&[heavier], poll(), at_least(700)).verdict(),
        Some(NOT_IN_TREE)
    );
}

/// Every gate holds, and `Ĉ − W` is the slots with the outsider's among them. W is then not the weights alone.
#[test]
fn an_outsider_cannot_put_a_slot_into_the_parent_through_its_weights() {
    let mut path = WEIGHTED.paths[0].clone();
    let own = slot(WEIGHTED.leaves[OUTSIDER].name().0);
    let change = own - std::mem::replace(&mut path.odd[0].slots[0], own);
    let outsider = Placed {
        signer: Signer::new(&path, &WEIGHTED.keys[OUTSIDER]),
        ..WEIGHTED.placed(OUTSIDER)
    };
    let mut cheat = WEIGHTED.cheat(&[outsider], poll(), Terms::default());
    let first_base = Bases::<Pallas>::get().node_generators(1).points()[0];
    let weights = &mut cheat.witness.public.members[0]
        .weight
        .as_mut()
        .unwrap()
        .of_parent;
    *weights = (weights.to_curve() - first_base * change).to_affine();
    assert_eq!(cheat.verdict(), Some(NOT_IN_TREE));
}

/// There the parent is the root itself, with no blind.
#[test]
fn the_same_holds_at_depth_one() {
    let group = Group::<Vesta>::new(Shape::new(OUTSIDER, 1).unwrap().with_weights());
    assert_eq!(group.claim(&[0, 1], at_least(710)).verdict(), None);
    assert_eq!(
        group.claim(&[0, 1], at_least(711)).verdict(),
        Some(TOO_LIGHT)
    );
    assert_eq!(
        group.claim(&[OUTSIDER], at_least(1)).verdict(),
        Some(NOT_IN_TREE)
    );
    let heavier = Placed {
        weight: Some(WEIGHTS[1]),
        ..group.placed(0)
    };
    assert_eq!(
        group.cheat(&[heavier], poll(), at_least(700)).verdict(),
        Some(NOT_IN_TREE)
    );
}

/// Each keeps its true weight on its own row, and they share out a false one over the other rows. So
/// the two D still add up to a multiple of U.
#[test]
fn two_members_cannot_hide_weight_on_each_others_rows() {
    const GAIN: u64 = 1000;
    let heavier = Placed {
        weight: Some(WEIGHTS[0] + GAIN),
        ..WEIGHTED.placed(0)
    };
    let mut cheat = WEIGHTED.cheat(&[heavier, WEIGHTED.placed(1)], poll(), at_least(1710));
    let first_base = Bases::<Pallas>::get().node_generators(1).points()[0];
    let Witness {
        public,
        weighted_odd,
        ..
    } = &mut cheat.witness;
    for (member, change) in [-Fq::from(GAIN), Fq::from(GAIN)].into_iter().enumerate() {
        let own = &mut public.members[member].weight.as_mut().unwrap().own;
        *own = (own.to_curve() + first_base * change).to_affine();
        // A member has two odd levels, and each has three vectors.
        let opening = &mut weighted_odd.openings[6 * member + 2];
        let mut selected = opening.values().to_vec();
        selected[0] += change;
        *opening = Opening::with_blind(&selected, opening.blind());
        weighted_odd.circuits[2 * member].selected = known(&selected);
    }
    let (statement, parts) = (cheat.statement(), cheat.parts());
    let sum = WEIGHTED
        .prover
        .keys
        .sum
        .accepts(&[(statement.sum_claims(), &parts.sum)]);
    assert_eq!(sum, [true]);
    assert_eq!(cheat.verdict(), Some(NOT_IN_TREE));
}

/// Nobody checks that a listed key is `k·G`. Were the weight an attribute, this one would weigh 1,001.
#[test]
fn a_listed_key_cannot_bring_a_weight_of_its_own() {
    let key = &WEIGHTED.keys[0];
    let sly = key.public_key().0.to_curve() + leaf_generators::<Vesta>(1)[1] * Fp::from(1000);
    let sly = crate::PublicKey(sly.to_affine());
    let tree = Tree::with_keys(shape().with_weights(), &[sly.with_weight(1)]).unwrap();
    let group = Group {
        paths: vec![tree.path(&sly).unwrap()],
        prover: WEIGHTED.prover.clone(),
        keys: Vec::new(),
        attributes: Vec::new(),
        leaves: Vec::new(),
    };
    assert_eq!(group.paths[0].weight_of(&sly), Some(1));
    let claim = |weight| Placed {
        signer: Signer::new(&group.paths[0], key),
        leaf: sly,
        weight: Some(weight),
    };
    for (weight, is_in_tree) in [(1, true), (1001, false)] {
        let cheat = group.cheat(&[claim(weight)], poll(), at_least(weight.into()));
        let (statement, parts) = (cheat.statement(), cheat.parts());
        let odd = (group.prover.keys.weighted_odd).accepts(&[(statement.odd_claims(), &parts.odd)]);
        assert_eq!(odd, [is_in_tree]);
        // The key is of no use at any weight, since nobody can open it under G and H.
        assert_eq!(
            cheat.verdict_on(&cheat.signed(parts)),
            Some(WRONG_STATEMENT)
        );
    }
}

#[test]
fn the_verifiers_sum_is_part_of_the_statement() {
    let proof = WEIGHTED.claim(&[1], at_least(500)).proof();
    for least in [499, 501] {
        assert_eq!(
            WEIGHTED.verdict(poll(), &at_least(least), &proof),
            Some(WRONG_STATEMENT)
        );
    }
    assert!(
        WEIGHTED
            .verdict(poll(), &Terms::default(), &proof)
            .is_some()
    );
}

//! Cheats that would give a member more uses than the quota.

use std::collections::BTreeSet;

use ff::Field;
use halo2_proofs::circuit::Value;
use pasta_curves::Fp;

use super::*;
use crate::Condition;
use crate::proof::attributes::{commit, copies};

fn use_of_five(number: u64) -> Terms {
    Terms::default().with_quota(5).on_use(number)
}

#[test]
fn the_sixth_of_five_uses_fails() {
    fn check<C: KeyCurve>(group: &Group<C>) {
        assert_eq!(
            group.claim(&[0], use_of_five(6)).verdict(),
            Some(PAST_QUOTA)
        );
    }
    on_each_kind!(check);
}

#[test]
fn an_index_past_the_quota_cannot_be_taken_in_one_step_or_disowned() {
    let mut cheat = PLAIN.claim(&[0], use_of_five(6));
    cheat.witness.quota.circuits[0].rests[1..].fill(Value::known(Fp::from(0)));
    assert_eq!(cheat.verdict(), Some(PAST_QUOTA));

    // Every gate holds now, for a number that I does not have.
    cheat.witness.quota = PLAIN.claim(&[0], use_of_five(1)).witness.quota;
    assert_eq!(cheat.verdict(), Some(PAST_QUOTA));
}

#[test]
fn the_nullifier_must_be_that_of_the_committed_use() {
    let sixth = PLAIN.claim(&[0], use_of_five(6)).witness;
    let mut cheat = PLAIN.claim(&[0], use_of_five(1));
    cheat.witness.public.members[0].points.nullifier = sixth.public.members[0].points.nullifier;
    assert_eq!(cheat.verdict(), Some(WRONG_STATEMENT));

    // The nullifier's equation holds now, and the leaf's does not.
    cheat.witness.leaves = sixth.leaves;
    assert_eq!(cheat.verdict(), Some(WRONG_STATEMENT));
}

/// `Ĉ + t·I` would then open to other attributes, and only the quota's proof says that I has no such part.
#[test]
fn a_use_cannot_carry_a_change_of_attributes() {
    let older = Condition::at_most(0, 1900);
    let mut cheat = VESTA.claim(&[0], use_of_five(1).with_condition(older));
    let (keys, witness) = (&VESTA.prover.keys, &mut cheat.witness);
    let change = -Fp::from(100);
    let hidden = keys.leaf_bases[1] * (change * witness.scope.unwrap().stride.invert().unwrap());
    witness.public.use_index = witness
        .public
        .use_index
        .map(|index| (hidden + index).into());
    let changed = |opening: &Opening<Fp>, entry: usize| {
        let mut values = opening.values().to_vec();
        values[entry] += change;
        Opening::with_blind(&values, opening.blind())
    };
    witness.leaves[0] = changed(&witness.leaves[0], 1);
    witness.attributes[0] = changed(&witness.attributes[0], 0);
    witness.public.members[0].attributes =
        Some(commit(&keys.attribute_bases, &witness.attributes[0]));
    witness.conditions = copies(&cheat.terms.conditions, &witness.attributes);
    assert_eq!(cheat.verdict(), Some(PAST_QUOTA));
}

/// That is why all the members of a proof share one I.
#[test]
fn one_key_cannot_count_twice_by_two_of_its_uses() {
    let mut cheat = PLAIN.claim(&[0, 0], use_of_five(1));
    assert_eq!(cheat.verdict(), Some(SAME_MEMBER));
    let second = PLAIN.claim(&[0, 0], use_of_five(2)).witness;
    cheat.witness.public.members[1] = second.public.members[1].clone();
    cheat.witness.leaves[1] = second.leaves[1].clone();
    assert_eq!(cheat.verdict(), Some(WRONG_STATEMENT));
}

#[test]
fn a_proof_for_another_quota_is_invalid() {
    let proof = PLAIN.claim(&[0], use_of_five(1)).proof();
    for quota in [4, 6] {
        let terms = Terms::default().with_quota(quota);
        assert_eq!(PLAIN.verdict(poll(), &terms, &proof), Some(WRONG_STATEMENT));
    }
    assert!(PLAIN.verdict(poll(), &Terms::default(), &proof).is_some());
}

/// Without t, use 2 of k would be use 1 of k + 1.
#[test]
fn related_keys_and_other_quotas_share_no_nullifier() {
    let next = SecretKey::new(*PLAIN.keys[0].scalar() + Fp::from(1));
    let mut seen = BTreeSet::new();
    for key in [&PLAIN.keys[0], &next] {
        assert!(seen.insert(key.nullifier(b"poll").unwrap()));
        for (quota, number) in [(1, 1), (2, 1), (2, 2), (3, 1), (3, 2), (3, 3)] {
            assert!(seen.insert(key.nullifier_of_use(b"poll", quota, number).unwrap()));
        }
    }
}

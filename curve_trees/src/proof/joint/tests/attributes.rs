//! Cheats that would give a member attributes that its leaf lacks.

use super::*;
use crate::Condition;
use crate::proof::attributes::{commit, copies};

fn with(condition: Condition) -> Terms {
    Terms::default().with_condition(condition)
}

#[test]
fn a_condition_must_hold_for_every_member() {
    let cases = [
        (Condition::at_most(0, 2001), Condition::at_most(0, 2000)),
        (Condition::at_least(0, 2000), Condition::at_least(0, 2001)),
        (
            Condition::one_of(0, &[2001, 2000]),
            Condition::one_of(0, &[44, 2000]),
        ),
    ];
    for (of_both, of_one) in cases {
        assert_eq!(VESTA.claim(&[0, 1], with(of_both)).verdict(), None);
        assert_eq!(VESTA.claim(&[0, 1], with(of_one)).verdict(), Some(UNMET));
    }
}

#[test]
fn other_attributes_fail_in_the_commitment_or_behind_it() {
    fn check<C: KeyCurve>(group: &Group<C>) {
        let mut cheat = group.claim(&[1], with(Condition::at_most(0, 2000)));
        let blind = cheat.witness.attributes[0].blind();
        let older = [Opening::with_blind(group.attributes[0].values(), blind)];
        cheat.witness.conditions = copies(&cheat.terms.conditions, &older);
        assert_eq!(cheat.verdict(), Some(UNMET));

        let commitment = commit(&group.prover.keys.attribute_bases, &older[0]);
        cheat.witness.public.members[0].attributes = Some(commitment);
        assert_eq!(cheat.verdict(), Some(WRONG_STATEMENT));
    }
    on_each_kind!(check);
}

#[test]
fn the_verifiers_conditions_are_part_of_the_statement() {
    let proof = VESTA.claim(&[0], with(Condition::at_most(0, 2000))).proof();
    let others = [
        Condition::at_most(0, 2001),
        Condition::at_most(1, 2000),
        Condition::at_least(0, 2000),
        Condition::one_of(0, &[2000]),
    ];
    for other in others {
        assert_eq!(
            VESTA.verdict(poll(), &with(other), &proof),
            Some(WRONG_STATEMENT)
        );
    }
}

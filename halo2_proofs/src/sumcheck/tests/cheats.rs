//! One cheat for each piece of the protocol. Each passes a verifier that lacks the piece, and no other.

use super::plain::{ALPHA, ETA, KAPPA, LAMBDA, Plain, TAU, Trick, U, ZETA};
use super::script::Script;
use super::*;
use crate::frontend::expression::Poly;
use crate::sumcheck::description::Description;
use crate::sumcheck::wiring::{Pattern, Read, Span};

type Key = VerifyingKey<EqAffine>;

fn accepts(cheat: &Plain, vk: &Key, mut script: Script) -> bool {
    cheat.public().verify_on(vk, &mut script).is_ok()
}

/// `weak_key` and `weak_script` are the verifier without the piece. The real one gets that proof, and
/// also what the cheat makes when it plays against the real one.
#[track_caller]
fn assert_needs_the_piece(cheat: &Plain, weak_key: &Key, weak_script: Script) {
    let forged = cheat.prove(weak_key, weak_script);
    assert!(
        accepts(cheat, weak_key, forged.rewound()),
        "the cheat is no cheat"
    );
    assert!(!accepts(cheat, &KEY.vk, forged.sound()));
    assert!(!accepts(
        cheat,
        &KEY.vk,
        cheat.prove(&KEY.vk, Script::default()).sound()
    ));
}

/// A verifier whose challenge of this number is always 1.
fn without_challenge(number: usize) -> Script {
    let mut script = Script::default();
    script.given.insert(number, Fp::ONE);
    script
}

/// It claims 211, which 2·3·5·7 is not.
fn wrong_product(trick: Trick) -> Plain {
    let mut circuit = sample::<Fp>();
    circuit.products[4] += Fp::ONE;
    Plain {
        trick,
        ..Plain::new(&circuit)
    }
}

fn looking_up(digit: u64) -> Plain {
    Plain::new(&Product {
        digit: digit.into(),
        ..sample::<Fp>()
    })
}

#[test]
fn the_plain_prover_passes_when_it_is_honest_and_only_then() {
    for (plain, is_honest) in [
        (Plain::new(&sample()), true),
        (wrong_product(Trick::None), false),
        (looking_up(4), false),
    ] {
        let script = plain.prove(&KEY.vk, Script::default());
        assert_eq!(accepts(&plain, &KEY.vk, script.sound()), is_honest);
    }
}

#[test]
fn without_zeta_an_entry_of_e_makes_up_any_error() {
    assert_needs_the_piece(
        &wrong_product(Trick::RepairFromE),
        &KEY.vk,
        without_challenge(ZETA),
    );
}

#[test]
fn without_kappa_a_pre_commitment_hides_generators_of_e() {
    let mut cheat = Plain::new(&sample());
    // The last two slots stand for the same coefficient, so these cancel.
    cheat
        .vector
        .resize(KEY.vk.sizes.schedule(1).generators - 2, Fp::ZERO);
    cheat.vector.extend([Fp::ONE, -Fp::ONE]);
    assert_needs_the_piece(&cheat, &KEY.vk, without_challenge(KAPPA));
}

#[test]
fn without_the_check_for_strays_a_longer_vector_passes() {
    let mut weak = KEY.vk.clone();
    weak.wiring.strays[0].clear();
    for position in [RECORD_LEN, KEY.vk.bases.list_len - 1] {
        let mut cheat = Plain::new(&sample());
        cheat.vector.resize(position, Fp::ZERO);
        cheat.vector.push(Fp::ONE);
        assert_needs_the_piece(&cheat, &weak, Script::default());
    }
}

#[test]
fn with_masks_that_come_after_r_any_value_can_be_sent() {
    let mut weak = Script::default();
    // The cheat says which point it splits, and into what.
    weak.late = Some((usize::MAX, EqAffine::default()));
    assert_needs_the_piece(&wrong_product(Trick::SolveForMask), &KEY.vk, weak);
}

#[test]
fn without_a_fresh_multiple_a_pre_commitment_hides_u() {
    let cheat = Plain {
        multiple_of_u: Fp::from(9),
        ..Plain::new(&sample())
    };
    assert_needs_the_piece(&cheat, &KEY.vk, without_challenge(U));
}

#[test]
fn with_two_commitments_for_a_cell_the_vector_is_overwritten() {
    let mut weak = KEY.vk.clone();
    let on_the_vectors_rows = Read {
        commitment: 1,
        span: weak.wiring.spans.len(),
        is_negated: false,
    };
    weak.wiring.spans.push(Span {
        pattern: Pattern::RowWeights,
        from: 1,
        position: 1,
        len: RECORD_LEN,
    });
    weak.wiring.queries[weak.constraints.position(Poly::Advice(0).at(0))].push(on_the_vectors_rows);

    // The commitment is to 3, 5 and 7, and the gates see 3, 6 and 7.
    let mut cheat = Plain::new(&Product::new([2, 3, 6, 7]));
    cheat.vector[1] -= Fp::ONE;
    cheat.ordinary[0].extend([Fp::ZERO, Fp::ONE]);
    assert_needs_the_piece(&cheat, &weak, Script::default());
}

#[test]
fn without_a_bound_on_the_sum_an_entry_past_the_table_takes_the_error() {
    let mut weak = KEY.vk.clone();
    weak.wiring.spans[weak.wiring.sums[0].span].len = weak.bases.list_len;
    let cheat = Plain {
        trick: Trick::BalanceFractions,
        ..looking_up(4)
    };
    assert_needs_the_piece(&cheat, &weak, Script::default());
}

#[test]
fn without_the_fill_zero_is_found_in_a_table_that_lacks_it() {
    let mut weak = KEY.vk.clone();
    let (fill, _) = weak.description.fixed[0].runs.pop().unwrap();
    assert_eq!(fill, 3..weak.rows());
    assert_needs_the_piece(&looking_up(0), &weak, Script::default());
}

#[test]
fn without_alpha_a_lookups_error_cancels_a_gates() {
    // The gate is off by 1 and −1 on rows 0 and 3. Both look up 1 beside the table's 1, so the
    // fractions still add up to zero.
    let circuit = Product {
        products: [1, 3, 9, 45, 314].map(Fp::from),
        digit: Fp::ONE,
        ..Product::new([2, 3, 5, 7])
    };
    let cheat = Plain {
        trick: Trick::CancelGate,
        ..Plain::new(&circuit)
    };
    assert_needs_the_piece(&cheat, &KEY.vk, without_challenge(ALPHA));
}

#[test]
fn without_tau_errors_on_two_rows_cancel() {
    // The gate is off by 1, −5 and 4 on its last three rows.
    let mut circuit = sample::<Fp>();
    circuit.products[2] += Fp::ONE;
    circuit.products[4] += Fp::from(4);
    assert_needs_the_piece(&Plain::new(&circuit), &KEY.vk, without_challenge(TAU));
}

#[test]
fn without_eta_a_stray_entry_cancels_a_broken_copy() {
    let mut cheat = Plain::new(&sample());
    cheat.product += Fp::ONE;
    cheat.vector.push(Fp::ONE);
    assert_needs_the_piece(&cheat, &KEY.vk, without_challenge(ETA));
}

#[test]
fn without_lambda_two_stray_entries_cancel() {
    let mut cheat = Plain::new(&sample());
    cheat.vector.extend([Fp::ONE, -Fp::ONE]);
    assert_needs_the_piece(&cheat, &KEY.vk, without_challenge(LAMBDA));
}

/// Every check holds but that of the value against its column.
#[test]
fn a_value_that_is_solved_for_after_r_fails() {
    let cheat = wrong_product(Trick::SolveForValue);
    assert!(!accepts(
        &cheat,
        &KEY.vk,
        cheat.prove(&KEY.vk, Script::default()).sound()
    ));
}

/// Every check holds but the one between the two rounds.
#[test]
fn a_false_round_before_a_true_one_fails() {
    let (description, _) = Description::new(&sample::<Fp>(), 30).unwrap();
    let vk = Key::new(description, &mut |label, len| {
        Ok(Generators::new(label, len)?.points().into())
    })
    .unwrap();
    assert_eq!(vk.sizes.schedule(1).widths, [6, 5]);
    for (plain, is_honest) in [
        (Plain::new(&sample()), true),
        (wrong_product(Trick::ZeroFirstRound), false),
    ] {
        assert_eq!(
            accepts(&plain, &vk, plain.prove(&vk, Script::default()).sound()),
            is_honest
        );
    }
}

#[test]
fn a_challenge_of_zero_is_refused_by_both_sides() {
    let circuits = [sample::<Fp>()];
    let mut honest = Script::default();
    prove_on(&KEY, &circuits, 0, &mut honest).unwrap();
    for number in 0..honest.challenges_so_far {
        let mut reader = honest.rewound();
        reader.given.insert(number, Fp::ZERO);
        let mut writer = Script::default();
        writer.given = reader.given.clone();
        assert_error(
            prove_on(&KEY, &circuits, 0, &mut writer),
            "the transcript gave a challenge of zero",
        );
        assert_error(
            Public::of(&circuits).verify_on(&KEY.vk, &mut reader),
            "the proof is invalid",
        );
    }
}

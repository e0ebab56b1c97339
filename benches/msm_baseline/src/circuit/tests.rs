//! Each cheat breaks one constraint and satisfies all the others, so each constraint is needed.
//! Every cheat is checked in a tall layout and in a wide one.

mod cheat;

use curve_trees::Pallas;
use ff::{Field, PrimeField};
use halo2_proofs::committed;

use super::plan::BLOCK;
use super::table::{WINDOWS, digits};
use super::*;
use cheat::{Cheat, F, LAYOUTS, PARENT_BLIND, SELECTED, SLOTS};

/// A row in the middle of the first slot.
fn middle(cheat: &Cheat) -> usize {
    cheat.first_row(SLOTS) + 40
}

#[test]
fn an_honest_witness_passes_with_its_public_points() {
    let mut cheat = Cheat::new();
    for layout in LAYOUTS.iter() {
        assert_eq!(cheat.instance_for(layout), layout.instance(&cheat.points));
    }
    cheat.breaks_only(&[]);
    let honest = cheat.instance.clone();
    cheat.replay(0);
    assert_eq!(cheat.instance, honest);
}

#[test]
fn the_layout_is_as_documented() {
    for (lanes, k) in [(1, 15), (12, 11)] {
        let layout = Layout::<Pallas>::new(256, 1, lanes).unwrap();
        assert_eq!(layout.plan.trace_rows(), 260 * BLOCK + 1);
        assert_eq!(layout.plan.lanes(), lanes);
        with_plan(&layout.plan, || {
            let mut meta = ConstraintSystem::default();
            Sums::<Pallas>::configure(&mut meta);
            assert_eq!(meta.degree(), 5);
            assert_eq!(committed::minimum_k(&Sums::blank(&layout)).unwrap(), k);
        });
    }
}

#[test]
fn each_lane_count_is_the_fewest_for_its_k() {
    let counts = Plan::lane_counts(256, 1);
    assert_eq!(counts, [1, 2, 3, 6, 12, 24, 52]);
    for (lanes, k) in counts.into_iter().zip((9..=15).rev()) {
        let rows = |lanes| Plan::new(256, 1, lanes).unwrap().stride;
        assert!(rows(lanes) < 1 << k);
        assert!(lanes == 1 || rows(lanes - 1) > 1 << k);
    }
}

#[test]
fn a_slot_in_any_lane_can_be_selected() {
    for position in 0..PARENT_BLIND - SLOTS {
        Cheat::selecting(|slots| slots[position]).breaks_only(&[]);
    }
}

#[test]
fn a_scalar_of_255_bits_has_no_digits() {
    assert!(digits(-F::ONE).is_err());
    assert_eq!(digits(F::ZERO).unwrap(), [-7; WINDOWS]);
}

#[test]
fn a_wrong_public_point() {
    let names = ["the blinded child is public", "a sum is public"];
    for (point, name) in [0, 0, 1, 1].map(|i| names[i]).into_iter().enumerate() {
        for coordinate in 0..2 {
            let mut cheat = Cheat::new();
            let block = [0, 1, SELECTED, PARENT_BLIND][point];
            let row = cheat.closing_row(block);
            cheat.instance[row + coordinate] += F::ONE;
            cheat.breaks_only(&[name]);
        }
    }
}

#[test]
fn a_slot_that_is_not_in_the_parent() {
    let outsider = || Cheat::selecting(|_| 99.into());
    outsider().breaks_only(&["the carry ends"]);
    for from in SLOTS..=PARENT_BLIND {
        let name = if from == SLOTS {
            "the carry starts"
        } else {
            "the carry steps"
        };
        let mut cheat = outsider();
        for block in from..=PARENT_BLIND {
            let row = cheat.closing_row(block);
            cheat.rows[row].slope = F::ONE;
        }
        cheat.breaks_only(&[name]);
    }
}

#[test]
fn a_running_sum_that_starts_wherever_it_must() {
    let mut cheat = Cheat::selecting(|_| 99.into());
    let wanted = cheat.rows[cheat.closing_row(SLOTS)].z;
    let gap = wanted - cheat.rows[cheat.closing_row(SELECTED)].z;
    let scale = F::from(8).pow([WINDOWS as u64]).invert().unwrap();
    cheat.shift_z(cheat.first_row(SELECTED), gap * scale);
    cheat.replay(0);
    cheat.breaks_only(&["z starts at 1"]);
}

/// The digits of `S + p` have the running sum of `S`, and are another scalar.
#[test]
fn digits_that_wrap_the_modulus() {
    let mut cheat = Cheat::selecting(|slots| slots[0]);
    let (z, honest) = (
        cheat.rows[cheat.closing_row(SELECTED)].z,
        cheat.instance.clone(),
    );
    // The first slot is 1, so `S + p` is `p − 1` plus 2, and that carries nowhere.
    let mut bytes = (-F::ONE).to_repr();
    bytes[0] += 2;
    let bit = |i: usize| i64::from(bytes[i / 8] >> (i % 8) & 1);
    for (row, j) in (cheat.first_row(SELECTED)..).zip((0..WINDOWS).rev()) {
        let digit = bit(3 * j) + 2 * bit(3 * j + 1) + 4 * bit(3 * j + 2);
        cheat.set_digit(row, 2 * digit - 7);
    }
    cheat.replay(0);
    assert_eq!(cheat.rows[cheat.closing_row(SELECTED)].z, z);
    assert_ne!(cheat.instance, honest);
    cheat.breaks_only(&["the scalar is below 2^254"]);
}

/// A digit of 8 is e = 9, and `9 = 1 + 2a + 4b` in two ways.
#[test]
fn a_digit_of_8() {
    let ways = [
        (2, 1, "a is a bit"),
        (0, 2, "b is a bit"),
        (1, 1, "the digit"),
    ];
    for (a, b, name) in ways {
        let mut cheat = Cheat::new();
        let row = middle(&cheat);
        cheat.set_digit(row, 9);
        (cheat.rows[row].a, cheat.rows[row].b) = (a.into(), b.into());
        cheat.replay(0);
        cheat.breaks_only(&[name]);
    }
}

#[test]
fn a_point_of_another_digit() {
    let mut cheat = Cheat::new();
    let row = middle(&cheat);
    cheat.set_digit(row, 3);
    cheat.replay(0);
    cheat.set_digit(row, -3);
    cheat.replay(row + 1);
    cheat.breaks_only(&["the window's slope"]);
}

#[test]
fn a_free_slope_in_the_first_or_last_window() {
    for window in [0, WINDOWS - 1] {
        let mut cheat = Cheat::new();
        let row = cheat.first_row(PARENT_BLIND) + window;
        cheat.rows[row].slope += F::ONE;
        cheat.follow_slope(row);
        cheat.replay(row + 1);
        cheat.breaks_only(&["the window's slope"]);
    }
}

#[test]
fn a_sum_that_jumps() {
    let mut cheat = Cheat::new();
    let row = middle(&cheat);
    cheat.rows[row].y = -cheat.rows[row].y;
    cheat.replay(row);
    cheat.breaks_only(&["the next y"]);

    // Along the chord, so that y still fits.
    let mut cheat = Cheat::new();
    let slope = cheat.rows[row - 1].slope;
    cheat.rows[row].x += F::ONE;
    cheat.rows[row].y -= slope;
    cheat.replay(row);
    cheat.breaks_only(&["the next x"]);
}

#[test]
fn a_block_that_starts_elsewhere() {
    for block in 0..=PARENT_BLIND {
        // Negating y and multiplying x by a cube root of unity both stay on the curve.
        let zeta = <F as ff::WithSmallOrderMulGroup<3>>::ZETA;
        for (x, y) in [(zeta, F::ONE), (F::ONE, -F::ONE)] {
            let mut cheat = Cheat::new();
            let row = cheat.first_row(block);
            cheat.rows[row].x *= x;
            cheat.rows[row].y *= y;
            cheat.replay(row);
            cheat.breaks_only(
                &[match cheat.layout.plan.blocks[block].role.starts_a_sum() {
                    true => "a sum starts at Q",
                    false => "a sum goes on",
                }],
            );
        }
    }
}

/// The empty slot passes the selection, and must fail here.
#[test]
fn a_child_that_is_no_point() {
    let mut cheat = Cheat::new();
    (cheat.children[0], cheat.rows[TIES_ROW].x) = ([F::ZERO, F::ONE], F::ZERO);
    cheat.replay(0);
    cheat.breaks_only(&["the child is on the curve"]);
}

/// Whoever enrols a leaf can make it equal the sum of a blind's windows.
#[test]
fn a_child_that_frees_the_slope() {
    let mut cheat = Cheat::new();
    let row = cheat.closing_row(0);
    let Row { x, y, .. } = cheat.rows[row];
    (cheat.children[0], cheat.rows[TIES_ROW].x) = ([x, y], x);
    cheat.replay(0);
    cheat.rows[row].a = F::from(1234);
    cheat.publish_child(row);
    cheat.breaks_only(&["the child's x differs"]);
}

#[test]
fn a_child_that_is_not_the_tied_one() {
    for (i, name) in [
        (0, "the first child is tied"),
        (1, "the second child is tied"),
    ] {
        let mut cheat = Cheat::new();
        cheat.children[i] = cheat.children[1 - i];
        cheat.replay(0);
        cheat.breaks_only(&[name]);
    }
}

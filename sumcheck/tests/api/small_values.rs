//! Machine integers never overflow, however near their bounds the values come.

use ff::Field;
use pasta_curves::Fp;
use sumcheck::{Prover, Strategy, skip};

use crate::fixtures::*;

/// Values of `bits` bits with the signs that extrapolation magnifies most.
fn alternating(bits: u32, rows: usize, is_negative: impl Fn(usize) -> bool) -> Table<Fp> {
    let least = -1i128 << bits;
    let value = |row| if is_negative(row) { least } else { !least };
    Table::I128((0..rows).map(value).collect())
}

fn assert_fast_paths_prove(instance: &Instance<Fp>, rounds: usize) {
    let claim = instance.claim();
    for arithmetic in &ARITHMETICS[..3] {
        let prover = Prover::new().arithmetic(*arithmetic);
        let prover = prover.strategy(Strategy::SmallValue { rounds });
        let proved = prover.prove(&claim, instance.witness(), &mut transcript());
        instance
            .verify(&claim, &proved.unwrap().proof, &mut transcript())
            .unwrap();
    }
}

#[test]
fn in_a_window() {
    sweep_windows(&[(2, 1, 4)], 8);
}

#[test]
#[ignore = "slow"]
fn in_windows_of_many_shapes() {
    sweep_windows(
        &[
            (1, 3, 1),
            (2, 1, 4),
            (2, 3, 1),
            (3, 2, 3),
            (5, 1, 2),
            (9, 1, 1),
        ],
        64,
    );
}

/// Tries the products that come within `reach` bits of filling their limbs.
fn sweep_windows(shapes: &[(u32, usize, usize)], reach: u32) {
    let is_near_a_limb = |bits: u32| {
        let ends = [29, 52, 64, 87, 104, 128, 145, 156, 192, 256];
        ends.iter().any(|end| (bits..=bits + reach).contains(end))
    };
    for &(degree, rounds, terms) in shapes {
        for total in (0..=(127 * degree).min(260)).filter(|total| is_near_a_limb(*total)) {
            let mut instance = Instance::<Fp>::product(0, rounds + 3, &vec![8; degree as usize]);
            for (k, table) in (0..).zip(&mut instance.tables) {
                let is_odd = |row: usize| row.count_ones() % 2 == 1;
                *table = alternating((total + k) / degree, 8 << rounds, is_odd);
            }
            instance.terms = vec![instance.terms[0].clone(); terms];
            assert_fast_paths_prove(&instance.with_eq(), rounds);
        }
    }
}

#[test]
fn in_a_skip() {
    sweep_skips(&[(3, 5), (8, 21)]);
}

#[test]
#[ignore = "slow"]
fn in_skips_of_many_shapes() {
    sweep_skips(&[(2, 1), (3, 1), (8, 1), (23, 1), (29, 1), (44, 1), (64, 3)]);
}

fn sweep_skips(shapes: &[(usize, usize)]) {
    for &(width, step) in shapes {
        for bits in (0..128).step_by(step) {
            let variables = usize::next_power_of_two(width).ilog2() as usize + 3;
            let mut instance = Instance::<Fp>::product(0, variables, &[8; 2]);
            instance.width = width;
            let is_odd = |row: usize| row % width % 2 == 1;
            instance.tables.fill(alternating(bits, 8 * width, is_odd));
            let claim = instance.claim();
            let proofs = ARITHMETICS.map(|arithmetic| {
                let prover = Prover::new().arithmetic(arithmetic);
                skip::prove(
                    &prover,
                    &claim,
                    width,
                    instance.witness(),
                    &mut transcript(),
                )
                .unwrap()
            });
            assert!(
                proofs.iter().all(|proof| *proof == proofs[3]),
                "{width}, {bits}"
            );
        }
    }
}

#[test]
fn when_one_late_value_is_far_larger_than_the_rest() {
    let mut instance = Instance::<Fp>::product(0, 12, &[8; 2]);
    let mut values = vec![1; 1 << 12];
    values[4000] = i128::MIN;
    instance.tables.fill(Table::I128(values));
    instance.terms.push((Fp::ONE, vec![]));
    instance.assert_agree(&[Strategy::Auto]);
}

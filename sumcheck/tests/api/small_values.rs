//! Machine integers never overflow, however near their bounds the values come.

use ff::Field;
use pasta_curves::Fp;
use sumcheck::{Arithmetic, Prover, Strategy, skip};

use crate::fixtures::*;

/// Values of `bits` bits with the signs that extrapolation magnifies most.
fn alternating(bits: u32, rows: usize, is_negative: impl Fn(usize) -> bool) -> Table<Fp> {
    let least = -1i128 << bits;
    let value = |row| if is_negative(row) { least } else { !least };
    Table::I128((0..rows).map(value).collect())
}

fn assert_fast_paths_prove(instance: &Instance<Fp>, rounds: usize) {
    let claim = instance.claim();
    for arithmetic in [Arithmetic::Fastest, Arithmetic::Scalar] {
        let prover = Prover::new().arithmetic(arithmetic);
        let prover = prover.strategy(Strategy::SmallValue { rounds });
        let proved = prover.prove(&claim, instance.witness(), &mut transcript());
        instance
            .verify(&claim, &proved.unwrap().proof, &mut transcript())
            .unwrap();
    }
}

#[test]
fn in_a_window_at_every_width() {
    for (degree, rounds, terms) in [(1, 3, 1), (2, 1, 4), (2, 3, 1), (3, 2, 3), (5, 1, 2)] {
        // Each width of the product in turn, past the last that integers are used for.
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

fn is_near_a_limb(bits: u32) -> bool {
    bits % 52 >= 32 || bits % 64 >= 44
}

#[test]
fn in_a_skip_at_every_width() {
    for (width, step) in [(2, 1), (3, 1), (8, 1), (29, 5)] {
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
                proofs[0] == proofs[2] && proofs[1] == proofs[2],
                "{width}, {bits}"
            );
        }
    }
}

#[test]
fn when_one_late_value_is_far_larger_than_the_rest() {
    let mut instance = Instance::<Fp>::product(0, 13, &[8; 3]);
    let mut values = vec![1; 1 << 13];
    values[8000] = i128::MIN;
    instance.tables.fill(Table::I128(values));
    instance.terms.push((Fp::ONE, vec![]));
    instance.assert_agree(&[Strategy::Auto]);
}

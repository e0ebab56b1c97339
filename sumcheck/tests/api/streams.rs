//! Streamed witnesses, and memory budgets.

use std::cell::Cell;
use std::io;

use pasta_curves::Fp;
use sumcheck::{Error, Polynomial, Prover, Strategy, Witness};

use crate::fixtures::*;

#[test]
fn a_stream_gives_the_proof_of_its_tables() {
    for seed in 0..16 {
        let instance = Instance::<Fp>::arbitrary(seed, seed as usize % 13);
        let (claim, expected) = instance.reference();
        for strategy in [
            Strategy::Auto,
            Strategy::Textbook,
            Strategy::Streaming { k: 3 },
        ] {
            let prover = Prover::new().strategy(strategy);
            let proved = prover.prove(&claim, instance.stream(), &mut transcript());
            assert_eq!(proved.unwrap(), expected, "{seed}, {strategy:?}");
        }
    }
}

#[test]
fn smaller_budgets_take_more_passes_and_give_the_same_proof() {
    let instance = Instance::<Fp>::r1cs(1, 13, 0);
    let (claim, expected) = instance.reference();
    let prove = |budget| {
        let rows_read = Cell::new(0);
        let witness = Witness::stream(|rows, buffers| {
            rows_read.set(rows_read.get() + rows.end - rows.start);
            instance.fill(rows, buffers);
            Ok(())
        });
        let proved = Prover::new()
            .memory(budget)
            .prove(&claim, witness, &mut transcript())?;
        assert_eq!(proved, expected, "{budget}");
        Ok(rows_read.get() >> 13)
    };
    let Err(Error::BudgetTooSmall { needed, budget: 0 }) = prove(0) else {
        panic!("no prover runs in no memory");
    };
    assert!(needed < 400_000, "{needed}");
    assert!(prove(needed - 1).is_err());
    let passes = [needed, needed + 9000, 1 << 20, 1 << 21, 1 << 30].map(|b| prove(b).unwrap());
    assert_eq!((passes[0], passes[4]), (14, 2));
    assert!(passes[1] < 14 && passes[2] <= passes[1], "{passes:?}");
}

#[test]
fn a_strategy_that_cannot_keep_to_the_budget_is_refused_before_any_reading() {
    let claim = Polynomial::product(48, 2).unwrap().sums_to(Fp::from(0));
    for strategy in [
        Strategy::Linear,
        Strategy::Textbook,
        Strategy::SmallValue { rounds: 3 },
    ] {
        let witness = Witness::stream(|_, _| unreachable!());
        let refused = Prover::new()
            .strategy(strategy)
            .prove(&claim, witness, &mut transcript());
        assert!(matches!(
            refused,
            Err(Error::BudgetTooSmall {
                budget: 0x4000_0000,
                ..
            })
        ));
    }
}

#[test]
fn a_failing_stream_is_an_error() {
    let instance = Instance::<Fp>::product(2, 13, &[1, 1]);
    let (claim, prover) = (instance.claim(), Prover::new().strategy(Strategy::Linear));
    let witness = Witness::stream(|rows, buffers| {
        instance.fill(rows.clone(), buffers);
        match rows.contains(&4096) {
            true => Err(io::Error::other("the disk is gone")),
            false => Ok(()),
        }
    });
    let failed = prover.prove(&claim, witness, &mut transcript());
    assert_refused(failed, "the stream failed at row 4096: the disk is gone");

    let witness = Witness::stream(|rows, buffers| {
        instance.fill(rows, &mut buffers[..1]);
        Ok(())
    });
    let failed = prover.prove(&claim, witness, &mut transcript());
    assert_refused(failed, "the stream left column 1 unfilled at row 0");
}

#[test]
fn a_stream_that_changes_on_any_later_pass_is_noticed() {
    let [first, later] = [3, 4].map(|seed| Instance::<Fp>::product(seed, 4, &[0, 0]));
    for (strategy, passes) in [(Strategy::Linear, 2), (Strategy::LogSpace, 5)] {
        for honest_passes in 1..passes {
            let mut started = 0;
            let witness = Witness::stream(|rows, buffers| {
                started += usize::from(rows.start == 0);
                [&first, &later][usize::from(started > honest_passes)].fill(rows, buffers);
                Ok(())
            });
            let prover = Prover::new().strategy(strategy);
            let failed = prover.prove(&first.claim(), witness, &mut transcript());
            assert_refused(failed, "the stream of claim 0 changed between passes");
        }
    }
}

#[test]
fn a_column_may_change_its_type_from_range_to_range() {
    let integers = Instance::<Fp>::product(5, 13, &[8, 8]);
    let (claim, expected) = integers.reference();
    let mut calls = 0;
    let witness = Witness::stream(|rows, buffers| {
        integers.fill(rows, buffers);
        calls += 1;
        if calls % 3 == 0 {
            let elements = Vec::from_iter(buffers[0].u64().iter().map(|&bit| Fp::from(bit)));
            buffers[0].field().copy_from_slice(&elements);
        }
        Ok(())
    });
    let prover = Prover::new().strategy(Strategy::Linear);
    assert_eq!(
        prover.prove(&claim, witness, &mut transcript()).unwrap(),
        expected
    );
}

#[cfg(feature = "multicore")]
#[test]
fn many_threads_give_the_same_proof_while_the_stream_uses_their_pool() {
    let instance = Instance::<Fp>::product(6, 13, &[2, 2]);
    let (claim, expected) = instance.reference();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(5);
    pool.build().unwrap().install(|| {
        for budget in [1 << 22, 1 << 30] {
            let witness = Witness::stream(|rows, buffers| {
                rayon::broadcast(|_| ());
                instance.fill(rows, buffers);
                Ok(())
            });
            let prover = Prover::new()
                .memory(budget)
                .strategy(Strategy::Streaming { k: 4 });
            assert_eq!(
                prover.prove(&claim, witness, &mut transcript()).unwrap(),
                expected
            );
        }
    });
}

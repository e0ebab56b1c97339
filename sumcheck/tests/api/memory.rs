//! The memory budget, against an allocator that counts.
#![allow(unsafe_code, reason = "an allocator")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::env;
use std::process::Command;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use pasta_curves::Fp;
use sumcheck::{Error, Prover, Strategy, skip};

use crate::fixtures::*;
use crate::skip::in_runs;

static IN_USE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let before = IN_USE.fetch_add(layout.size(), Relaxed);
        PEAK.fetch_max(before + layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        IN_USE.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
#[ignore = "slow"]
fn no_prover_exceeds_its_budget() {
    // Other tests allocate too, so this one runs again in a process of its own.
    if env::var_os("SUMCHECK_TEST_ALONE").is_none() {
        let mut alone = Command::new(env::current_exe().unwrap());
        alone.args(["--ignored", "no_prover_exceeds_its_budget"]);
        assert!(
            alone
                .env("SUMCHECK_TEST_ALONE", "1")
                .status()
                .unwrap()
                .success()
        );
        return;
    }
    for instance in [
        Instance::<Fp>::r1cs(0, 18, 0),
        Instance::r1cs(1, 18, 7),
        Instance::product(2, 17, &[2]),
        Instance::product(3, 12, &[1; 32]),
        in_runs(Instance::r1cs(4, 17, 2), 10),
        in_runs(Instance::r1cs(5, 16, 0), 64),
    ] {
        for strategy in [
            Strategy::Auto,
            Strategy::Textbook,
            Strategy::SmallValue { rounds: 2 },
            Strategy::Streaming { k: 2 },
            Strategy::LogSpace,
        ] {
            assert_keeps_to_budgets(&instance, strategy);
        }
    }
    // Long enough that the search considers a window too large for the budget.
    let one_column = Instance::product(6, 19, &[1]);
    let terms = vec![(Fp::from(1), vec![0; 32])];
    assert_keeps_to_budgets(
        &Instance {
            terms,
            ..one_column
        },
        Strategy::Auto,
    );
}

fn assert_keeps_to_budgets(instance: &Instance<Fp>, strategy: Strategy) {
    let claim = instance.claim();
    let prove = |budget| {
        let (prover, stream) = (
            Prover::new().strategy(strategy).memory(budget),
            instance.stream(),
        );
        match instance.width {
            1 => prover.prove(&claim, stream, &mut transcript()).map(drop),
            width => skip::prove(&prover, &claim, width, stream, &mut transcript()).map(drop),
        }
    };
    let Err(Error::BudgetTooSmall { needed, .. }) = prove(0) else {
        panic!("no prover runs in no memory");
    };
    for budget in [needed, 2 * needed, 5 * needed, 16 * needed] {
        let before = IN_USE.load(Relaxed);
        PEAK.store(before, Relaxed);
        prove(budget).unwrap();
        let used = (PEAK.load(Relaxed) - before) as u64;
        assert!(used <= budget, "{strategy:?}: {used} of {budget}");
    }
}

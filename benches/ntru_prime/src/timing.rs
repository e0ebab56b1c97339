//! Interleaved medians of operations that are too short to time one by one.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use harness::timing::median_figures;

const ROUNDS: usize = 201;
/// Of one sample, in microseconds.
const LENGTH: f64 = 300.0;

/// Runs an operation some number of times. `None` stands for one that this machine lacks.
pub type Job<'a> = Option<Box<dyn FnMut(usize) + 'a>>;

pub fn job<'a, R>(mut operation: impl FnMut() -> R + 'a) -> Job<'a> {
    Some(Box::new(move |times| {
        for _ in 0..times {
            black_box(&black_box(&mut operation)());
        }
    }))
}

/// For one operation of each job, or NaN.
pub fn microseconds<const N: usize>(mut jobs: [Job<'_>; N]) -> Result<[f64; N]> {
    let mut sample = |i: usize, times: usize| {
        let Some(job) = &mut jobs[i] else {
            return f64::NAN;
        };
        // Not timed: the job before may have emptied the caches and the branch predictor.
        job(1);
        let start = Instant::now();
        job(times);
        start.elapsed().as_secs_f64() * 1e6 / times as f64
    };
    let times: [usize; N] =
        std::array::from_fn(|i| (LENGTH / sample(i, 4)).clamp(1.0, 1e4) as usize);
    median_figures(ROUNDS, |i| Ok(sample(i, times[i])))
}

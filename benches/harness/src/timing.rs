//! Medians of interleaved runs, so that a busy moment slows every side alike.

use std::time::Instant;

use anyhow::Result;

pub type Job<'a> = &'a mut dyn FnMut() -> Result<()>;

/// Each job's median in milliseconds, after one round that is not counted.
pub fn medians<const N: usize>(rounds: usize, jobs: [Job<'_>; N]) -> Result<[f64; N]> {
    medians_by_index(rounds, |i| jobs[i]())
}

/// As [`medians`], for the jobs `job(0), …, job(N − 1)`.
pub fn medians_by_index<const N: usize>(
    rounds: usize,
    mut job: impl FnMut(usize) -> Result<()>,
) -> Result<[f64; N]> {
    (0..N).try_for_each(&mut job)?;
    median_figures(rounds, |i| milliseconds(|| job(i)))
}

/// The medians of `measure(0), …, measure(N − 1)`, taken in turns.
pub fn median_figures<const N: usize>(
    rounds: usize,
    measure: impl FnMut(usize) -> Result<f64>,
) -> Result<[f64; N]> {
    let medians = median_list(N, rounds, measure)?;
    Ok(std::array::from_fn(|i| medians[i]))
}

/// As [`median_figures`], for a number of jobs that is known only at run time.
pub fn median_list(
    jobs: usize,
    rounds: usize,
    mut measure: impl FnMut(usize) -> Result<f64>,
) -> Result<Vec<f64>> {
    let mut samples = vec![Vec::new(); jobs];
    for round in 0..rounds {
        // The order rotates, so that no job always inherits another's cache.
        for i in (0..jobs).map(|i| (i + round) % jobs) {
            samples[i].push(measure(i)?);
        }
    }
    let median = |mut figures: Vec<f64>| {
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    };
    Ok(samples.into_iter().map(median).collect())
}

pub fn milliseconds(job: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    job()?;
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

//! Forks that are made only if they cover enough data.

use crate::{run_both, threads};

/// Less data than this is not worth another thread's waking.
pub const GRAIN_BYTES: usize = 1 << 16;

/// Runs both jobs, side by side if they cover more than a grain of `bytes`.
pub fn join(bytes: usize, first: &mut (dyn FnMut() + Send), second: &mut (dyn FnMut() + Send)) {
    if bytes > GRAIN_BYTES && threads() > 1 {
        run_both(first, second);
    } else {
        first();
        second();
    }
}

/// Moves a job into the pool once, so that each of its forks does not wake the pool anew.
pub fn enter<T: Send>(bytes: usize, job: impl FnOnce() -> T + Send) -> T {
    let (mut job, mut result) = (Some(job), None);
    join(bytes, &mut || result = job.take().map(|f| f()), &mut || ());
    result.expect("the job ran")
}

/// Calls `job(start, pieces)` on aligned pieces of slices of one length. Each piece but the last
/// is a multiple of `unit` long, and one item stands for `item_bytes` of work.
pub fn for_each_piece<T: Send, const M: usize>(
    slices: [&mut [T]; M],
    unit: usize,
    item_bytes: usize,
    job: &(dyn Fn(usize, [&mut [T]; M]) + Sync),
) {
    split(slices, 0, unit, item_bytes, job);
}

fn split<T: Send, const M: usize>(
    slices: [&mut [T]; M],
    start: usize,
    unit: usize,
    item_bytes: usize,
    job: &(dyn Fn(usize, [&mut [T]; M]) + Sync),
) {
    let length = slices[0].len();
    let bytes = length.saturating_mul(item_bytes);
    if bytes <= GRAIN_BYTES || length <= unit {
        return job(start, slices);
    }
    let middle = length.div_ceil(unit) / 2 * unit;
    let mut halves = slices.map(|slice| slice.split_at_mut(middle));
    let mut lows = Some(halves.each_mut().map(|half| std::mem::take(&mut half.0)));
    let mut highs = Some(halves.map(|half| half.1));
    let run = |side: Option<[&mut [T]; M]>, start| {
        side.into_iter()
            .for_each(|side| split(side, start, unit, item_bytes, job));
    };
    join(bytes, &mut || run(lows.take(), start), &mut || {
        run(highs.take(), start + middle)
    });
}

//! The in-circuit MSM in each of its layouts, and the search for the one that proves fastest.

use anyhow::{Error, Result};
use harness::timing::{median_list, milliseconds};

type Outcome<T> = Result<T, msm_baseline::Error>;

pub struct Layout<S> {
    pub lanes: usize,
    pub system: S,
}

/// From one lane up.
pub struct Layouts<S>(Vec<Layout<S>>);

impl<S> Layouts<S> {
    pub fn new(lane_counts: Vec<usize>, build: impl Fn(usize) -> Outcome<S>) -> Result<Self> {
        let layout = |lanes| build(lanes).map(|system| Layout { lanes, system });
        let layouts: Outcome<_> = lane_counts.into_iter().map(layout).collect();
        Ok(Self(layouts.map_err(Error::from_boxed)?))
    }

    pub fn all(&self) -> &[Layout<S>] {
        &self.0
    }

    pub fn tall(&self) -> &Layout<S> {
        &self.0[0]
    }

    /// Also returns each layout's median time. The caller times the winner afresh, since the least
    /// of several noisy figures is too low.
    pub fn fastest(
        &self,
        rounds: usize,
        prove: impl Fn(&S) -> Outcome<Vec<u8>>,
    ) -> Result<(&Layout<S>, Vec<f64>)> {
        let times = median_list(self.0.len(), rounds, |i| {
            milliseconds(|| {
                prove(&self.0[i].system)
                    .map(drop)
                    .map_err(Error::from_boxed)
            })
        })?;
        let winner = (0..times.len()).min_by(|&a, &b| times[a].total_cmp(&times[b]));
        Ok((&self.0[winner.unwrap_or(0)], times))
    }
}

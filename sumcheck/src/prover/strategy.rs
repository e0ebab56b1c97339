//! The algorithms that a prover can be told to use.

use crate::Error;
use crate::error::check_range;
use crate::limits;

/// How to prove a sum of `M = 2^ℓ` terms of degree d. All give the same proof.
///
/// Space is on top of buffers whose size does not depend on M. All but
/// [`Textbook`](Self::Textbook) split eq (§6), multiply as in §4 and use machine integers in the
/// first pass where the values allow it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// The schedule that should be fastest for this witness, within the memory budget.
    #[default]
    Auto,
    /// One round at a time, on tables of `M/2` rows: the paper's `OptLinearTime`.
    Linear,
    /// The first `rounds` rounds from one pass (§5.1), then tables of `M/2^rounds` rows.
    SmallValue {
        /// At least 1, and `(d + 1)^rounds` at most [`limits::MAX_WINDOW_POINTS`].
        rounds: usize,
    },
    /// A few passes of growing windows (§5.2), then tables of at most `M^(1/k)` rows.
    Streaming {
        /// At least 2.
        k: usize,
    },
    /// A baseline: `d²·M` multiplications on tables of up to M rows, with eq as one of them (Figure 4).
    Textbook,
    /// A baseline: one pass for each round, and no tables (Figure 5).
    LogSpace,
    /// A baseline: streaming with `2^(d·v)` products for a window of v rounds (Figure 6), in place
    /// of §4. It takes degrees up to 12.
    CrossProduct {
        /// At least 2.
        k: usize,
    },
}

impl Strategy {
    pub(crate) fn check(self) -> Result<(), Error> {
        match self {
            Self::SmallValue { rounds } => check_range(
                "the number of batched rounds",
                rounds,
                1,
                limits::MAX_VARIABLES,
            ),
            Self::Streaming { k } | Self::CrossProduct { k } => check_range("k", k, 2, usize::MAX),
            _ => Ok(()),
        }
    }
}

//! The circuits that every back end proves.

use clap::ValueEnum;
use rand::SeedableRng;
use rand::rngs::StdRng;

pub const MERKLE_DEPTH: usize = 32;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Workload {
    /// A Poseidon Merkle path of depth 32, at k = 11
    Merkle,
    /// One Orchard action, at k = 11
    Orchard,
    /// Four lookups on every row, at k = 14
    Lookups14,
    /// The same at k = 17
    Lookups17,
}

impl Workload {
    pub fn k(self) -> u32 {
        match self {
            Self::Merkle | Self::Orchard => 11,
            Self::Lookups14 => 14,
            Self::Lookups17 => 17,
        }
    }

    /// No proof repeats, since an MSM may merge equal points. So the large circuits' batches have
    /// only as many as are timed.
    pub const fn batch_size(self) -> usize {
        match self {
            Self::Merkle | Self::Orchard => 100,
            Self::Lookups14 => 7,
            Self::Lookups17 => 3,
        }
    }
}

/// A circuit with its witness, and its one instance column.
pub struct Case<Circuit, F> {
    pub k: u32,
    pub circuit: Circuit,
    pub instance: Vec<F>,
}

/// Witnesses are seeded, so that one back end's proofs can be given to another.
pub fn seeded() -> StdRng {
    StdRng::seed_from_u64(0)
}

//! Upstream as an oracle: each side must accept what the other makes, and refuse what it refuses.

mod action;
mod agreement;
mod back_ends;
mod changed;
mod gadgets;
mod mock;
mod openings;
mod orchard_circuit;
mod proofs;
mod random_circuit;

use halo2_proofs::arithmetic::CurveAffine;
use halo2_proofs::transcript::{Blake2bWrite, Challenge255};
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;
// The names under which `action` finds its crates.
#[expect(
    clippy::single_component_path_imports,
    reason = "a child needs the name"
)]
use {halo2_proofs as halo2, orchard};

fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

fn writer<C>() -> Blake2bWrite<Vec<u8>, C, Challenge255<C>>
where
    C: CurveAffine<ScalarExt: ff::FromUniformBytes<64>>,
{
    Blake2bWrite::init(Vec::new())
}

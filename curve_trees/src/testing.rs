//! Seeded keys and trees for the unit tests.

use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

use crate::{KeyCurve, PublicKey, SecretKey, Shape, Tree};

macro_rules! on_both_curves {
    ($test:ident) => {{
        $test::<crate::Vesta>();
        $test::<crate::Pallas>();
    }};
}
pub(crate) use on_both_curves;

macro_rules! on_key_curves {
    ($test:ident) => {{
        crate::testing::on_both_curves!($test);
        $test::<crate::Secp256k1>();
        $test::<crate::Ed25519>();
    }};
}
pub(crate) use on_key_curves;

macro_rules! on_node_curves {
    ($test:ident) => {{
        crate::testing::on_both_curves!($test);
        $test::<crate::Secp256k1>();
        $test::<crate::curve::Secq256k1>();
        $test::<crate::curve::Helios>();
        $test::<crate::curve::Selene>();
    }};
}
pub(crate) use on_node_curves;

pub(crate) fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub(crate) fn key<C: KeyCurve>(i: usize) -> SecretKey<C> {
    SecretKey::generate(rng(1_000_000 + i as u64))
}

/// The public keys of `key(0)` to `key(count − 1)`.
pub(crate) fn members<C: KeyCurve>(count: usize) -> Vec<PublicKey<C>> {
    (0..count).map(|i| key(i).public_key()).collect()
}

pub(crate) fn tree<C: KeyCurve>(arity: usize, depth: usize, count: usize) -> Tree<C> {
    Tree::with_keys(Shape::new(arity, depth).unwrap(), &members(count)).unwrap()
}

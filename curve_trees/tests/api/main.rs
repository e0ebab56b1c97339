//! The crate as its users see it.

mod armor;
mod attributes;
mod database;
mod existing_keys;
mod formats;
mod frozen;
mod joint;
mod proofs;
mod samples;
mod weights;

use curve_trees::{Curve, SecretKey, Shape, Tree};
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

fn group<C: Curve>(arity: usize, depth: usize, count: u64) -> (Vec<SecretKey<C>>, Tree<C>) {
    let keys: Vec<_> = (0..count).map(|i| SecretKey::generate(rng(i))).collect();
    let members: Vec<_> = keys.iter().map(SecretKey::public_key).collect();
    let tree = Tree::new(Shape::new(arity, depth).unwrap(), &members).unwrap();
    (keys, tree)
}

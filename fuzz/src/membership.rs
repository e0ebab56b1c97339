//! A small group, and the checksums of `docs/formats/keys-and-trees.md`.

use curve_trees::{PublicKey, SecretKey, Shape};

pub fn shape() -> Shape {
    Shape::new(3, 2).unwrap()
}

pub fn keys() -> Vec<SecretKey> {
    let mut rng = crate::rng();
    Vec::from_iter((0..6).map(|_| SecretKey::generate(&mut rng)))
}

pub fn members() -> Vec<PublicKey> {
    keys().iter().map(SecretKey::public_key).collect()
}

pub fn hash(purpose: &str, parts: &[&[u8]]) -> [u8; 64] {
    let mut parameters = blake2b_simd::Params::new();
    let mut state = parameters.personal(b"curve_trees-v1").to_state();
    for part in [&[purpose.as_bytes()], parts].concat() {
        state.update(&(part.len() as u64).to_le_bytes());
        state.update(part);
    }
    *state.finalize().as_array()
}

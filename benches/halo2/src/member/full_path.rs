//! A path on which every node is full, as in a tree filled to capacity.
//!
//! Empty slots would flatter the prover, whose MSMs skip zeros. A real tree of 2^32 members is too
//! large to build, so this writes the path's stored form, as `docs/formats.md` gives it.
//! The depth is at least 2.

use std::iter::repeat_with;

use anyhow::{Context, Result};
use curve_cycles::{helios, secq256k1, selene};
use curve_trees::{
    KeyCurve, KeyKind, Leaf, Pallas, Path, PublicKey, Secp256k1, Shape, Tree, Vesta,
};
use ff::{Field, PrimeField};
use group::Curve;
use halo2_arith::Weierstrass;
use halo2_zkfft::{Generators, Opening};

/// The frame and the shape.
const HEADER_LEN: usize = 15;
const CHECKSUM_LEN: usize = 32;

/// The members are all in its lowest node. With weights, theirs are random.
pub fn full_path<C: KeyCurve>(shape: Shape, members: &[Leaf<C>]) -> Result<Path<C>> {
    let strangers = repeat_with(|| PublicKey::from_bytes(&rand::random())).flatten();
    let leaves = members.iter().copied().chain(strangers.map(Leaf::from));
    let weigh = |leaf: Leaf<C>| match shape.has_weights() {
        true => leaf.with_weight(rand::random()),
        false => leaf,
    };
    let leaves: Vec<_> = leaves.take(shape.arity()).map(weigh).collect();

    // In the tree of those, the lowest node is followed by a count of 1 and that node's slot.
    let alone = Tree::with_keys(shape, &leaves)?
        .path(&leaves[0].name())?
        .to_bytes();
    let (lowest, higher) = alone.split_at(HEADER_LEN + 4 + 32 * shape.arity());
    let (mut bytes, mut slot) = (lowest.to_vec(), higher[4..][..32].to_vec());
    let weights = &higher[(4 + 32) * (shape.depth() - 1)..higher.len() - CHECKSUM_LEN];
    let writers = match C::KIND {
        KeyKind::Secp256k1 => [write_node::<secq256k1::Affine>, write_node::<Secp256k1>],
        KeyKind::Ed25519 => [write_node::<selene::Affine>, write_node::<helios::Affine>],
        _ => [write_node::<Pallas>, write_node::<Vesta>],
    };
    for write in writers.iter().cycle().take(shape.depth()).skip(1) {
        slot = write(&mut bytes, shape.arity(), &slot)?;
    }
    bytes.extend(weights);
    let mut hash = blake2b_simd::Params::new()
        .personal(b"curve_trees-v1")
        .to_state();
    for part in [b"checksum", &bytes[..]] {
        hash.update(&(part.len() as u64).to_le_bytes()).update(part);
    }
    bytes.extend(&hash.finalize().as_bytes()[..CHECKSUM_LEN]);
    Ok(Path::from_bytes(&bytes)?)
}

/// Writes random slots and the child's, and returns their node's own slot.
fn write_node<C: Weierstrass>(bytes: &mut Vec<u8>, arity: usize, child: &[u8]) -> Result<Vec<u8>> {
    let mut encoding = <C::Scalar as PrimeField>::Repr::default();
    encoding.as_mut().copy_from_slice(child);
    let mut slots: Vec<_> = (0..arity)
        .map(|_| C::Scalar::random(&mut rand::rng()))
        .collect();
    slots[rand::random_range(0..arity)] =
        C::Scalar::from_repr_vartime(encoding).context("the child's slot is out of range")?;

    bytes.extend((arity as u32).to_le_bytes());
    for slot in &slots {
        bytes.extend(slot.to_repr().as_ref());
    }
    let generators = Generators::<C>::new("curve_trees/v1/node", arity)?;
    let node = generators.commit_vartime(&Opening::with_blind(&slots, C::Scalar::ZERO))?;
    let offset = Generators::<C>::point("curve_trees/v1/offset", 0)?;
    let shifted = (node.point().to_curve() + offset).to_affine();
    let [x, _] = shifted.to_xy().context("the node has no slot")?;
    Ok(x.to_repr().as_ref().into())
}

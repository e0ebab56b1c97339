//! A path on which every node is full, as in a tree filled to capacity.
//!
//! Empty slots would flatter the prover, whose MSMs skip zeros. A real tree of 2^32 members is too
//! large to build, so this writes the path's stored form, as `docs/formats.md` gives it.

use anyhow::{Context, Result};
use curve_trees::{Curve, Pallas, Path, PublicKey, Shape, Vesta};
use ff::{Field, PrimeField};
use group::GroupEncoding;
use halo2_zkfft::{Generators, Opening};

pub fn full_path(shape: Shape, member: &PublicKey) -> Result<Path> {
    let (arity, depth) = (shape.arity() as u32, shape.depth() as u8);
    let mut bytes = [&b"ctreeB\x01V"[..], &arity.to_le_bytes(), &[depth, 1, 0]].concat();
    let mut node = member.to_bytes();
    for height in 1..=depth {
        node = match height % 2 {
            1 => write_parent::<Vesta>(&mut bytes, arity, &node)?,
            _ => write_parent::<Pallas>(&mut bytes, arity, &node)?,
        };
    }
    let mut hash = blake2b_simd::Params::new()
        .personal(b"curve_trees-v1")
        .to_state();
    for part in [b"checksum", &bytes[..]] {
        hash.update(&(part.len() as u64).to_le_bytes()).update(part);
    }
    bytes.extend(&hash.finalize().as_bytes()[..32]);
    Ok(Path::from_bytes(&bytes)?)
}

/// Writes random slots and the child's, and returns their node.
fn write_parent<C: Curve>(bytes: &mut Vec<u8>, arity: u32, child: &[u8; 32]) -> Result<[u8; 32]> {
    let child = C::from_bytes(child)
        .into_option()
        .context("the child is no point")?;
    let offset = Generators::<C>::new("curve_trees/v1/offset", 1)?.points()[0];
    let shifted: C = (child + offset).into();
    let mut slots: Vec<_> = (0..arity)
        .map(|_| C::Base::random(&mut rand::rng()))
        .collect();
    slots[rand::random_range(0..arity as usize)] = *shifted.coordinates().unwrap().x();

    bytes.extend(arity.to_le_bytes());
    bytes.extend(slots.iter().flat_map(PrimeField::to_repr));
    let generators = Generators::<C::Other>::new("curve_trees/v1/node", slots.len())?;
    let parent = generators.commit_vartime(&Opening::with_blind(&slots, C::Base::ZERO))?;
    Ok(parent.point().to_bytes())
}

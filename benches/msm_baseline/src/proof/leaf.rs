//! Opens the blinded leaf `k·G + δ·H` by Okamoto's Σ-protocol, and signs all that comes before.

use curve_trees::Curve;
use ff::{Field, FromUniformBytes, PrimeField};
use halo2_arith::msm_vartime;
use rand::CryptoRng;

use super::hash;
use crate::Error;

/// The challenge, and a response for each secret.
pub type LeafProof = [[u8; 32]; 3];

pub fn prove<C: Curve>(
    seal: &[u8; 64],
    [g, h]: [C; 2],
    [key, blind]: [C::Scalar; 2],
    rng: &mut impl CryptoRng,
) -> LeafProof {
    let [a, b] = [(); 2].map(|()| C::Scalar::random(rng));
    let e = challenge::<C>(seal, g * a + h * b);
    [e, a + e * key, b + e * blind].map(|scalar| scalar.to_repr())
}

pub fn verify<C: Curve>(
    seal: &[u8; 64],
    [g, h]: [C; 2],
    leaf: C,
    proof: LeafProof,
) -> Result<(), Error> {
    let scalars = proof.map(|bytes| C::Scalar::from_repr(bytes).into_option());
    let [Some(e), Some(for_key), Some(for_blind)] = scalars else {
        return Err("a scalar is out of range".into());
    };
    let mask = msm_vartime([(for_key, g), (for_blind, h), (-e, leaf)]);
    match challenge::<C>(seal, mask) == e {
        true => Ok(()),
        false => Err("the leaf is not opened".into()),
    }
}

fn challenge<C: Curve>(seal: &[u8; 64], mask: C::Curve) -> C::Scalar {
    let mask: C = mask.into();
    C::Scalar::from_uniform_bytes(&hash(&[b"leaf", seal, &mask.to_bytes()]))
}

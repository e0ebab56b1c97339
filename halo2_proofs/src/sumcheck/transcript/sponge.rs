//! The hashing of Halo2's BLAKE2b transcript, on any curve.

use std::io;

use ff::{FromUniformBytes, PrimeField};

use super::as_scalars;
use crate::codec::hash;
use crate::sumcheck::Curve;

const CHALLENGE: u8 = 0;
const POINT: u8 = 1;
const SCALAR: u8 = 2;

#[derive(Clone, Debug)]
pub(in crate::sumcheck) struct Sponge(blake2b_simd::State);

impl Sponge {
    pub(in crate::sumcheck) fn new() -> Self {
        Self(
            blake2b_simd::Params::new()
                .personal(b"Halo2-Transcript")
                .to_state(),
        )
    }

    pub(in crate::sumcheck) fn absorb_scalar<F: PrimeField>(&mut self, scalar: F) {
        self.0.update(&[SCALAR]).update(scalar.to_repr().as_ref());
    }

    pub(super) fn absorb_context<F: PrimeField>(&mut self, context: &[u8]) {
        for scalar in as_scalars::<F>(&hash("context", [context])) {
            self.absorb_scalar(scalar);
        }
    }

    pub(super) fn absorb_point<C: Curve>(&mut self, point: C) -> io::Result<()> {
        let identity = || io::Error::other("a transcript does not take the identity");
        let [x, y] = point.to_xy().ok_or_else(identity)?;
        self.0
            .update(&[POINT])
            .update(x.to_repr().as_ref())
            .update(y.to_repr().as_ref());
        Ok(())
    }

    pub(super) fn squeeze_bytes(&mut self) -> [u8; 64] {
        *self.0.update(&[CHALLENGE]).finalize().as_array()
    }

    pub(in crate::sumcheck) fn squeeze<F: FromUniformBytes<64>>(&mut self) -> F {
        F::from_uniform_bytes(&self.squeeze_bytes())
    }
}

//! The calls into Halo2, as pointers. Halo2 is then compiled for each curve in this crate, and not
//! again in every crate that uses it, at that crate's level of optimisation.

use std::any::Any;

use rand_chacha::ChaCha20Rng;

use super::half::{Claims, Half, HalfProver, HalfVerifier, Step};
use crate::{Curve, Error, Pallas, Vesta};

/// Found by their type, so that a curve need not know how its halves are proved.
static BACKENDS: [&(dyn Any + Sync); 2] = [&Backend::<Vesta>::CALLS, &Backend::<Pallas>::CALLS];

pub(super) struct Backend<C: Curve> {
    pub(super) prover: fn(usize) -> Result<HalfProver<C>, Error>,
    pub(super) verifier: fn(usize) -> Result<HalfVerifier<C>, Error>,
    pub(super) prove: Prove<C>,
    pub(super) accepts: fn(&HalfVerifier<C>, &[Half<'_, C>]) -> Vec<bool>,
}

type Prove<C> =
    fn(&HalfProver<C>, &Claims<'_, C>, Vec<Step<C>>, ChaCha20Rng) -> Result<Vec<u8>, Error>;

impl<C: Curve> Backend<C> {
    /// Only `BACKENDS` may name this: generic code that did would compile Halo2 wherever it is used.
    const CALLS: Self = Self {
        prover: HalfProver::new,
        verifier: HalfVerifier::new,
        prove: HalfProver::prove,
        accepts: HalfVerifier::accepts,
    };
}

pub(super) fn backend<C: Curve>() -> &'static Backend<C> {
    let found = BACKENDS
        .iter()
        .find_map(|&entry| <dyn Any>::downcast_ref(entry));
    found.expect("`Curve` is sealed, and each of its types is listed")
}

//! Halo2's parameters for the smallest circuit, which serves every arity up to 505.
//!
//! Deriving them takes longer than a proof, so the crate has a copy. Nobody has to trust it: the
//! test below derives them again.

use halo2_proofs::poly::commitment::Params;

use crate::curve::LeafCurve;
use crate::{Curve, Vesta};

const STORED_K: u32 = 9;

pub(super) fn parameters<C: Curve>(k: u32) -> Params<C> {
    match k {
        STORED_K => Params::read(&mut stored::<C>()).expect("the copy is whole"),
        _ => Params::new(k),
    }
}

/// What `Params::write` gives.
fn stored<C: Curve>() -> &'static [u8] {
    match C::TAG {
        Vesta::TAG => include_bytes!("parameters/vesta.bin"),
        _ => include_bytes!("parameters/pallas.bin"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Pallas;
    use crate::circuit::Level;
    use crate::curve::NodeCurve;

    fn check<C: Curve + NodeCurve>() {
        let mut derived = Vec::new();
        Params::<C>::new(STORED_K).write(&mut derived).unwrap();
        assert!(derived == stored::<C>());
        assert_eq!(
            [2, 505, 506].map(Level::<C>::k),
            [STORED_K, STORED_K, STORED_K + 1]
        );
    }

    #[test]
    fn the_copies_are_the_hashed_parameters() {
        check::<Vesta>();
        check::<Pallas>();
    }
}

//! The first generators of a node. Hashing them takes longer than checking a proof does, so the crate
//! has a copy. Nobody has to trust it: the test below derives them again.

use halo2_arith::decode_points_vartime;
use halo2_proofs::committed::Generators;

use super::{Curve, NODE_LABEL, Sealed, Vesta};

/// `width` generators, of which `known` are the first. It is within the limit on generators.
pub(super) fn extended<C: Curve>(known: &[C], width: usize) -> Generators<C> {
    let Some(encodings) = stored::<C>().get(known.len()..width) else {
        return Generators::new(NODE_LABEL, width).expect("an arity is within the limit");
    };
    let decoded = decode_points_vartime::<C>(encodings).into_iter();
    let decoded = decoded.map(|point| point.expect("the copy is whole"));
    let points: Vec<_> = known.iter().copied().chain(decoded).collect();
    Generators::from_trusted_copy(NODE_LABEL, &points)
}

fn stored<C: Curve>() -> &'static [[u8; 32]] {
    let bytes: &[u8] = match C::TAG {
        Vesta::TAG => include_bytes!("vesta.bin"),
        _ => include_bytes!("pallas.bin"),
    };
    bytes.as_chunks().0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::on_both_curves;

    #[test]
    fn the_copies_are_the_hashed_generators() {
        fn check<C: Curve>() {
            assert_eq!(stored::<C>().len(), 512);
            let first = extended::<C>(&[], 5);
            for width in [5, 512, 513] {
                assert_eq!(
                    extended(first.points(), width),
                    Generators::new(NODE_LABEL, width).unwrap()
                );
            }
        }
        on_both_curves!(check);
    }
}

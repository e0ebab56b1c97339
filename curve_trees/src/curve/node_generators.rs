//! The first generators of a node. Hashing them takes longer than checking a proof does, so the crate
//! has a copy. Nobody has to trust it: the test below derives them again.

use halo2_arith::decode_points_vartime;
use halo2_proofs::committed::Generators;

use super::{NODE_LABEL, NodeCurve};

/// How many each curve's copy has.
pub(crate) const STORED: usize = 512;

/// `width` generators, of which `known` are the first. It is within the limit on generators.
pub(super) fn extended<C: NodeCurve>(known: &[C], width: usize) -> Generators<C> {
    if width > STORED {
        return Generators::new(NODE_LABEL, width).expect("an arity is within the limit");
    }
    let encodings: Vec<_> = (known.len()..width).map(stored::<C>).collect();
    let decoded = decode_points_vartime::<C>(&encodings).into_iter();
    let decoded = decoded.map(|point| point.expect("the copy is whole"));
    let points: Vec<_> = known.iter().copied().chain(decoded).collect();
    Generators::from_trusted_copy(NODE_LABEL, &points)
}

fn stored<C: NodeCurve>(index: usize) -> C::Repr {
    let mut encoding = C::Repr::default();
    let len = encoding.as_ref().len();
    (encoding.as_mut()).copy_from_slice(&C::STORED_GENERATORS[index * len..][..len]);
    encoding
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::on_node_curves;

    #[test]
    fn the_copies_are_the_hashed_generators() {
        fn check<C: NodeCurve>() {
            let first = extended::<C>(&[], 5);
            let hashed = extended(first.points(), STORED + 1);
            for width in [5, STORED] {
                let copy = extended(first.points(), width);
                assert_eq!(copy.points(), &hashed.points()[..width]);
            }
            assert_eq!(first, Generators::new(NODE_LABEL, 5).unwrap());
        }
        on_node_curves!(check);
    }
}

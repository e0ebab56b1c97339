//! Derives a Cantor basis. The map x ↦ x² + x is linear over GF(2), so each step is an elimination.

use std::iter;

use crate::BinaryField;

pub(crate) fn derive_basis<F: BinaryField>() -> Vec<F> {
    // Entry i is an image whose highest bit is i, with its preimage.
    let mut pivots = vec![None; F::BITS];
    // Bit 0 is the map's kernel. Leaving it out picks one of the two roots.
    for bit in 1..F::BITS {
        let mut unit = F::ZERO;
        unit.words_mut()[bit / 64] = 1 << (bit % 64);
        let (image, preimage) = eliminate(&pivots, unit.square() + unit, unit);
        if let Some(top) = highest_bit(image) {
            pivots[top] = Some((image, preimage));
        }
    }
    let root = |&beta: &F| {
        let (rest, root) = eliminate(&pivots, beta, F::ZERO);
        (rest == F::ZERO).then_some(root)
    };
    iter::successors(Some(F::ONE), root).take(F::BITS).collect()
}

fn eliminate<F: BinaryField>(pivots: &[Option<(F, F)>], mut image: F, mut preimage: F) -> (F, F) {
    while let Some(pivot) = highest_bit(image).and_then(|top| pivots[top]) {
        image += pivot.0;
        preimage += pivot.1;
    }
    (image, preimage)
}

fn highest_bit<F: BinaryField>(element: F) -> Option<usize> {
    let word = element.words().iter().rposition(|&word| word != 0)?;
    Some(64 * word + element.words()[word].ilog2() as usize)
}

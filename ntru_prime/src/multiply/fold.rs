//! From a product in `R[x]` to its residue modulo `x^761 − x − 1`.

use crate::element::{Element, P, ROWS};
use crate::simd::{LANES, Modular, Rows, kernel, window};

/// A product's 1521 coefficients, with room for the longest cyclic ring.
pub(crate) type Product = Rows<102>;

/// `x^(761 + i) = x^i + x^(i + 1)`. Coefficients must be below 2^15/3.
pub(crate) fn fold<S: Modular>(s: S, residue: &mut Element, product: &Product) {
    let out = &mut *residue;
    kernel!(s, {
        let mut below = s.splat(0);
        for i in 0..ROWS {
            let high = s.load(window(product.as_flattened(), P + LANES * i));
            let sum = s.load(&product[i]) + high + s.slide_up(below, high);
            s.store(&mut out[i], s.freeze(sum));
            below = high;
        }
    });
    residue.clear_padding();
}

//! Square roots of many elements, for `p − 1 = 2^S·T` with an odd T.
//!
//! With `r = a^((T+1)/2)` and `a^T = g^e`, where g has order `2^S`, the root is `r·g^(−e/2)`. The
//! lanes take the powers, and e is read a digit at a time from a table of roots of unity.

use ff::PrimeField;
use prime_lanes::{Representation, Words, words};

use super::Engine;
use crate::per_type;
use crate::poly::powers;

/// Digits have the base `B = 2^width`, and there are `S/width` of them.
struct RootTables<F> {
    width: usize,
    /// `g^(−i·B^j)` at `[j][i]`.
    inverses: Vec<Vec<F>>,
    /// The words of each B-th root of unity `g^(i·2^S/B)` with i, in order.
    logarithms: Vec<(Words, u8)>,
}

impl<F: PrimeField> RootTables<F> {
    fn new(representation: &Representation) -> Self {
        let two_adicity = F::S as usize;
        let width = (1..=8)
            .rfind(|&width| two_adicity.is_multiple_of(width))
            .unwrap_or(1);
        let table = |g: F, place: usize| -> Vec<_> {
            let step = (0..width * place).fold(g, |power, _| power.square());
            powers(step).take(1 << width).collect()
        };
        let places = two_adicity / width;
        let unity = table(F::ROOT_OF_UNITY, places - 1);
        let unity = unity.iter().map(|root| representation.words(root));
        let mut logarithms: Vec<_> = unity.zip(0..=u8::MAX).collect();
        logarithms.sort_unstable();
        Self {
            width,
            inverses: (0..places)
                .map(|place| table(F::ROOT_OF_UNITY_INV, place))
                .collect(),
            logarithms,
        }
    }

    /// `value·g^(−e·B^skipped)`, for the digits of e.
    fn divide(&self, value: F, digits: &[u8], skipped: usize) -> F {
        let tables = digits.iter().zip(&self.inverses[skipped..]);
        tables.fold(value, |value, (&digit, table)| {
            value * table[usize::from(digit)]
        })
    }

    /// 0 for anything that is no B-th root of unity.
    fn logarithm(&self, words: Words) -> u8 {
        let found = self
            .logarithms
            .binary_search_by_key(&words, |entry| entry.0);
        found.map_or(0, |at| self.logarithms[at].1)
    }

    /// Halves the number that has these digits.
    fn halve(&self, digits: &mut [u8]) {
        for j in 0..digits.len() {
            let next_bit = digits.get(j + 1).map_or(0, |next| next & 1);
            digits[j] = digits[j] >> 1 | next_bit << (self.width - 1);
        }
    }
}

impl Engine {
    /// A square root of each square among these coordinates, and anything for other values.
    pub(crate) fn square_roots<F: PrimeField>(&self, values: &[F]) -> Vec<F> {
        let representation = &self.field.representation;
        let tables = per_type::get_or_init(|| RootTables::<F>::new(representation));
        let places = tables.inverses.len();
        let mut roots = values.to_vec();
        // `(T − 1)/2`.
        let exponent = words::shift_right(representation.modulus().words(), F::S as usize + 1);
        self.field.raise(&mut roots, exponent);

        // `unity[j]` is `g^(e·B^j)`.
        let mut unity = vec![roots.clone()];
        for ((root, power), value) in roots.iter_mut().zip(&mut unity[0]).zip(values) {
            *root *= value;
            *power *= *root;
        }
        for j in 1..places {
            unity.push(unity[j - 1].clone());
            self.field
                .raise(&mut unity[j], [1 << tables.width, 0, 0, 0]);
        }
        let mut e = vec![0; places];
        for (i, root) in roots.iter_mut().enumerate() {
            for j in 0..places {
                // Without the lower digits of e, only digit j is left in this power.
                let skipped = places - 1 - j;
                let power = tables.divide(unity[skipped][i], &e[..j], skipped);
                e[j] = tables.logarithm(representation.words(&power));
            }
            tables.halve(&mut e);
            *root = tables.divide(*root, &e, 0);
        }
        roots
    }
}

#[cfg(test)]
mod tests {
    use ff::Field;
    use pasta_curves::{EpAffine, EqAffine};

    use super::*;
    use crate::CurveAffine;
    use crate::testing::awkward_scalars;

    fn check<C: CurveAffine>() {
        let of_unity = (0..32).map(|j| C::Base::ROOT_OF_UNITY.pow_vartime([1 << j]));
        let roots = awkward_scalars::<C::Base>().into_iter().chain(of_unity);
        let squares: Vec<_> = roots.map(|root| root.square()).collect();
        for engine in Engine::all::<C>() {
            let found = engine.square_roots(&squares[..61]);
            assert!(
                found
                    .iter()
                    .map(Field::square)
                    .eq(squares[..61].iter().copied())
            );
        }
    }

    #[test]
    fn every_kernel_finds_the_root_of_every_square() {
        check::<EpAffine>();
        check::<EqAffine>();
    }
}

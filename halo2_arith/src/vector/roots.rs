//! Square roots of many elements, for `p − 1 = 2^32·T`.
//!
//! With `r = a^((T+1)/2)` and `a^T = g^e`, where g has order `2^32`, the root is `r·g^(−e/2)`. The
//! kernel takes the powers, and e is read a byte at a time from a table of the 256th roots of unity.

use ff::PrimeField;

use super::Arrays;
use super::Words;
use super::arrays::LANES;
use super::simd::{stored, stored_mut};
use crate::poly::powers;

pub(super) struct RootTables {
    /// `g^(−i·256^j)` at `[j][i]`, as stored.
    inverses: [Vec<Words>; 4],
    /// The first stored word of `g^(i·256³)` with i, in order.
    logarithms: Vec<(u64, u8)>,
}

impl RootTables {
    fn new<F: PrimeField>() -> Self {
        let table = |g: F, j: usize| -> Vec<_> {
            let values: Vec<_> = powers(g.pow_vartime([1 << (8 * j)])).take(256).collect();
            stored(&values).to_vec()
        };
        let unity = table(F::ROOT_OF_UNITY, 3);
        let mut logarithms: Vec<_> = unity.iter().map(|words| words[0]).zip(0..=255).collect();
        logarithms.sort_unstable();
        Self {
            inverses: std::array::from_fn(|j| table(F::ROOT_OF_UNITY_INV, j)),
            logarithms,
        }
    }

    /// `value·g^(−e·256^skipped)`, for the bytes of e.
    fn divide<F: PrimeField>(&self, value: F, bytes: &[u8], skipped: usize) -> F {
        let mut factor = [F::ZERO];
        let tables = bytes.iter().zip(&self.inverses[skipped..]);
        tables.fold(value, |value, (&byte, table)| {
            stored_mut(&mut factor)[0] = table[usize::from(byte)];
            value * factor[0]
        })
    }
}

impl Arrays {
    /// A square root of each nonzero square, and anything for other values.
    pub(crate) fn square_roots<F: PrimeField>(&self, values: &[F]) -> Vec<F> {
        let tables = self.root_tables.get_or_init(RootTables::new::<F>);
        let modulus = self.base.modulus;
        let half_t =
            std::array::from_fn(|i| modulus[i] >> 33 | modulus.get(i + 1).unwrap_or(&0) << 31);
        let mut roots = values.to_vec();
        roots.resize(values.len().next_multiple_of(LANES), F::ONE);
        self.raise(&mut roots, half_t);

        // `unity[j]` is `g^(e·256^j)`.
        let mut unity = vec![roots.clone()];
        for ((root, power), value) in roots.iter_mut().zip(&mut unity[0]).zip(values) {
            *root *= value;
            *power *= *root;
        }
        for j in 1..4 {
            unity.push(unity[j - 1].clone());
            self.raise(&mut unity[j], [256, 0, 0, 0]);
        }
        roots.truncate(values.len());
        for (i, root) in roots.iter_mut().enumerate() {
            let mut e = [0; 4];
            for j in 0..4 {
                let word = stored(&[tables.divide(unity[3 - j][i], &e[..j], 3 - j)])[0][0];
                let found = tables
                    .logarithms
                    .binary_search_by_key(&word, |entry| entry.0);
                e[j] = found.map_or(0, |at| tables.logarithms[at].1);
            }
            *root = tables.divide(*root, &(u32::from_le_bytes(e) / 2).to_le_bytes(), 0);
        }
        roots
    }
}

#[cfg(test)]
mod tests {
    use pasta_curves::{Fp, Fq};

    use super::*;
    use crate::testing::awkward_scalars;

    fn check<F: PrimeField>() {
        let tables = RootTables::new::<F>();
        assert!(
            tables
                .logarithms
                .windows(2)
                .all(|pair| pair[0].0 < pair[1].0)
        );
        let of_unity = (0..32).map(|j| F::ROOT_OF_UNITY.pow_vartime([1 << j]));
        let roots = awkward_scalars::<F>().into_iter().chain(of_unity);
        let squares: Vec<_> = roots.skip(1).map(|root| root.square()).collect();
        for arrays in Arrays::all::<F>() {
            let found = arrays.square_roots(&squares);
            assert!(found.iter().map(F::square).eq(squares.iter().copied()));
        }
    }

    #[test]
    fn every_kernel_finds_the_root_of_every_square() {
        check::<Fp>();
        check::<Fq>();
    }
}

//! Polynomials in one variable, as their values at 0, 1, 2, …

use ff::{Field, PrimeField};

/// Lagrange's weights, for up to some number of nodes.
#[derive(Clone)]
pub(super) struct Lagrange<F> {
    inverse_factorials: Vec<F>,
}

impl<F: PrimeField> Lagrange<F> {
    pub(super) fn new(most_nodes: usize) -> Self {
        let factorial: F = (1..=most_nodes as u64).map(F::from).product();
        let last = factorial.invert().expect("a curve's order is large");
        let mut inverse_factorials = vec![last; most_nodes + 1];
        for i in (0..most_nodes).rev() {
            inverse_factorials[i] = inverse_factorials[i + 1] * F::from(i as u64 + 1);
        }
        Self { inverse_factorials }
    }

    /// `scale·L_i(r)` for each of n nodes, so that `Σ_i L_i(r)·p(i) = p(r)`:
    ///
    /// ```text
    /// L_i(r) = Π_(j<i) (r − j)/i! · Π_(j>i) (j − r)/(n − 1 − i)!
    /// ```
    pub(super) fn weights(&self, nodes: usize, r: F, scale: F) -> Vec<F> {
        let inverse_factorials = &self.inverse_factorials[..nodes];
        let mut weights = Vec::with_capacity(nodes);
        let mut product = scale;
        let mut gap = r;
        for inverse in inverse_factorials {
            weights.push(product * inverse);
            product *= gap;
            gap -= F::ONE;
        }
        product = F::ONE;
        gap = -gap;
        for (weight, inverse) in weights.iter_mut().rev().zip(inverse_factorials) {
            *weight *= product * inverse;
            gap -= F::ONE;
            product *= gap;
        }
        weights
    }
}

/// `Π_(t<nodes) (r − t)`.
pub(super) fn vanishing<F: PrimeField>(nodes: usize, r: F) -> F {
    (0..nodes as u64).map(|t| r - F::from(t)).product()
}

/// Appends the next values of the polynomial of least degree through `values`, until there are `len`.
///
/// Its differences of the highest order are constant, so this takes only additions.
pub(super) fn extrapolate<F: Field>(values: &mut Vec<F>, len: usize) {
    let known = values.len();
    if known >= len {
        return;
    }
    let first = values[0];
    if values
        .iter()
        .all(|&value| (value - first).is_zero_vartime())
    {
        return values.resize(len, first);
    }
    // From the highest order down to the value itself, all at the last node.
    let mut differences = values.clone();
    for order in 1..known {
        for i in 0..known - order {
            differences[i] = differences[i + 1] - differences[i];
        }
    }
    for _ in known..len {
        let mut sum = differences[0];
        for difference in &mut differences[1..] {
            sum += *difference;
            *difference = sum;
        }
        values.push(sum);
    }
}

#[cfg(test)]
mod tests {
    use halo2_arith::poly::{evaluate, inner_product};
    use rand_chacha::ChaCha8Rng;
    use rand_core::SeedableRng;

    use super::*;
    use crate::pasta::Fp;

    #[test]
    fn weights_and_differences_agree_with_the_coefficients() {
        let rng = &mut ChaCha8Rng::seed_from_u64(0);
        let lagrange = Lagrange::new(20);
        for (nodes, coefficients) in [(1, 1), (2, 2), (7, 1), (7, 3), (20, 20)] {
            let p: Vec<_> = (0..coefficients).map(|_| Fp::random(rng)).collect();
            let plain: Vec<_> = (0..50).map(|t| evaluate(&p, Fp::from(t))).collect();
            let mut values = plain[..nodes].to_vec();
            for r in [Fp::random(rng), Fp::ZERO, Fp::from(nodes as u64 - 1)] {
                let weights = lagrange.weights(nodes, r, Fp::from(3));
                assert_eq!(
                    inner_product(&weights, &values),
                    evaluate(&p, r) * Fp::from(3)
                );
            }
            extrapolate(&mut values, plain.len());
            assert_eq!(values, plain);
        }
    }
}

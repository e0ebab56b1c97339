//! Polynomials as slices of coefficients, lowest degree first.

use std::any::TypeId;

use ff::Field;
use pasta_curves::deferred::DeferredField;
use pasta_curves::{Fp, Fq};
use prime_lanes::stored;

use crate::vector::{Arrays, LANES};

/// Below this, setting a kernel up costs more than it saves.
const MIN_VECTOR_LEN: usize = 32;

/// Yields `1, x, x², …`.
pub fn powers<F: Field>(x: F) -> impl Iterator<Item = F> + Clone {
    std::iter::successors(Some(F::ONE), move |power| Some(*power * x))
}

/// Returns `p(x)`.
pub fn evaluate<F: Field>(p: &[F], x: F) -> F {
    let horner = |p: &[F], top: F| p.iter().rev().fold(top, |sum, c| sum * x + c);
    match arrays_for::<F>(p.len()) {
        Some(arrays) => {
            let (low, high) = p.split_at(p.len() % LANES);
            horner(low, arrays.evaluate(high, x))
        }
        None => horner(p, F::ZERO),
    }
}

fn arrays_for<F: Field>(len: usize) -> Option<&'static Arrays> {
    (len >= MIN_VECTOR_LEN).then(Arrays::best::<F>).flatten()
}

/// Returns `Σ a[i]·b[i]`, as far as the shorter goes.
pub fn inner_product<F: Field>(a: &[F], b: &[F]) -> F {
    match TypeId::of::<F>() {
        id if id == TypeId::of::<Fp>() => reduced_once::<Fp, F>(a, b),
        id if id == TypeId::of::<Fq>() => reduced_once::<Fq, F>(a, b),
        _ => a.iter().zip(b).map(|(a, b)| *a * b).sum(),
    }
}

/// The inner product in one of Pasta's fields, which F is. Half the cost of a product is its reduction.
fn reduced_once<Pasta: DeferredField, F: Field>(a: &[F], b: &[F]) -> F {
    let [a, b] = [a, b].map(|values| stored::elements::<Pasta>(stored::words(values)));
    let mut sum = Pasta::Accumulator::default();
    for (a, b) in a.iter().zip(b) {
        Pasta::mul_accumulate(&mut sum, a, b);
    }
    stored::from_words(stored::to_words(Pasta::reduce(sum)))
}

/// Adds `factor · addend` to `sum`, which grows if it is the shorter.
pub fn add_scaled<F: Field>(sum: &mut Vec<F>, factor: F, addend: &[F]) {
    if sum.len() < addend.len() {
        sum.resize(addend.len(), F::ZERO);
    }
    match factor == F::ONE {
        true => (sum.iter_mut().zip(addend)).for_each(|(sum, addend)| *sum += addend),
        false => add_multiples(&mut sum[..addend.len()], factor, addend),
    }
}

/// [`add_scaled`] for slices of one length.
#[doc(hidden)]
pub fn add_multiples<F: Field>(sum: &mut [F], factor: F, addend: &[F]) {
    let mut rest = sum.len();
    if let Some(arrays) = arrays_for::<F>(rest) {
        rest %= LANES;
        arrays.add_scaled(&mut sum[rest..], factor, &addend[rest..]);
    }
    for (sum, addend) in sum[..rest].iter_mut().zip(addend) {
        *sum += factor * addend;
    }
}

/// Inverts each value that is not zero, with one inversion and three products for each.
#[doc(hidden)]
pub fn invert_all_vartime<F: Field>(values: &mut [F]) {
    let mut product = F::ONE;
    let mut earlier_products = Vec::with_capacity(values.len());
    for value in values.iter().filter(|value| !value.is_zero_vartime()) {
        earlier_products.push(product);
        product *= value;
    }
    if earlier_products.is_empty() {
        return;
    }
    let mut inverse = product.invert().expect("no factor is zero");
    let nonzero = values.iter_mut().filter(|value| !value.is_zero_vartime());
    for (value, earlier) in nonzero.rev().zip(earlier_products.into_iter().rev()) {
        (*value, inverse) = (inverse * earlier, inverse * *value);
    }
}

/// Replaces `p` by `(p − p(root)) / (X − root)`, keeping its length.
pub fn divide_by_linear<F: Field>(p: &mut [F], root: F) {
    let mut carry = F::ZERO;
    for coefficient in p.iter_mut().rev() {
        let next = carry * root + *coefficient;
        *coefficient = std::mem::replace(&mut carry, next);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::scalars;

    #[test]
    fn evaluation_is_the_sum_over_powers() {
        for len in [0, 9, 32, 45] {
            let (p, x) = (scalars(len, 1), scalars(1, 2)[0]);
            let plain = inner_product(&p, &powers(x).take(50).collect::<Vec<_>>());
            assert_eq!(evaluate(&p, x), plain);
        }
    }

    #[test]
    fn division_drops_only_the_remainder() {
        let (p, at) = (scalars(9, 1), scalars(2, 2));
        let (root, x) = (at[0], at[1]);
        let mut quotient = p.clone();
        divide_by_linear(&mut quotient, root);
        assert_eq!(
            evaluate(&quotient, x) * (x - root) + evaluate(&p, root),
            evaluate(&p, x)
        );
    }

    #[test]
    fn reducing_once_gives_the_plain_inner_product() {
        fn check<F: ff::PrimeField>() {
            let values = crate::testing::awkward_scalars::<F>();
            for shift in 0..=values.len() {
                let plain: F = values
                    .iter()
                    .zip(&values[shift..])
                    .map(|(&a, b)| a * b)
                    .sum();
                assert_eq!(inner_product(&values, &values[shift..]), plain);
            }
        }
        check::<Fp>();
        check::<Fq>();
    }

    #[test]
    fn inverting_together_is_inverting_each() {
        let mut values = crate::testing::awkward_scalars::<Fp>();
        let plain: Vec<_> = values.iter().map(|x| x.invert().unwrap_or(*x)).collect();
        invert_all_vartime(&mut values);
        assert_eq!(values, plain);
    }

    #[test]
    fn a_short_sum_grows() {
        let (mut sum, addend, at) = (scalars(2, 1), scalars(45, 2), scalars(2, 3));
        let expected = evaluate(&sum, at[0]) + at[1] * evaluate(&addend, at[0]);
        add_scaled(&mut sum, at[1], &addend);
        assert_eq!(evaluate(&sum, at[0]), expected);
    }
}

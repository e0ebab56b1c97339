//! One round of the textbook prover, over one block.

use ff::PrimeField;

use crate::Polynomial;

/// Pairs of rows that take each step together, so that the multiplications can overlap.
const STRIP: usize = 16;

/// The block's share of the round's values at `0, 1, …, degree`. The first is left zero unless it is
/// wanted. `tables` are the columns and then any eq.
pub(super) fn values<F: PrimeField>(
    polynomial: &Polynomial<F>,
    tables: &[&[F]],
    wants_zero: bool,
) -> Vec<F> {
    let strip = STRIP.min(tables[0].len() / 2);
    let mut totals = vec![F::ZERO; polynomial.degree() + 1];
    let [mut values, mut slopes] = [(); 2].map(|()| vec![vec![F::ZERO; strip]; tables.len()]);
    let mut summand = Summand::new(polynomial, strip);
    for start in (0..tables[0].len()).step_by(2 * strip) {
        for (point, total) in totals.iter_mut().enumerate().skip(usize::from(!wants_zero)) {
            for ((values, slopes), table) in values.iter_mut().zip(&mut slopes).zip(tables) {
                let lines = values
                    .iter_mut()
                    .zip(slopes)
                    .zip(table[start..].as_chunks().0);
                match point {
                    0 => lines.for_each(|((value, _), &[low, _])| *value = low),
                    1 => lines.for_each(|((value, slope), &[low, high])| {
                        (*value, *slope) = (high, high - low);
                    }),
                    _ => lines.for_each(|((value, slope), _)| *value += *slope),
                }
            }
            summand.at(&values).iter().for_each(|value| *total += value);
        }
    }
    totals
}

struct Summand<'a, F> {
    polynomial: &'a Polynomial<F>,
    /// For each term, whether its coefficient is 1 and whether it is −1. Those cost no product.
    units: Vec<(bool, bool)>,
    has_constant: bool,
    sums: Vec<F>,
    products: Vec<F>,
}

impl<'a, F: PrimeField> Summand<'a, F> {
    fn new(polynomial: &'a Polynomial<F>, strip: usize) -> Self {
        let coefficients = polynomial.terms.iter().map(|term| term.coefficient);
        Self {
            polynomial,
            units: coefficients.map(|c| (c == F::ONE, c == -F::ONE)).collect(),
            has_constant: !polynomial.constant.is_zero_vartime(),
            sums: vec![F::ZERO; strip],
            products: vec![F::ZERO; strip],
        }
    }

    /// The polynomial at each row of a strip.
    fn at(&mut self, values: &[Vec<F>]) -> &[F] {
        let multiply = |products: &mut [F], factor: &[F]| {
            products.iter_mut().zip(factor).for_each(|(a, b)| *a *= b);
        };
        for (i, (term, &unit)) in self.polynomial.terms.iter().zip(&self.units).enumerate() {
            self.products.copy_from_slice(&values[term.factors[0]]);
            for &column in &term.factors[1..] {
                multiply(&mut self.products, &values[column]);
            }
            if i == 0 && unit.0 && !self.has_constant {
                std::mem::swap(&mut self.sums, &mut self.products);
                continue;
            } else if i == 0 {
                self.sums.fill(self.polynomial.constant);
            }
            let pairs = self.sums.iter_mut().zip(&self.products);
            match unit {
                (true, _) => pairs.for_each(|(sum, product)| *sum += product),
                (_, true) => pairs.for_each(|(sum, product)| *sum -= product),
                _ => pairs.for_each(|(sum, product)| *sum += term.coefficient * product),
            }
        }
        if let Some(eq) = values.get(self.polynomial.columns) {
            multiply(&mut self.sums, eq);
        }
        &self.sums
    }
}

//! Commitments to instance columns, which both sides compute.

use ff::Field;
use halo2_arith::{parallel, short_sums_vartime, to_affine_vartime};

use crate::arithmetic::CurveAffine;
use crate::poly::commitment::Params;

/// Columns with no more nonzero rows than this are best summed side by side.
const MAX_SHORT_LEN: usize = 16;

/// Each circuit's columns, none longer than the parameters allow.
pub(crate) type Instances<'a, F> = &'a [&'a [&'a [F]]];

/// One list of commitments for each circuit.
pub(crate) fn commit<C: CurveAffine>(
    params: &Params<C>,
    instances: Instances<'_, C::Scalar>,
) -> Vec<Vec<C>> {
    commit_many(&[(params, instances)]).remove(0)
}

/// [`commit`] for many proofs at once.
pub(crate) fn commit_many<C: CurveAffine>(
    proofs: &[(&Params<C>, Instances<'_, C::Scalar>)],
) -> Vec<Vec<Vec<C>>> {
    let mut columns = Vec::new();
    for &(params, instances) in proofs {
        columns.extend(
            instances
                .iter()
                .copied()
                .flatten()
                .map(|&values| (params, values)),
        );
    }
    let terms = parallel::map(&columns, |(params, values)| short_terms(params, values));
    let short: Vec<_> = terms.iter().flatten().collect();
    let len = short.iter().map(|terms| terms.len()).max().unwrap_or(0);
    let term = |i: usize, t: usize| short[i].get(t).copied().unwrap_or_default();
    let mut short = short_sums_vartime(short.len(), len, term).into_iter();

    let long = columns
        .iter()
        .zip(&terms)
        .filter(|(_, terms)| terms.is_none());
    let long = parallel::map(&long.collect::<Vec<_>>(), |((params, values), _)| {
        params.commit_values(values, C::Scalar::ONE)
    });
    let mut long = to_affine_vartime(&long).into_iter();
    let mut points = terms.iter().filter_map(|terms| match terms {
        Some(_) => short.next(),
        None => long.next(),
    });
    let mut circuit = |columns: &&[&[C::Scalar]]| points.by_ref().take(columns.len()).collect();
    let proof =
        |(_, instances): &(_, Instances<'_, _>)| instances.iter().map(&mut circuit).collect();
    proofs.iter().map(proof).collect()
}

/// The terms of a column's commitment, if they are few.
fn short_terms<C: CurveAffine>(
    params: &Params<C>,
    values: &[C::Scalar],
) -> Option<Vec<(C::Scalar, C)>> {
    let generators = params.generators();
    let terms = values.iter().zip(generators.lagrange_points());
    let terms = terms
        .filter(|term| !term.0.is_zero_vartime())
        .take(MAX_SHORT_LEN + 1);
    let mut terms: Vec<_> = terms.map(|(&value, &point)| (value, point)).collect();
    (terms.len() <= MAX_SHORT_LEN).then(|| {
        terms.push((C::Scalar::ONE, generators.blinding_base()));
        terms
    })
}

#[cfg(test)]
mod tests {
    use group::Curve;

    use super::*;
    use crate::pasta::{EqAffine, Fp};

    #[test]
    fn short_and_long_columns_keep_their_places() {
        let (small, large) = (Params::<EqAffine>::new(5), Params::new(6));
        let values: Vec<_> = (0..30)
            .map(|i| Fp::from(i % 7) * Fp::from(11).invert().unwrap())
            .collect();
        let columns: Vec<_> = (0..30).map(|i| &values[..i * 7 % 30]).collect();
        let (first, second) = ([&columns[..3], &[], &columns[3..9]], [&columns[9..]]);
        let proofs = [(&small, &first[..]), (&small, &[]), (&large, &second)];
        let plain = proofs.map(|(params, instances)| {
            let commit = |values: &&[Fp]| params.commit_values(values, Fp::ONE).to_affine();
            let circuit = |columns: &&[&[Fp]]| columns.iter().map(commit).collect::<Vec<_>>();
            instances.iter().map(circuit).collect::<Vec<_>>()
        });
        assert_eq!(commit_many(&proofs), plain);
    }
}

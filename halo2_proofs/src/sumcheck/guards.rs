//! What fixed columns switch off, and the circuits that key generation refuses for lack of that.

use ff::{Field, PrimeField};
use upstream::plonk::Circuit;

use super::description::{Description, Extent};
use super::sizes::padded_rows;
use crate::error::Error;
use crate::frontend::expression::{Challenges, Expr, Leaf, Node, Poly, Query};
use crate::frontend::synthesis::Layout;

/// At any k, at least so many rows that no circuit can use lie between Zcash's last row and its first.
const UNUSABLE_ROWS: i64 = 6;

/// Lays a circuit out, unless this back end cannot prove it as Zcash's would.
pub(super) fn describe<F: PrimeField>(
    circuit: &impl Circuit<F>,
) -> Result<(Description<F>, Layout<F>), Error> {
    let extent = Extent::of(circuit)?;
    let (description, layout) = Description::new(circuit, extent.rows)?;
    check_rotations(&description, extent.used)?;
    check_padding(&description, extent.used)?;
    Ok((description, layout))
}

/// The expression's value when some queries are zero, or `None` if that may still depend on others.
fn value_without<F: Field>(expression: &Expr<F>, is_zero: impl Fn(Query) -> bool) -> Option<F> {
    value_given(expression, |query| is_zero(query).then_some(F::ZERO))
}

/// The same, when some queries have any known values.
fn value_given<F: Field>(expression: &Expr<F>, known: impl Fn(Query) -> Option<F>) -> Option<F> {
    let product = |a: Option<F>, b: Option<F>| match (a, b) {
        (Some(a), Some(b)) => Some(a * b),
        _ => a.or(b).filter(F::is_zero_vartime),
    };
    expression.fold(|node: Node<F, Option<F>>| match node {
        Node::Leaf(Leaf::Constant(value)) => Some(value),
        Node::Leaf(Leaf::Query(query)) => known(query),
        Node::Leaf(_) => None,
        Node::Negated(a) => Some(-a?),
        Node::Scaled(a, factor) => product(a, Some(factor)),
        Node::Sum(a, b) => Some(a? + b?),
        Node::Product(a, b) => product(a, b),
    })
}

fn is_fixed(query: Query) -> bool {
    matches!(query.poly, Poly::Fixed(_))
}

/// Whether the constraint holds whatever the cells are, as a committed column's marker does.
pub(super) fn always_holds<F: Field>(constraint: &Expr<F>) -> bool {
    value_without(constraint, |_| false) == Some(F::ZERO)
}

/// A fixed column that switches the constraint off. A selector is written first or last.
pub(super) fn guard<F: Field>(constraint: &Expr<F>) -> Option<Query> {
    let mut fixed = constraint.queries().filter(|&query| is_fixed(query));
    let candidates = [fixed.next(), fixed.last()].into_iter().flatten();
    let mut guards = candidates
        .filter(|&guard| value_without(constraint, |query| query == guard) == Some(F::ZERO));
    guards.next()
}

/// Zcash's rotations wrap around, and ours read zero or padding, which could weaken a constraint. So
/// one with a rotation must be off where the fixed columns are zero, and wherever it could wrap.
fn check_rotations<F: PrimeField>(description: &Description<F>, used: usize) -> Result<(), Error> {
    let gates = (0..)
        .zip(&description.gates)
        .map(|(index, gate)| ("constraint", index, gate));
    let lookups = (0..).zip(&description.lookups);
    let inputs = lookups.flat_map(|(index, lookup)| {
        lookup
            .inputs
            .iter()
            .map(move |input| ("lookup", index, input))
    });
    for (what, index, expression) in gates.chain(inputs) {
        let is_rotated = expression.queries().any(|query| query.rotation != 0);
        if is_rotated && value_without(expression, is_fixed).is_none() {
            return Err(Error::UnguardedRotation { what, index });
        }
        if let Some(row) = wrapping_row(description, used, expression) {
            return Err(Error::RotationWraps { what, index, row });
        }
    }
    Ok(())
}

/// A row where the expression is on, and reads so far outside the circuit that it could come round.
fn wrapping_row<F: PrimeField>(
    description: &Description<F>,
    used: usize,
    expression: &Expr<F>,
) -> Option<usize> {
    let rotation = |query: Query| i64::from(query.rotation);
    let lowest = expression.queries().map(rotation).fold(0, i64::min);
    // An instance may be longer than the rest of its circuit.
    let advice = expression
        .queries()
        .filter(|query| matches!(query.poly, Poly::Advice(_)));
    let highest = advice.map(rotation).fold(0, i64::max);
    let rows = |count: i64| (count - UNUSABLE_ROWS).clamp(0, used as i64) as usize;
    let is_on = |&row: &usize| {
        let fixed = |query: Query| match query.poly {
            Poly::Fixed(column) => Some(description.fixed[column].cell(row)),
            _ => None,
        };
        value_given(expression, fixed).is_none()
    };
    (0..rows(-lowest))
        .chain(used - rows(highest)..used)
        .find(is_on)
}

/// A lookup holds on the padding too, where the circuit assigns no cell.
fn check_padding<F: PrimeField>(description: &Description<F>, used: usize) -> Result<(), Error> {
    let rows = padded_rows(description.rows);
    if rows == used {
        return Ok(());
    }
    let tuple = |expressions: &[Expr<F>], row: usize| -> Vec<F> {
        let cell = |query: Query| match query.poly {
            Poly::Fixed(column) => description.fixed[column].cell(row),
            _ => F::ZERO,
        };
        let evaluate = |expression: &Expr<F>| expression.evaluate(&Challenges::default(), cell);
        expressions.iter().map(evaluate).collect()
    };
    for (index, lookup) in description.lookups.iter().enumerate() {
        // An instance can reach into the padding, so only the prover can judge such a lookup.
        let mut queries = lookup.inputs.iter().flat_map(Expr::queries);
        let reads_instance = queries.any(|query| matches!(query.poly, Poly::Instance(_)));
        let input = tuple(&lookup.inputs, rows - 1);
        if !reads_instance && !(0..rows).any(|row| tuple(&lookup.tables, row) == input) {
            return Err(Error::LookupRefusesPadding { lookup: index });
        }
    }
    Ok(())
}

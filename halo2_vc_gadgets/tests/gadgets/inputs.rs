//! Committed, public and constant cells.

use crate::back_ends::{BackEnds, Fault};
use crate::claims::Claim;

#[test]
fn a_loaded_cell_equals_its_own_row_of_the_public_inputs() {
    let attempt = |value| Claim::EqualsPublic(1).about(&[value]).public(&[8, 9]);
    let back_ends = BackEnds::accepting(attempt(9));
    back_ends.refuse(attempt(8), Fault::Copy);
    back_ends.refuse(attempt(8).forge("committed vector", &[9]), Fault::Opening);
}

#[test]
fn a_public_cell_cannot_be_forged() {
    let attempt = |inputs: &[i64]| Claim::Public(1).about(&[0]).public(inputs);
    let back_ends = BackEnds::accepting(attempt(&[9, 9]));
    back_ends.refuse(attempt(&[8, 9]).forge("public input", &[8]), Fault::Copy);
}

#[test]
fn a_public_input_that_is_not_given_is_zero() {
    let attempt = |value| Claim::EqualsPublic(1).about(&[value]).public(&[8]);
    let back_ends = BackEnds::accepting(attempt(0));
    back_ends.refuse(attempt(8), Fault::Copy);
}

#[test]
fn a_constant_cannot_be_forged() {
    let attempt = |input| Claim::Constant(9).about(&[0]).public(&[input]);
    let back_ends = BackEnds::accepting(attempt(9));
    back_ends.refuse(attempt(8).forge("constant", &[8]), Fault::Copy);
}

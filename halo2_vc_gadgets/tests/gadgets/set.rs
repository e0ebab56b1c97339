use halo2_proofs::pasta::Fp;

use crate::back_ends::{BackEnds, Fault};
use crate::claims::{Attempt, Claim};

const DIFFERENCE: Fault = Fault::Gate("the difference is value − member");
const PRODUCT: Fault = Fault::Gate("the product takes in a difference");
pub(crate) const ABSENT: Fault = Fault::Gate("the value is in the set");

/// The set is the constant 3, the public 4 and the hidden 7.
fn attempt(value: i64) -> Attempt<Fp> {
    Claim::OneOfMixed.about(&[value, 7]).public(&[4])
}

#[test]
fn each_kind_of_member_is_in_the_set() {
    let back_ends = BackEnds::accepting(attempt(3));
    back_ends.accept(attempt(4));
    back_ends.accept(attempt(7));
    back_ends.refuse(attempt(5), ABSENT);
}

#[test]
fn no_cell_can_be_forged_to_let_a_stranger_in() {
    let back_ends = BackEnds::new(&attempt(3));
    // Each member's rows: value, member, difference, and then the product before and after.
    #[rustfmt::skip]
    let cheats = [
        ([5, 3, 0,  5, 4, 1, 0, 0,  5, 7, -2, 0, 0], DIFFERENCE),
        ([5, 3, 2,  5, 4, 0, 2, 0,  5, 7, -2, 0, 0], DIFFERENCE),
        ([5, 3, 2,  5, 4, 1, 2, 2,  5, 7,  0, 2, 0], DIFFERENCE),
        ([5, 3, 2,  5, 4, 1, 2, 0,  5, 7, -2, 0, 0], PRODUCT),
        ([5, 3, 2,  5, 4, 1, 2, 2,  5, 7, -2, 2, 0], PRODUCT),
        // The value, the member, and then the product so far.
        ([3, 3, 0,  5, 4, 1, 0, 0,  5, 7, -2, 0, 0], Fault::Copy),
        ([5, 3, 2,  5, 4, 1, 2, 2,  7, 7,  0, 2, 0], Fault::Copy),
        ([5, 5, 0,  5, 4, 1, 0, 0,  5, 7, -2, 0, 0], Fault::Copy),
        ([5, 3, 2,  5, 4, 1, 2, 2,  5, 5,  0, 2, 0], Fault::Copy),
        ([5, 3, 2,  5, 4, 1, 0, 0,  5, 7, -2, 0, 0], Fault::Copy),
        ([5, 3, 2,  5, 4, 1, 2, 2,  5, 7, -2, 0, 0], Fault::Copy),
    ];
    for (rows, fault) in cheats {
        back_ends.refuse(attempt(5).forge("one of", &rows), fault);
    }
}

#[test]
fn a_set_of_one_is_an_equality() {
    let back_ends = BackEnds::accepting(Claim::OneOfTheRest.about(&[-1, -1]));
    back_ends.refuse(Claim::OneOfTheRest.about(&[0, -1]), ABSENT);
}

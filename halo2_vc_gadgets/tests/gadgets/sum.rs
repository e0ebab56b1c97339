use halo2_proofs::pasta::Fp;

use crate::back_ends::{BackEnds, Fault};
use crate::claims::{Attempt, Claim, elements};
use crate::range::LEFTOVER;

const TOTAL: Fault = Fault::Gate("the total takes in a term");

/// Three leaves, each with a term of 2 bits.
fn attempt(terms: [i64; 3], total: i64) -> Attempt<Fp> {
    let leaves = terms.chunks(1).map(elements).collect();
    let claim = Claim::Sum {
        bits: 2,
        sum_bits: 4,
    };
    claim.about_leaves(leaves).public(&[total])
}

#[test]
fn three_leaves_have_one_total() {
    let back_ends = BackEnds::accepting(attempt([3, 3, 3], 9));
    back_ends.accept(attempt([0, 0, 0], 0));
    back_ends.refuse(attempt([1, 2, 3], 7), Fault::Copy);
    back_ends.refuse(attempt([-1, 2, 3], 4), LEFTOVER);
    // The rows are a term, a term, their total, a term and the total.
    let cheats = [
        ([1, 2, 4, 3, 7], TOTAL),
        ([1, 2, 3, 3, 7], TOTAL),
        ([2, 2, 4, 3, 7], Fault::Copy),
        ([1, 3, 4, 3, 7], Fault::Copy),
        ([1, 2, 3, 4, 7], Fault::Copy),
    ];
    for (rows, fault) in cheats {
        back_ends.refuse(attempt([1, 2, 3], 7).forge("sum", &rows), fault);
    }
}

#[test]
fn the_bound_grows_only_as_the_largest_sum_does() {
    for (terms, sum_bits) in [(1, 2), (2, 3), (5, 4), (6, 5)] {
        let attempt = Claim::Sum { bits: 2, sum_bits }.about::<Fp>(&vec![3; terms]);
        attempt.public(&[3 * terms as i64]).mock_check().unwrap();
    }
}

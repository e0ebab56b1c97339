use halo2_proofs::pasta::Fp;

use crate::back_ends::{BackEnds, Fault};
use crate::claims::Claim;
use crate::range::{DIGIT, LEFTOVER, TOP_BIT};

// The rows of a forgery are a, b, the gap, and its two rests.

#[test]
fn less_than_refuses_equal_values() {
    let attempt = |a, b| Claim::LessThan(3, 3).about(&[a, b]);
    let back_ends = BackEnds::accepting(attempt(6, 7));
    back_ends.accept(attempt(0, 7));
    back_ends.refuse(attempt(5, 5), LEFTOVER);
    let cheats = [
        ([5, 5, 0, 0, 0], Fault::Gate("the gap is b − a − 1")),
        ([5, 5, -1, 0, 0], DIGIT),
        ([5, 5, -1, -1, 0], TOP_BIT),
        ([4, 5, 0, 0, 0], Fault::Copy),
        ([5, 6, 0, 0, 0], Fault::Copy),
    ];
    for (rows, fault) in cheats {
        back_ends.refuse(attempt(5, 5).forge("less than", &rows), fault);
    }
}

#[test]
fn at_most_takes_equal_values_and_no_more() {
    let attempt = |a, b| Claim::AtMost(3, 3).about(&[a, b]);
    let back_ends = BackEnds::accepting(attempt(7, 7));
    back_ends.accept(attempt(0, 7));
    back_ends.refuse(attempt(6, 5), LEFTOVER);
    let cheats = [
        ([6, 5, 0, 0, 0], Fault::Gate("the gap is b − a")),
        ([6, 5, -1, 0, 0], DIGIT),
        ([6, 5, -1, -1, 0], TOP_BIT),
        ([5, 5, 0, 0, 0], Fault::Copy),
        ([6, 6, 0, 0, 0], Fault::Copy),
    ];
    for (rows, fault) in cheats {
        back_ends.refuse(attempt(6, 5).forge("at most", &rows), fault);
    }
}

#[test]
fn values_of_different_widths_compare_as_integers() {
    let holds = |claim: Claim, a, b| claim.about::<Fp>(&[a, b]).mock_check().is_ok();
    for (a_bits, b_bits) in [(0, 2), (2, 0), (1, 3), (3, 1)] {
        for a in 0..1 << a_bits {
            for b in 0..1 << b_bits {
                assert_eq!(
                    holds(Claim::LessThan(a_bits, b_bits), a, b),
                    a < b,
                    "{a} < {b}"
                );
                assert_eq!(
                    holds(Claim::AtMost(a_bits, b_bits), a, b),
                    a <= b,
                    "{a} ≤ {b}"
                );
            }
        }
    }
}

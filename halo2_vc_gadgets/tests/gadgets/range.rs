use halo2_proofs::pasta::Fp;

use crate::back_ends::{BackEnds, Fault};
use crate::claims::Claim;

pub(crate) const DIGIT: Fault = Fault::Gate("a digit is below 4");
pub(crate) const TOP_BIT: Fault = Fault::Gate("the top bit is 0 or 1");
pub(crate) const LEFTOVER: Fault = Fault::Gate("the value is in range");

#[test]
fn five_bits_end_at_31_however_the_rows_are_filled() {
    let attempt = |value| Claim::Range(5).about(&[value]);
    let back_ends = BackEnds::accepting(attempt(31));
    back_ends.accept(attempt(0));
    back_ends.refuse(attempt(32), LEFTOVER);
    back_ends.refuse(attempt(-1), LEFTOVER);
    let cheats = [
        (32, [32, 7, 1, 0], DIGIT),
        (32, [32, 8, 1, 0], DIGIT),
        (-1, [-1, 0, 0, 0], DIGIT),
        (32, [32, 8, 2, 0], TOP_BIT),
        (32, [31, 7, 1, 0], Fault::Copy),
    ];
    for (value, rows, fault) in cheats {
        back_ends.refuse(attempt(value).forge("range", &rows), fault);
    }
}

#[test]
fn no_bits_hold_only_zero() {
    let back_ends = BackEnds::accepting(Claim::Range(0).about(&[0]));
    back_ends.refuse(Claim::Range(0).about(&[1]), LEFTOVER);
}

#[test]
fn every_small_range_holds_exactly_its_values() {
    for bits in 0..=4 {
        for value in -1..=1 << bits {
            let check = Claim::Range(bits).about::<Fp>(&[value]).mock_check();
            assert_eq!(
                check.is_ok(),
                (0..1 << bits).contains(&value),
                "{value} in {bits} bits"
            );
        }
    }
}

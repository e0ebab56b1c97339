//! Bad arguments give errors that name their cause.

use halo2_proofs::committed::{self, Error};
use halo2_proofs::pasta::{EqAffine, Fp};
use halo2_proofs::sumcheck;

use crate::claims::{Attempt, Claim};

#[track_caller]
fn assert_refused(attempt: Attempt<Fp>, message: &str) {
    let by_halo2 = committed::minimum_k(&attempt).unwrap_err();
    let by_sum_check = sumcheck::keygen_vk::<EqAffine>(&attempt).unwrap_err();
    assert_eq!(by_halo2.to_string(), message);
    assert_eq!(by_sum_check.to_string(), message);
}

#[test]
fn a_range_is_too_wide() {
    for bits in [254, usize::MAX] {
        let message = format!("the number of bits in a range is {bits}, and the limit is 253");
        assert_refused(Claim::Range(bits).about(&[0]), &message);
    }
}

#[test]
fn a_sum_could_outgrow_the_widest_range() {
    let claim = Claim::Sum {
        bits: 252,
        sum_bits: 253,
    };
    claim
        .about::<Fp>(&[1, 1])
        .public(&[2])
        .mock_check()
        .unwrap();
    let message = "the number of bits in a sum is 254, and the limit is 253";
    assert_refused(claim.about(&[0, 0, 0]), message);
}

#[test]
fn a_set_is_empty() {
    let message = "expected 1 or more members in a set, got 0";
    assert_refused(Claim::OneOfTheRest.about(&[0]), message);
}

#[test]
fn a_vector_is_empty() {
    let message = "a committed vector needs at least one entry";
    assert_refused(Claim::Range(1).about(&[]), message);
}

#[test]
fn nothing_is_loaded() {
    let attempt = Claim::Constant(1).about_leaves::<Fp>(Vec::new());
    let error = sumcheck::keygen_vk::<EqAffine>(&attempt).unwrap_err();
    assert!(matches!(error, Error::NothingLoaded { .. }), "{error}");
}

#[test]
fn a_public_row_is_past_any_table() {
    for claim in [Claim::Public(usize::MAX), Claim::EqualsPublic(usize::MAX)] {
        let attempt = claim.about::<Fp>(&[0]);
        let by_halo2 = committed::minimum_k(&attempt).unwrap_err();
        let by_sum_check = sumcheck::keygen_vk::<EqAffine>(&attempt).unwrap_err();
        for error in [by_halo2, by_sum_check] {
            assert!(matches!(error, Error::TooLarge { .. }), "{error}");
        }
    }
}

//! A caller's transcript may give a zero challenge, which would void a check.

use std::io;

use super::*;
use crate::poly::commitment;
use crate::transcript::Transcript;

type Challenge = Challenge255<EqAffine>;

/// Reads a proof as usual, but one of its challenges is zero.
struct Zeroing<'a> {
    reader: Blake2bRead<&'a [u8], EqAffine, Challenge>,
    zero: usize,
    drawn: usize,
}

fn zeroing(proof: &[u8], zero: usize) -> Zeroing<'_> {
    Zeroing {
        reader: Blake2bRead::init(proof),
        zero,
        drawn: 0,
    }
}

impl Transcript<EqAffine, Challenge> for Zeroing<'_> {
    fn squeeze_challenge(&mut self) -> Challenge {
        let challenge = self.reader.squeeze_challenge();
        self.drawn += 1;
        match self.drawn == self.zero {
            true => Challenge::new(&[0; 64]),
            false => challenge,
        }
    }

    fn common_point(&mut self, point: EqAffine) -> io::Result<()> {
        self.reader.common_point(point)
    }

    fn common_scalar(&mut self, scalar: Fp) -> io::Result<()> {
        self.reader.common_scalar(scalar)
    }
}

impl TranscriptRead<EqAffine, Challenge> for Zeroing<'_> {
    fn read_point(&mut self) -> io::Result<EqAffine> {
        self.reader.read_point()
    }

    fn read_scalar(&mut self) -> io::Result<Fp> {
        self.reader.read_scalar()
    }
}

#[test]
fn a_link_is_not_dropped_by_a_zero_weight() {
    let setup = Setup::<1>::new(&[vector(0, 0, "a", &[1, 2])]);
    let proof = setup.prove(0).unwrap();
    let verify = |transcript: &mut Zeroing<'_>| {
        verify_proof(
            &setup.params,
            &setup.pk.vk,
            SingleVerifier::new(&setup.params),
            &[&[&[setup.public]]],
            &[&setup.commitments],
            transcript,
        )
    };
    let mut plain = zeroing(&proof, usize::MAX);
    verify(&mut plain).unwrap();
    assert_error(
        verify(&mut zeroing(&proof, plain.drawn)),
        "the proof is invalid",
    );
}

#[test]
fn an_opening_needs_nonzero_rounds_and_a_sum_of_its_own_size() {
    let (params, other) = (Params::<EqAffine>::new(2), Params::new(3));
    // 1 is both a point and a scalar.
    let proof = [&[1][..], &[0; 31]].concat().repeat(7);
    let is_read = |sum: &Params<_>, zero| {
        let transcript = &mut zeroing(&proof, zero);
        commitment::verify_proof(&params, sum.empty_msm(), transcript, Fp::ONE, Fp::ONE).is_ok()
    };
    assert!(is_read(&params, usize::MAX));
    assert!(!is_read(&other, usize::MAX));
    // The rounds' challenges come after ξ and z.
    assert!(!is_read(&params, 3) && !is_read(&params, 4));
}

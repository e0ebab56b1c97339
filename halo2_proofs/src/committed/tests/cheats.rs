use std::io;

use group::{Curve, Group};
use halo2_arith::Equation;
use halo2_zkfft::link::Claim;

use super::*;
use crate::frontend::expression::Poly;
use crate::pasta::Eq;
use crate::plonk::links::channel::Channel;
use crate::poly::commitment::{Guard, MSM};
use crate::transcript::Transcript;

pub(super) const INVALID: &str = "the proof is invalid";

/// An honest transcript that adds an offset to chosen elements of the proof before it hashes them.
pub(super) struct Tampering {
    inner: Writer,
    written: usize,
    points: Vec<(usize, Eq)>,
    scalars: Vec<(usize, Fp)>,
}

impl Tampering {
    pub(super) fn new(points: &[(usize, Eq)], scalars: &[(usize, Fp)]) -> Self {
        Self {
            inner: writer(),
            written: 0,
            points: points.into(),
            scalars: scalars.into(),
        }
    }
}

impl Transcript<EqAffine, Challenge255<EqAffine>> for Tampering {
    fn squeeze_challenge(&mut self) -> Challenge255<EqAffine> {
        self.inner.squeeze_challenge()
    }

    fn common_point(&mut self, point: EqAffine) -> io::Result<()> {
        self.inner.common_point(point)
    }

    fn common_scalar(&mut self, scalar: Fp) -> io::Result<()> {
        self.inner.common_scalar(scalar)
    }
}

impl TranscriptWrite<EqAffine, Challenge255<EqAffine>> for Tampering {
    fn write_point(&mut self, point: EqAffine) -> io::Result<()> {
        let offsets = self.points.iter().filter(|(at, _)| *at == self.written);
        let point = offsets.map(|(_, offset)| offset).sum::<Eq>() + point;
        self.written += 1;
        self.inner.write_point(point.to_affine())
    }

    fn write_scalar(&mut self, scalar: Fp) -> io::Result<()> {
        let offsets = self.scalars.iter().filter(|(at, _)| *at == self.written);
        let scalar = offsets.map(|(_, offset)| offset).sum::<Fp>() + scalar;
        self.written += 1;
        self.inner.write_scalar(scalar)
    }
}

impl<const COLUMNS: usize> Setup<COLUMNS> {
    pub(super) fn forge_on(&self, mut transcript: Tampering) -> Vec<u8> {
        let (circuits, commitments) = (
            std::slice::from_ref(&self.circuit),
            [self.commitments.clone()],
        );
        let (instances, openings) = ([self.public], self.openings());
        create_proof_unchecked(
            &self.params,
            &self.pk,
            circuits,
            &[&[&instances]],
            &[&openings],
            &commitments,
            rng(0),
            &mut transcript,
        )
        .unwrap();
        transcript.inner.finalize()
    }

    pub(super) fn forge(&self) -> Vec<u8> {
        self.forge_on(Tampering::new(&[], &[]))
    }

    /// The errors of Halo2's equation and of each link's, where each vector has its own link.
    fn errors(&self, proof: &[u8]) -> Vec<Eq> {
        let (params, vk, transcript) = (&self.params, &self.pk.vk, &mut Blake2bRead::init(proof));
        links::absorb_commitments(vk, &[&self.commitments], transcript).unwrap();
        let claims = Claims::read(params, vk, &[&[&[self.public]]], transcript).unwrap();
        let last = claims.reduce(params, vk, transcript, params.empty_msm());
        let guard = last.unwrap().verify(params, transcript).unwrap();
        let mut equations = vec![guard.use_challenges().equation];
        for (vector, &commitment) in self.circuit.0.iter().zip(&self.commitments) {
            let rows = vector.offset..vector.offset + vector.cells.len();
            let link = halo2_zkfft::link::Link::new(params.generators(), &vector.generators, rows);
            let column = Poly::Advice(vector.column);
            let claim = Claim {
                column: Commitment::from_point(claims.commitments[&column.of(0)]),
                evaluation: claims.evaluations[&column.at(0).of(0)],
                vector: commitment,
            };
            let channel = &mut Channel::new(transcript);
            equations.push(link.unwrap().reduce(channel, claims.x, &[claim]).unwrap());
        }
        equations.iter().map(Equation::sum_vartime).collect()
    }
}

fn is_zero(point: Eq) -> bool {
    point.is_identity().into()
}

fn two_columns() -> Setup<2> {
    Setup::new(&[vector(0, 3, "a", &[1, 2, 3]), vector(1, 3, "a", &[4, 5, 6])])
}

#[test]
fn the_unchecked_prover_can_make_a_valid_proof() {
    let setup = two_columns();
    setup.verify(&setup.forge()).unwrap();
}

#[test]
fn a_column_that_differs_from_its_commitment_in_one_row_fails() {
    for (vector, row) in [(0, 0), (0, 1), (1, 0), (1, 1), (1, 2)] {
        let mut setup = two_columns();
        setup.circuit.0[vector].cells[row] += Fp::ONE;
        let proof = setup.forge();
        assert!(setup.upstream_accepts(&proof));
        assert_error(setup.verify(&proof), INVALID);
    }
}

#[test]
fn a_difference_in_any_one_of_several_links_fails() {
    for spoiled in 0..3 {
        let vectors = [(0, "a"), (1, "b"), (2, "c")].map(|(c, label)| vector(c, c, label, &[1, 2]));
        let mut setup = Setup::<3>::new(&vectors);
        setup.circuit.0[spoiled].cells[0] += Fp::ONE;
        assert_error(setup.verify(&setup.forge()), INVALID);
    }
}

#[test]
fn differences_that_cancel_across_columns_fail() {
    let mut setup = two_columns();
    setup.circuit.0[0].cells[0] += Fp::ONE;
    setup.circuit.0[1].cells[0] -= Fp::ONE;
    assert_error(setup.verify(&setup.forge()), INVALID);
}

#[test]
fn two_commitments_swapped_fail() {
    let mut setup = two_columns();
    let honest = setup.prove(0).unwrap();
    setup.commitments.swap(0, 1);
    assert_error(setup.verify(&honest), INVALID);

    // Nor does it help to prove afresh for the swapped order.
    let forged = setup.forge();
    assert!(setup.upstream_accepts(&forged));
    assert_error(setup.verify(&forged), INVALID);
}

#[test]
fn a_commitment_to_more_entries_or_under_another_label_fails() {
    let mut setup = Setup::<1>::new(&[vector(0, 0, "a", &[1, 2])]);
    let blind = setup.circuit.0[0].opening.blind();
    for (label, values) in [("a", &[1, 2, 3][..]), ("b", &[1, 2])] {
        let mut other = vector(0, 0, label, values);
        other.opening = Opening::with_blind(&other.cells, blind);
        setup.commitments[0] = other.commitment();
        assert_error(setup.verify(&setup.forge()), INVALID);
    }
}

#[test]
fn a_link_from_another_proof_fails() {
    let setup = two_columns();
    let (first, second) = (setup.prove(1).unwrap(), setup.prove(2).unwrap());
    let cut = first.len() - LINK_LEN;
    let spliced = [&first[..cut], &second[cut..]].concat();
    assert!(setup.upstream_accepts(&spliced));
    assert_error(setup.verify(&spliced), INVALID);
}

#[test]
fn a_proof_without_its_link_fails() {
    let setup = two_columns();
    let proof = setup.prove(1).unwrap();
    assert!(setup.verify(&proof[..proof.len() - LINK_LEN]).is_err());
}

/// A link's last point enters its equation with a factor of one, so a cheat can put any error there.
#[test]
fn an_invalid_halo2_part_cannot_move_its_error_into_the_link() {
    let mut setup = Setup::<1>::new(&[vector(0, 0, "a", &[1, 2])]);
    setup.public = Fp::from(1000);
    let first_try = setup.forge();
    let error = setup.errors(&first_try)[0];
    assert!(!is_zero(error));

    let last_point = first_try.len() / 32 - 3;
    let proof = setup.forge_on(Tampering::new(&[(last_point, -error)], &[]));
    assert_eq!(setup.errors(&proof), [error, -error]);
    assert_refused_alone_and_in_a_batch(&setup, &proof);
}

#[test]
fn one_link_cannot_move_its_error_into_another() {
    let mut setup = Setup::<2>::new(&[vector(0, 0, "a", &[1, 2]), vector(1, 0, "b", &[3])]);
    setup.circuit.0[0].cells[0] += Fp::ONE;
    let first_try = setup.forge();
    let error = setup.errors(&first_try)[1];
    assert!(!is_zero(error));

    let last_point = first_try.len() / 32 - 3;
    let proof = setup.forge_on(Tampering::new(&[(last_point, -error)], &[]));
    assert_eq!(setup.errors(&proof), [Eq::identity(), error, -error]);
    assert_refused_alone_and_in_a_batch(&setup, &proof);
}

pub(super) fn assert_refused_alone_and_in_a_batch<const COLUMNS: usize>(
    setup: &Setup<COLUMNS>,
    proof: &[u8],
) {
    assert_error(setup.verify(proof), INVALID);
    let mut batch = Batch::new();
    setup.push(&mut batch, proof);
    assert_eq!(batch::bad_proofs(batch), [0]);
}

#[test]
fn a_link_cannot_move_its_error_into_another_proof_of_the_batch() {
    let [mut cheat, honest] = [(); 2].map(|()| Setup::<1>::new(&[vector(0, 0, "a", &[1, 2])]));
    cheat.circuit.0[0].cells[0] += Fp::ONE;
    let first = cheat.forge();
    let (error, last_point) = (cheat.errors(&first)[1], first.len() / 32 - 3);
    let second = honest.forge_on(Tampering::new(&[(last_point, -error)], &[]));
    assert!(!is_zero(error) && honest.errors(&second) == [Eq::identity(), -error]);

    let mut batch = Batch::new();
    cheat.push(&mut batch, &first);
    honest.push(&mut batch, &second);
    assert_eq!(batch::bad_proofs(batch), [0, 1]);
}

#[test]
fn the_links_weight_cannot_be_known_before_the_last_byte() {
    let setup = Setup::<1>::new(&[vector(0, 0, "a", &[1, 2])]);
    let elements = setup.pk.vk.proof_len(1) / 32;
    let halo2_blind = elements - LINK_LEN / 32 - 1;
    // Offsetting both last responses leaves errors of −W and `−offset·W`.
    let weight_of = |offset: u64| {
        let offsets = [(halo2_blind, Fp::ONE), (elements - 1, Fp::from(offset))];
        let proof = setup.forge_on(Tampering::new(&[], &offsets));
        let sum = setup.verify_with(Deferred(&setup.params), &proof).unwrap();
        let errors = setup.errors(&proof);
        let weighted_w = sum.equation.sum_vartime() - errors[0];
        weighted_w * Fp::from(offset).invert().unwrap()
    };
    assert_ne!(weight_of(1), weight_of(2));
}

/// Finishes the guard with a claimed `G`, as a recursive verifier's strategy would.
pub(super) struct Deferred<'a>(pub(super) &'a Params<EqAffine>);

impl<'a> VerificationStrategy<'a, EqAffine> for Deferred<'a> {
    type Output = MSM<'a, EqAffine>;

    fn process<E: EncodedChallenge<EqAffine>>(
        self,
        f: impl FnOnce(MSM<'a, EqAffine>) -> Result<Guard<'a, EqAffine, E>, plonk::Error>,
    ) -> Result<MSM<'a, EqAffine>, plonk::Error> {
        let guard = f(self.0.empty_msm())?;
        let g = guard.compute_g();
        Ok(guard.use_g(g).0)
    }
}

#[test]
fn a_strategy_that_defers_halo2s_opening_still_checks_the_link() {
    let mut setup = two_columns();
    let holds = |setup: &Setup<2>| {
        let sum = setup.verify_with(Deferred(&setup.params), &setup.forge());
        sum.unwrap().eval()
    };
    assert!(holds(&setup));
    setup.circuit.0[1].cells[0] += Fp::ONE;
    assert!(!holds(&setup));
}

#[test]
fn the_plain_entry_points_refuse_a_key_with_committed_columns() {
    let Setup {
        params,
        pk,
        circuit,
        public,
        ..
    } = two_columns();
    let (circuits, instances): (_, &[&[&[Fp]]]) = ([circuit], &[&[&[public]]]);
    let is_refusal = |error: plonk::Error| matches!(error.into(), Error::KeyHasCommittedColumns);
    let refusal = plonk::create_proof(&params, &pk, &circuits, instances, rng(0), &mut writer());
    assert!(is_refusal(refusal.unwrap_err()));

    // Upstream's prover makes exactly the proof that a verifier blind to links would accept.
    let their_params = upstream::poly::commitment::Params::new(K);
    let their_vk = upstream::plonk::keygen_vk(&their_params, &circuits[0]).unwrap();
    let their_pk = upstream::plonk::keygen_pk(&their_params, their_vk, &circuits[0]).unwrap();
    let mut transcript = writer();
    upstream::plonk::create_proof(
        &their_params,
        &their_pk,
        &circuits,
        instances,
        rng(0),
        &mut transcript,
    )
    .unwrap();
    let proof = transcript.finalize();
    let transcript = &mut Blake2bRead::init(&proof[..]);
    let claims = Claims::read(&params, &pk.vk, instances, transcript).unwrap();
    let last = claims.reduce(&params, &pk.vk, transcript, params.empty_msm());
    let guard = last.unwrap().verify(&params, transcript);
    assert!(guard.unwrap().use_challenges().eval());

    let (strategy, transcript) = (
        SingleVerifier::new(&params),
        &mut Blake2bRead::init(&proof[..]),
    );
    let refusal = plonk::verify_proof(&params, &pk.vk, strategy, instances, transcript);
    assert!(is_refusal(refusal.unwrap_err()));
    #[cfg(feature = "batch")]
    {
        let mut batch = plonk::BatchVerifier::new();
        batch.add_proof(vec![vec![vec![public]]], proof);
        assert!(!batch.finalize(&params, &pk.vk));
    }
}

#[test]
fn no_changed_element_passes() {
    let setup = two_columns();
    let proof = setup.prove(0).unwrap();
    for byte in (0..proof.len()).step_by(32).flat_map(|i| [i, i + 31]) {
        let mut changed = proof.clone();
        changed[byte] ^= if byte % 32 == 0 { 0x01 } else { 0x80 };
        assert!(setup.verify(&changed).is_err(), "byte {byte}");
    }
}

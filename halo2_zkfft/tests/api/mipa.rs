use halo2_zkfft::pasta::{EpAffine, EqAffine, Fp};
use halo2_zkfft::{Mipa, Products, Transcript};

use super::*;

/// A true statement, with its witness.
pub(crate) struct Case<C: Curve> {
    mipa: Mipa<C>,
    commitment: Commitment<C>,
    opening: Opening<C::Scalar>,
    public: Option<Vec<C::Scalar>>,
}

impl<C: Curve> Case<C> {
    pub(crate) fn new(n: usize, k: usize, public: bool) -> Self {
        let generators = Generators::new("tests", (k + 1) * n + k).unwrap();
        let mipa = Mipa::new(&generators, n, k).unwrap();
        let mut values = random_vector(n * (k + 1), &mut rng(1));
        let products = mipa.products(&values).unwrap();
        if !public {
            values.extend(&products);
        }
        let opening = Opening::new(&values, rng(2));
        Self {
            mipa,
            commitment: generators.commit_vartime(&opening).unwrap(),
            opening,
            public: public.then_some(products),
        }
    }

    fn products(&self) -> Products<'_, C::Scalar> {
        (self.public.as_deref()).map_or(Products::Committed, Products::Public)
    }

    pub(crate) fn prove(&self, seed: u64) -> Result<Proof<C>, Error> {
        self.prove_in(&mut transcript(), seed)
    }

    fn prove_in(&self, transcript: &mut impl Transcript<C>, seed: u64) -> Result<Proof<C>, Error> {
        let (commitment, opening) = (&self.commitment, &self.opening);
        (self.mipa).prove(transcript, commitment, self.products(), opening, rng(seed))
    }

    pub(crate) fn verify(&self, proof: &Proof<C>) -> Result<(), Error> {
        self.verify_in(&mut transcript(), proof)
    }

    fn verify_in(
        &self,
        transcript: &mut impl Transcript<C>,
        proof: &Proof<C>,
    ) -> Result<(), Error> {
        (self.mipa).verify(transcript, &self.commitment, self.products(), proof)
    }
}

fn round_trip<C: Curve>(n: usize, k: usize, public: bool) {
    let case = Case::<C>::new(n, k, public);
    let bytes = case.prove(0).unwrap().to_bytes();
    case.verify(&Proof::from_bytes(&bytes).unwrap()).unwrap();
    let rounds = n.next_power_of_two().ilog2() as usize;
    assert_eq!(bytes.len() / 32, 2 * rounds + k + 4);
}

#[test]
fn any_length_can_be_proved_on_both_curves() {
    for n in (1..=17).chain([100, 129]) {
        round_trip::<EqAffine>(n, 1 + n % 3, n % 2 == 0);
        round_trip::<EpAffine>(n, 1 + n % 3, n % 2 == 1);
    }
    round_trip::<EqAffine>(1 << 12, 1, false);
    round_trip::<EpAffine>(3, 300, true);
}

#[test]
fn a_proof_shows_only_its_own_statement() {
    let mut case = Case::<EqAffine>::new(5, 2, true);
    let proof = case.prove(0).unwrap();
    let mut elsewhere = Blake2bTranscript::new(b"another context");
    assert_error(case.verify_in(&mut elsewhere, &proof), INVALID);
    assert_error(Case::new(5, 2, false).verify(&proof), INVALID);
    assert_error(Case::new(6, 2, true).verify(&proof), INVALID);
    assert_error(
        Case::new(4, 2, true).verify(&proof),
        "expected 6 points in the proof, got 8",
    );
    assert_error(
        Case::new(5, 1, true).verify(&proof),
        "expected 3 scalars in the proof, got 4",
    );

    case.public.as_mut().unwrap().swap(0, 1);
    assert_error(case.verify(&proof), INVALID);
    case.public.as_mut().unwrap().pop();
    assert_error(case.verify(&proof), "expected 2 products, got 1");
}

#[test]
fn the_prover_names_what_is_wrong_with_a_witness() {
    let refusal = |public, spoil: &dyn Fn(&mut Case<EqAffine>), message| {
        let mut case = Case::new(3, 2, public);
        spoil(&mut case);
        assert_error(case.prove(0), message);
    };
    let wrong_product = "product 1 is not the inner product of its vectors";
    for public in [true, false] {
        let entry_of_b2 = |c: &mut Case<_>| edit(&mut c.opening, |v| v[7] += Fp::ONE);
        refusal(public, &entry_of_b2, wrong_product);
        let negated = |c: &mut Case<EqAffine>| c.commitment = -c.commitment;
        refusal(
            public,
            &negated,
            "the opening does not match the commitment",
        );
    }
    refusal(
        true,
        &|c| edit(&mut c.opening, |v| v.push(Fp::ZERO)),
        "expected 9 entries in the vectors, got 10",
    );
    refusal(
        false,
        &|c| edit(&mut c.opening, |v| v.truncate(9)),
        "expected 11 entries in the vectors and products, got 9",
    );
    refusal(
        true,
        &|c| c.public = Some(vec![Fp::ONE]),
        "expected 2 products, got 1",
    );
}

#[test]
fn sizes_that_do_not_fit_are_refused() {
    let generators = Generators::<EqAffine>::new("tests", 10).unwrap();
    let mipa = |n, k| Mipa::new(&generators, n, k);
    assert_error(mipa(0, 1), "there are no entries in the vectors");
    assert_error(mipa(1, 0), "there are no vectors to multiply by");
    assert_error(mipa(3, 2), "11 generators are needed, and there are 10");
    assert_error(
        mipa(1, 32769),
        "the number of vectors to multiply by is 32769, and the limit is 32768",
    );
    assert_error(
        mipa((1 << 28) + 1, 1),
        "the length of the vectors is 268435457, and the limit is 268435456",
    );
    assert!(matches!(mipa(usize::MAX, 1), Err(Error::TooLarge { .. })));
    assert!(matches!(mipa(1 << 28, 1), Err(Error::TooLarge { .. })));
}

#[test]
fn transcripts_stay_in_step_and_proofs_share_no_element() {
    let case = Case::<EqAffine>::new(3, 2, false);
    let (mut prover, mut verifier) = (transcript(), transcript());
    let proof = case.prove_in(&mut prover, 1).unwrap();
    case.verify_in(&mut verifier, &proof).unwrap();
    assert_eq!(prover.challenge(), verifier.challenge());
    assert_no_shared_element(&proof, &case.prove(2).unwrap());
}

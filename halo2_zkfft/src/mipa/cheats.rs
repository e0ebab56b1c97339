//! Cheating provers. Where a test is about one of our additions, it first shows that the cheat
//! works without it.

use ff::Field;
use halo2_arith::poly::inner_product;
use pasta_curves::{EqAffine, Fp};

use super::{Mipa, Products, Weights};
use crate::testing::{
    assert_distinct, assert_invalid, edited, repair, rng, scalars, transcript, zero_at,
};
use crate::{Blake2bTranscript, Commitment, Error, Generators, Opening, Proof, Transcript};

const N: usize = 3;
const K: usize = 2;

fn mipa(label: &str, n: usize, k: usize) -> Mipa<EqAffine> {
    Mipa::new(&Generators::new(label, 20).unwrap(), n, k).unwrap()
}

/// A prover who knows vectors, with their padding, and commits to whatever it likes beside them.
struct Cheat {
    mipa: Mipa<EqAffine>,
    vectors: Vec<Vec<Fp>>,
}

impl Cheat {
    fn with_padding(padding: [u64; K + 1]) -> Self {
        let vector = |j: usize| [scalars(N, j as u64), vec![padding[j].into()]].concat();
        Self {
            mipa: mipa("cheats", N, K),
            vectors: (0..=K).map(vector).collect(),
        }
    }

    fn products(&self) -> Vec<Fp> {
        let others = self.vectors[1..].iter();
        others.map(|b| inner_product(&self.vectors[0], b)).collect()
    }

    /// Blinds play no part in these cheats, so they are zero.
    fn commit(&self, products: &[Fp]) -> Commitment<EqAffine> {
        let own = self.vectors.iter().flat_map(|vector| &vector[..N]);
        let values: Vec<_> = own.chain(products).copied().collect();
        let commitment = (self.mipa.generators).commit(&Opening::with_blind(&values, Fp::ZERO));
        let padding = self.vectors.iter().zip(&*self.mipa.padding);
        (commitment.unwrap()).shifted(padding.map(|(vector, point)| point * vector[N]).sum())
    }

    fn fold(
        &self,
        mut transcript: impl Transcript<EqAffine>,
        weights: Weights<Fp>,
    ) -> Proof<EqAffine> {
        let proof = Proof::record(&mut transcript, |channel| {
            (self.mipa).fold(
                channel,
                weights,
                self.vectors.clone(),
                Fp::ZERO,
                &mut crate::hedge::Hedge::new("cheat", &mut rng(0)),
            )
        });
        proof.unwrap()
    }

    fn forge(
        &self,
        commitment: &Commitment<EqAffine>,
        products: Products<'_, Fp>,
    ) -> Proof<EqAffine> {
        let mut transcript = transcript();
        let weights = self.mipa.weigh(&mut transcript, commitment, products);
        self.fold(transcript, weights.unwrap())
    }

    fn verdict(
        &self,
        commitment: &Commitment<EqAffine>,
        products: Products<'_, Fp>,
    ) -> Result<(), Error> {
        let proof = self.forge(commitment, products);
        (self.mipa).verify(&mut transcript(), commitment, products, &proof)
    }

    /// Whether a verifier that used `weights` would be convinced.
    fn passes_under(
        &self,
        weights: Weights<Fp>,
        commitment: &Commitment<EqAffine>,
        products: Products<'_, Fp>,
    ) -> bool {
        let (proof, mut transcript) = (self.fold(transcript(), weights), transcript());
        let mut channel = (proof.replay(&mut transcript, self.mipa.proof_shape())).unwrap();
        let equation = self.mipa.read(&mut channel, weights, commitment, products);
        equation.unwrap().holds()
    }
}

const NO_WEIGHTS: Weights<Fp> = Weights {
    xi: Fp::ONE,
    rho: Fp::ZERO,
};

#[test]
fn only_the_true_products_pass() {
    let cheat = Cheat::with_padding([0; K + 1]);
    let verdicts = |errors: [Fp; K]| {
        let claimed: Vec<_> = (cheat.products().iter().zip(errors).map(|(c, e)| c + e)).collect();
        [
            cheat.verdict(&cheat.commit(&claimed), Products::Committed),
            cheat.verdict(&cheat.commit(&[]), Products::Public(&claimed)),
        ]
    };
    let (zero, one) = (Fp::ZERO, Fp::ONE);
    verdicts([zero, zero]).into_iter().for_each(Result::unwrap);
    for errors in [[one, zero], [zero, one], [one, -one]] {
        verdicts(errors).into_iter().for_each(assert_invalid);
    }
}

#[test]
fn hiding_part_of_a_public_product_in_the_commitment_fails() {
    let cheat = Cheat::with_padding([0; K + 1]);
    let (commitment, claimed) = (cheat.commit(&cheat.products()), [Fp::ZERO; K]);
    assert!(cheat.passes_under(NO_WEIGHTS, &commitment, Products::Public(&claimed)));
    assert_invalid(cheat.verdict(&commitment, Products::Public(&claimed)));
}

#[test]
fn using_the_padding_fails() {
    for padding in [[1, 5, 0], [1, 0, 0], [0, 0, 1]] {
        let cheat = Cheat::with_padding(padding);
        let claimed = cheat.products();
        for (commitment, products) in [
            (cheat.commit(&claimed), Products::Committed),
            (cheat.commit(&[]), Products::Public(&claimed)),
        ] {
            assert!(cheat.passes_under(NO_WEIGHTS, &commitment, products));
            assert_invalid(cheat.verdict(&commitment, products));
        }
    }
}

#[test]
fn padding_that_cancels_between_vectors_or_under_a_foreseen_guard_fails() {
    let (mut cheat, products) = (Cheat::with_padding([1, 0, 0]), Products::Committed);
    cheat.vectors[1][N] = -Fp::ONE;
    let commitment = cheat.commit(&cheat.products());
    assert_invalid(cheat.verdict(&commitment, products));

    let seen = (cheat.mipa.weigh(&mut transcript(), &commitment, products)).unwrap();
    cheat.vectors[0][N] = seen.rho;
    let aimed = cheat.commit(&cheat.products());
    assert!(cheat.passes_under(seen, &aimed, products));
    assert_invalid(cheat.verdict(&aimed, products));
}

#[test]
fn repairing_a_message_after_its_challenge_fails() {
    let (cheat, products) = (Cheat::with_padding([0; K + 1]), Products::Committed);
    let (mipa, commitment) = (&cheat.mipa, cheat.commit(&[Fp::ONE; K]));
    let proof = cheat.forge(&commitment, products);
    let mut seen = edited(|_, challenge| challenge);
    let mut channel = proof.replay(&mut seen, mipa.proof_shape()).unwrap();
    let weights = mipa.weigh(&mut channel, &commitment, products).unwrap();
    let equation = mipa.read(&mut channel, weights, &commitment, products);
    let error = equation.unwrap().sum_vartime();

    let (&x, ys) = seen.challenges[1..].split_last().unwrap();
    let factors = (ys.iter().flat_map(|&y| [y, y.invert().unwrap()])).map(|y| x.square() * y);
    for (i, factor) in factors.chain([x, Fp::ONE]).enumerate() {
        let mut repaired = proof.clone();
        repair(&mut repaired.points[i], factor, error);
        let mut foreseen = edited(|i, _| seen.challenges[i]);
        (mipa.verify(&mut foreseen, &commitment, products, &repaired)).unwrap();
        assert_invalid(mipa.verify(&mut transcript(), &commitment, products, &repaired));
    }
}

#[test]
fn every_field_of_the_statement_changes_the_challenges() {
    let cheat = Cheat::with_padding([0; K + 1]);
    let (base, commitment) = (&cheat.mipa, cheat.commit(&[]));
    let spare = Generators::new("spare", 1).unwrap().points()[0];
    let own_blinding_base = Generators::unchecked(base.generators.points(), spare);
    let rho = |mipa: &Mipa<_>, context, commitment: &_, products| {
        let weights = mipa.weigh(&mut Blake2bTranscript::new(context), commitment, products);
        weights.unwrap().rho
    };
    let (hidden, zero, one) = (Products::Committed, Fp::ZERO, Fp::ONE);
    assert_distinct(&[
        rho(base, b"", &commitment, hidden),
        rho(base, b"context", &commitment, hidden),
        rho(base, b"", &-commitment, hidden),
        rho(base, b"", &commitment, Products::Public(&[zero, zero])),
        rho(base, b"", &commitment, Products::Public(&[one, zero])),
        rho(base, b"", &commitment, Products::Public(&[zero, one])),
        rho(&mipa("other", N, K), b"", &commitment, hidden),
        // These cut the same 11 generators in other places.
        rho(&mipa("cheats", 5, 1), b"", &commitment, hidden),
        rho(&mipa("cheats", 2, 3), b"", &commitment, hidden),
        rho(
            &Mipa::new(&own_blinding_base, N, K).unwrap(),
            b"",
            &commitment,
            hidden,
        ),
    ]);
}

#[test]
fn a_zero_challenge_is_an_error() {
    let cheat = Cheat::with_padding([0; K + 1]);
    let (commitment, claimed) = (cheat.commit(&[]), cheat.products());
    let products = Products::Public(&claimed);
    let proof = cheat.forge(&commitment, products);
    // ξ, ρ, one y for each round, and x.
    for index in 0..cheat.mipa.rounds() + 3 {
        let verdict = (cheat.mipa).verify(&mut zero_at(index), &commitment, products, &proof);
        assert!(matches!(verdict, Err(Error::ZeroChallenge)));
    }
}

//! Provers who cheat on a fused link. Each is first shown to succeed if it can foresee one
//! challenge, so that its failure is that challenge's doing.

use group::{Curve, Group};
use halo2_arith::poly::add_scaled;
use pasta_curves::{Eq, EqAffine, Fp};

use super::*;
use crate::argument::Witness;
use crate::link::Claim;
use crate::testing::{assert_distinct, edited, rng, scalars, transcript, zero_at};
use crate::{CoefficientGenerators, Generators, Opening, Proof};

const N: usize = 16;
const ROWS: std::ops::Range<usize> = 3..9;
/// The challenges, by their order.
const S: usize = 0;
const RHO: usize = 1;
const XI: usize = 2;
const ETA: usize = 3;
/// What every cheat expects its challenge to be.
const GUESS: Fp = Fp::from_raw([1234, 0, 0, 0]);

/// A point, and the polynomial that its `g`-part commits to. Blinds play no part, so they are zero.
#[derive(Clone)]
struct Known(Eq, Vec<Fp>);

/// Everything that the prover chooses. It starts honest.
#[derive(Clone)]
struct Cheat {
    link: Link<EqAffine>,
    /// `(P, D)`, and then each `(A_j, C_j)`.
    pairs: Vec<[Known; 2]>,
    z: Fp,
    value: Fp,
    /// Added to the true `a(z)`.
    evaluation_error: Fp,
}

fn link() -> Link<EqAffine> {
    let (g, u) = (CoefficientGenerators::new(4), Generators::new("values", N));
    Link::new(&g.unwrap(), &u.unwrap(), ROWS).unwrap()
}

impl Cheat {
    fn new() -> Self {
        let mut cheat = Self {
            link: link(),
            pairs: Vec::new(),
            z: scalars(1, 9)[0],
            value: Fp::ZERO,
            evaluation_error: Fp::ZERO,
        };
        for a in (0..3).map(|seed| scalars(N, seed)) {
            let values = cheat.under_u(&cheat.link.argument.map.apply(&a));
            let pair = [Known(cheat.under_g(&a), a), Known(values, Vec::new())];
            cheat.pairs.push(pair);
        }
        cheat.value = evaluate(&cheat.pairs[0][0].1, cheat.z);
        cheat
    }

    fn under_g(&self, a: &[Fp]) -> Eq {
        let opening = Opening::with_blind(a, Fp::ZERO);
        self.link
            .argument
            .g
            .commit_vartime(&opening)
            .unwrap()
            .point()
            .into()
    }

    fn under_u(&self, v: &[Fp]) -> Eq {
        let opening = Opening::with_blind(v, Fp::ZERO);
        self.link
            .argument
            .u
            .commit_vartime(&opening)
            .unwrap()
            .point()
            .into()
    }

    /// Makes column j's commitment hold another first entry, and returns the difference.
    fn falsify(&mut self, j: usize) -> Eq {
        let error = self.under_u(&[Fp::ONE]);
        self.pairs[1 + j][1].0 += error;
        error
    }

    /// Adds to the second point of a pair a polynomial that is 0 on the rows, and `value` at z.
    fn hide(&mut self, pair: usize, value: Fp) {
        let (domain, mut rows) = (self.link.argument.g.domain(), scalars(N, 7));
        rows[ROWS].fill(Fp::ZERO);
        let mut hidden = domain.interpolate(&rows);
        let first_row = domain.interpolate(&[Fp::ONE]);
        let gap =
            (value - evaluate(&hidden, self.z)) * evaluate(&first_row, self.z).invert().unwrap();
        add_scaled(&mut hidden, gap, &first_row);
        self.pairs[pair][1] = Known(self.pairs[pair][1].0 + self.under_g(&hidden), hidden);
    }

    fn columns(&self) -> Vec<Pair<Commitment<EqAffine>>> {
        let commitment = |known: &Known| Commitment::from_point(known.0.to_affine());
        let pair = |[a, c]: &[Known; 2]| Pair {
            coefficients: commitment(a),
            values: commitment(c),
        };
        self.pairs[1..].iter().map(pair).collect()
    }

    fn claim<'a>(&self, columns: &'a [Pair<Commitment<EqAffine>>]) -> FusedClaim<'a, EqAffine> {
        let (point, value) = (self.z, self.value);
        FusedClaim {
            point,
            value,
            columns,
        }
    }

    /// Runs the honest rounds on the `g`-part of the point that the verifier forms.
    fn forge(&self, transcript: &mut impl Transcript<EqAffine>) -> Proof<EqAffine> {
        let (columns, link) = (self.columns(), &self.link);
        let proof = Proof::record(transcript, |channel| {
            let s = link.absorb_fused(channel, self.claim(&columns))?;
            let powers: Vec<_> = halo2_arith::poly::powers(s).take(columns.len()).collect();
            let values: Vec<_> = self.pairs[1..]
                .iter()
                .map(|[a, _]| evaluate(&a.1, self.z))
                .collect();
            channel.send_point(self.pairs[0][1].0.to_affine())?;
            channel.send_scalar(inner_product(&values, &powers) + self.evaluation_error)?;
            let weights = weigh(channel, self.claim(&columns), &powers)?;
            let mut sum = Vec::new();
            for ([a, c], &weight) in self.pairs.iter().zip(&weights.pairs) {
                add_scaled(&mut sum, weight, &a.1);
                add_scaled(&mut sum, weight * weights.xi, &c.1);
            }
            let witness = Witness {
                coefficients: &sum,
                coefficients_blind: Fp::ZERO,
                values_blind: Fp::ZERO,
            };
            link.argument
                .prove(channel, &weights, &[witness], &mut rng(0))
        });
        proof.unwrap()
    }

    fn read(
        &self,
        proof: &Proof<EqAffine>,
        transcript: &mut impl Transcript<EqAffine>,
    ) -> Result<bool, Error> {
        let ((points, scalars), mut host) = (self.link.proof_shape(), Equation::default());
        host.add_term(Fp::ONE, self.pairs[0][0].0.to_affine());
        let mut channel = proof.replay(transcript, (points + 1, scalars + 1))?;
        let pending = (self.link).read_fused(&mut channel, self.claim(&self.columns()), host)?;
        Ok(PendingEquation::weighted_sum([(Fp::ONE, &pending)]).holds())
    }

    fn passes(&self, foreseen: &[usize]) -> bool {
        let transcript = || {
            edited(|i, challenge| {
                if foreseen.contains(&i) {
                    GUESS
                } else {
                    challenge
                }
            })
        };
        self.read(&self.forge(&mut transcript()), &mut transcript())
            .unwrap()
    }

    #[track_caller]
    fn is_stopped_by(&self, challenge: usize) {
        assert!(self.passes(&[challenge]));
        assert!(!self.passes(&[]));
    }
}

#[test]
fn the_honest_prover_passes_with_blinds_and_not_with_a_wrong_one() {
    let (mut cheat, blinds) = (Cheat::new(), scalars(6, 5));
    assert!(cheat.passes(&[]));
    let w = cheat.link.argument.g.blinding_base();
    (cheat.pairs.as_flattened_mut().iter_mut().zip(&blinds))
        .for_each(|(known, blind)| known.0 += w * blind);
    for host_blind in [blinds[0], blinds[1]] {
        let column = |j: usize| ColumnWitness {
            coefficients: &cheat.pairs[j][0].1,
            column_blind: blinds[2 * j],
            vector_blind: blinds[2 * j + 1],
        };
        let (columns, host) = (cheat.columns(), (&cheat.pairs[0][0].1[..], host_blind));
        let proof = Proof::record(&mut transcript(), |channel| {
            (cheat.link).prove_fused(
                channel,
                cheat.claim(&columns),
                host,
                &[1, 2].map(column),
                rng(0),
            )
        });
        let verdict = cheat.read(&proof.unwrap(), &mut transcript());
        assert_eq!(verdict.unwrap(), host_blind == blinds[0]);
    }
}

#[test]
fn a_false_vector_cannot_be_made_up_for_in_d() {
    let mut cheat = Cheat::new();
    let error = cheat.falsify(0);
    cheat.pairs[0][1].0 -= error * GUESS;
    cheat.is_stopped_by(RHO);
}

#[test]
fn a_false_vector_cannot_be_made_up_for_in_its_column() {
    let mut cheat = Cheat::new();
    let error = cheat.falsify(1);
    cheat.pairs[2][0].0 -= error * GUESS;
    cheat.is_stopped_by(XI);
}

#[test]
fn a_false_vector_cannot_be_made_up_for_in_another() {
    let mut cheat = Cheat::new();
    let error = cheat.falsify(1);
    cheat.pairs[1][1].0 -= error * GUESS;
    cheat.is_stopped_by(S);
}

#[test]
fn a_vector_cannot_hide_a_polynomial_that_vanishes_on_its_rows() {
    let mut cheat = Cheat::new();
    cheat.hide(1, Fp::ONE);
    cheat.evaluation_error = GUESS;
    cheat.is_stopped_by(XI);

    // This is why the host must draw z after the commitments.
    let mut foresees_z = Cheat::new();
    foresees_z.hide(1, Fp::ZERO);
    assert!(foresees_z.passes(&[]));
    foresees_z.z += Fp::ONE;
    foresees_z.value = evaluate(&foresees_z.pairs[0][0].1, foresees_z.z);
    assert!(!foresees_z.passes(&[]));
}

#[test]
fn a_false_host_value_cannot_be_made_up_for_in_the_columns_value() {
    let mut cheat = Cheat::new();
    (cheat.value, cheat.evaluation_error) = (cheat.value + GUESS, -Fp::ONE);
    cheat.is_stopped_by(RHO);
}

#[test]
fn a_false_host_value_cannot_be_made_up_for_by_a_polynomial_in_d() {
    let mut cheat = Cheat::new();
    cheat.hide(0, Fp::ONE);
    cheat.value += GUESS;
    cheat.is_stopped_by(XI);
}

#[test]
fn a_false_host_value_cannot_be_made_up_for_by_a_multiple_of_u() {
    let mut cheat = Cheat::new();
    cheat.pairs[0][0].0 -= cheat.link.argument.g.evaluation_base() * GUESS;
    cheat.value += Fp::ONE;
    cheat.is_stopped_by(ETA);
}

#[test]
fn no_other_point_can_hold_a_multiple_of_u_either() {
    // In D, A and C, with the challenges that the point is multiplied by.
    for (pair, side, factors) in [(0, 1, &[XI][..]), (1, 0, &[RHO]), (1, 1, &[RHO, XI])] {
        let mut cheat = Cheat::new();
        cheat.pairs[pair][side].0 -= cheat.link.argument.g.evaluation_base() * GUESS;
        cheat.value += GUESS.pow_vartime([factors.len() as u64]);
        assert!(cheat.passes(&[factors, &[ETA]].concat()));
        assert!(!cheat.passes(factors));
    }
}

#[test]
fn the_host_cannot_hold_vector_generators() {
    let mut cheat = Cheat::new();
    let extra = cheat.under_u(&[Fp::ONE]);
    cheat.pairs[0][0].0 += extra * GUESS;
    cheat.pairs[0][1].0 -= extra;
    cheat.is_stopped_by(XI);
}

#[test]
fn each_challenge_depends_on_all_that_comes_before_it() {
    let challenge = |index: usize, change: &dyn Fn(&mut Cheat)| {
        let (mut cheat, mut transcript) = (Cheat::new(), edited(|_, challenge| challenge));
        change(&mut cheat);
        cheat.forge(&mut transcript);
        transcript.challenges[index]
    };
    let moved = |index, pair: usize, side: usize| {
        challenge(index, &|cheat| cheat.pairs[pair][side].0 += Eq::generator())
    };
    assert_distinct(&[
        challenge(S, &|_| ()),
        challenge(S, &|cheat| cheat.z += Fp::ONE),
        challenge(S, &|cheat| cheat.value += Fp::ONE),
        challenge(S, &|cheat| cheat.pairs.truncate(2)),
        moved(S, 1, 0),
        moved(S, 1, 1),
        moved(S, 2, 0),
        moved(S, 2, 1),
        challenge(S, &|cheat| cheat.link.argument.digest[0] ^= 1),
    ]);
    assert_distinct(&[
        challenge(RHO, &|_| ()),
        challenge(RHO, &|cheat| cheat.evaluation_error = Fp::ONE),
        moved(RHO, 0, 1),
    ]);
}

#[test]
fn a_separate_link_on_the_same_bytes_has_other_challenges() {
    let mut cheat = Cheat::new();
    cheat.pairs.truncate(2);
    let [mut fused, mut separate] = [(); 2].map(|()| edited(|_, challenge| challenge));
    let (proof, pair) = (cheat.forge(&mut fused), cheat.columns()[0]);
    let claim = Claim {
        column: pair.coefficients,
        evaluation: cheat.value,
        vector: pair.values,
    };
    let mut channel = proof
        .replay(&mut separate, (proof.points.len(), 3))
        .unwrap();
    assert!(
        !cheat
            .link
            .reduce(&mut channel, cheat.z, &[claim])
            .unwrap()
            .holds()
    );
    assert_ne!(fused.challenges[S], separate.challenges[S]);
}

#[test]
fn a_zero_challenge_and_another_blinding_base_are_refused() {
    let mut cheat = Cheat::new();
    let proof = cheat.forge(&mut transcript());
    for index in 0..=ETA + 5 {
        let verdict = cheat.read(&proof, &mut zero_at(index));
        assert!(matches!(verdict, Err(Error::ZeroChallenge)), "{index}");
    }
    let (g, u) = (
        &cheat.link.argument.g,
        Generators::<EqAffine>::new("foreign", 7).unwrap(),
    );
    let foreign = Generators::import(&u.points()[1..], u.points()[0], g).unwrap();
    cheat.link = Link::new(g, &foreign, ROWS).unwrap();
    let channel = &mut transcript();
    let verdict = cheat
        .link
        .absorb_fused(channel, cheat.claim(&cheat.columns()));
    assert!(matches!(verdict, Err(Error::CannotFuse)));
}

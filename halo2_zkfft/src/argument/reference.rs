//! The folding written out literally, with every public vector built, to check the fast prover
//! and verifier against.

use ff::Field;
use group::{Curve, Group};
use halo2_arith::Domain;
use halo2_arith::poly::{evaluate, inner_product, powers};
use pasta_curves::{Eq, EqAffine, Fp};

use super::{Argument, Evaluations, Map, Weights, Witness};
use crate::hedge::Hedge;
use crate::link::{ProverChannel, VerifierChannel};
use crate::testing::{plain_sum, rng, scalars};
use crate::{Blake2bTranscript, CoefficientGenerators, Generators, Opening, Pair, Proof};

/// The relation `P = ⟨a, g⟩ + Σ_i ⟨a, b[i]⟩·u[i] + ⟨blinds, blinding⟩`.
struct Literal {
    g: Vec<Eq>,
    b: Vec<Vec<Fp>>,
    u: Vec<Eq>,
    blinding: Vec<Eq>,
}

impl Literal {
    fn new(argument: &Argument<EqAffine>, weights: &Weights<Fp>) -> Self {
        let n = argument.len();
        let power_vector = |x| powers(x).take(n).collect();
        let mut b: Vec<Vec<_>> = match &*argument.map {
            Map::Matrix { rows } => rows.clone(),
            Map::Coset {
                outputs,
                domain,
                shift,
                ..
            } => {
                let points = powers(domain.omega()).take(*outputs);
                points.map(|x| power_vector(x * shift)).collect()
            }
        };
        b.push(power_vector(weights.z));
        let g = argument.g.points()[..n].iter().map(Eq::from).collect();
        let u = argument.u.points().iter().map(|u| u * weights.xi);
        Self {
            g: pad(g, Eq::identity()),
            b: b.into_iter().map(|b| pad(b, Fp::ZERO)).collect(),
            u: (u.chain([argument.g.evaluation_base() * weights.eta])).collect(),
            blinding: argument.blinding_bases().iter().map(Eq::from).collect(),
        }
    }

    /// Commits to `a` under every other generator, from `first` on.
    fn commit(&self, first: usize, a: &[Fp], blinds: &[Fp]) -> EqAffine {
        let products = (self.b.iter()).map(|b| inner_product(a, &every_other(first, b)));
        let sum = plain_sum(a, &every_other(first, &self.g))
            + plain_sum(&products.collect::<Vec<_>>(), &self.u)
            + plain_sum(blinds, &self.blinding);
        sum.to_affine()
    }

    fn fold(&mut self, y: Fp) {
        self.g = halve(&self.g, y);
        self.b = self.b.iter().map(|b| halve(b, y)).collect();
    }

    fn prove(
        mut self,
        channel: &mut impl ProverChannel<EqAffine>,
        mut a: Vec<Fp>,
        mut blinds: Vec<Fp>,
        rng: &mut Hedge,
    ) {
        while a.len() > 1 {
            let (even, odd) = (every_other(0, &a), every_other(1, &a));
            let (left, right) = (Fp::random(rng), Fp::random(rng));
            (channel.send_point(self.commit(1, &even, &[left]))).unwrap();
            channel.send_point(self.commit(0, &odd, &[right])).unwrap();
            let y = channel.challenge();
            rng.absorb(&[y]);
            a = halve(&a, y.invert().unwrap());
            blinds[0] += y * left + y.invert().unwrap() * right;
            self.fold(y);
        }
        let secrets = [a, blinds].concat();
        let masks: Vec<_> = secrets.iter().map(|_| Fp::random(rng)).collect();
        (channel.send_point(self.commit(0, &masks[..1], &masks[1..]))).unwrap();
        let x = channel.challenge();
        for (secret, mask) in secrets.iter().zip(masks) {
            channel.send_scalar(mask + x * secret).unwrap();
        }
    }

    /// The difference between the two sides of the last check.
    fn error(mut self, channel: &mut impl VerifierChannel<EqAffine>, mut p: Eq) -> Eq {
        while self.g.len() > 1 {
            let [left, right] = [(); 2].map(|()| channel.receive_point().unwrap());
            let y = channel.challenge();
            p += left * y + right * y.invert().unwrap();
            self.fold(y);
        }
        let mask = channel.receive_point().unwrap();
        let x = channel.challenge();
        let responses = (0..=self.blinding.len()).map(|_| channel.receive_scalar().unwrap());
        let responses: Vec<_> = responses.collect();
        p * x + mask - self.commit(0, &responses[..1], &responses[1..])
    }
}

fn halve<T>(vector: &[T], factor: Fp) -> Vec<T>
where
    T: Copy + std::ops::Mul<Fp, Output = T> + std::ops::Add<Output = T>,
{
    let pairs = vector.chunks(2);
    pairs.map(|pair| pair[0] + pair[1] * factor).collect()
}

fn every_other<T: Copy>(first: usize, vector: &[T]) -> Vec<T> {
    vector.iter().copied().skip(first).step_by(2).collect()
}

fn pad<T: Clone>(mut vector: Vec<T>, zero: T) -> Vec<T> {
    vector.resize(vector.len().next_power_of_two(), zero);
    vector
}

fn rows(k: u32, rows: std::ops::Range<usize>) -> Map<Fp> {
    Map::rows(&CoefficientGenerators::<EqAffine>::new(k).unwrap(), rows).unwrap()
}

fn compare(map: Map<Fp>, own_blinding_base: bool) {
    let (mut rng, k) = (rng(0), map.inputs().next_power_of_two().ilog2());
    let g = CoefficientGenerators::<EqAffine>::new(k).unwrap();
    let mut u = Generators::new("reference", map.outputs()).unwrap();
    if own_blinding_base {
        u = Generators::import(u.points(), Eq::random(&mut rng).to_affine(), &g).unwrap();
    }
    let argument = Argument::new("test", &g, &u, map).unwrap();
    let a = scalars(argument.len(), 1);
    let (a, v) = (
        Opening::new(&a, &mut rng),
        Opening::new(&argument.map.apply(&a), &mut rng),
    );
    let pairs = [Pair {
        coefficients: g.commit(&a).unwrap(),
        values: u.commit(&v).unwrap(),
    }];
    let point = Fp::random(&mut rng);
    let values = vec![evaluate(a.values(), point)];
    let evaluations = (!argument.map.is_injective()).then_some(Evaluations { point, values });
    let mut start = Blake2bTranscript::new(b"");
    let weights = (argument.weigh(&mut start, &pairs, evaluations.as_ref())).unwrap();

    let witness = Witness {
        coefficients: a.values(),
        coefficients_blind: a.blind(),
        values_blind: v.blind(),
    };
    let fast = Proof::record(&mut start.clone(), |channel| {
        argument.prove(channel, &weights, &[witness], &mut rng.clone())
    });
    let literal = Proof::record(&mut start.clone(), |channel| {
        let blinds = match own_blinding_base {
            true => vec![a.blind(), weights.xi * v.blind()],
            false => vec![a.blind() + weights.xi * v.blind()],
        };
        let challenges = [weights.xi, weights.eta, weights.z];
        let hedge = &mut argument.hedge("rounds", &mut rng, &challenges, a.values(), &blinds);
        let a = pad(a.values().to_vec(), Fp::ZERO);
        Literal::new(&argument, &weights).prove(channel, a, blinds, hedge);
        Ok(())
    });
    let mut proof = fast.unwrap();
    assert_eq!(proof, literal.unwrap());

    // The verifiers agree on the error too, not just on whether it is zero.
    for valid in [true, false] {
        let p = argument.combine(&weights, &pairs, evaluations.as_ref());
        let (mut first, mut second) = (start.clone(), start.clone());
        let mut channel = proof.replay(&mut first, argument.proof_shape()).unwrap();
        let expected = Literal::new(&argument, &weights).error(&mut channel, p.sum_vartime());
        let mut channel = proof.replay(&mut second, argument.proof_shape()).unwrap();
        let reading = argument.read(&mut channel, weights.clone(), p).unwrap();
        assert_eq!(reading.equation().sum_vartime(), expected);
        assert_eq!(bool::from(expected.is_identity()), valid);
        proof.scalars[0] += Fp::ONE;
    }
}

#[test]
fn whole_transforms_match_the_literal_protocol() {
    // The fast prover merges its points once from 2^6, and twice from 2^9.
    for k in [0, 1, 2, 3, 4, 5, 6, 7, 9] {
        compare(rows(k, 0..1 << k), false);
    }
}

#[test]
fn runs_of_rows_match_the_literal_protocol() {
    for run in [0..1, 0..11, 5..26, 31..32] {
        compare(rows(5, run), false);
    }
    // These merge a number of points that the period does not divide.
    compare(rows(7, 9..110), false);
    compare(rows(8, 200..237), false);
}

#[test]
fn cosets_match_the_literal_protocol() {
    for (inputs, k) in [(1, 3), (8, 0), (8, 3), (64, 8), (128, 4)] {
        let map = Map::coset(inputs, Domain::new(k).unwrap(), scalars(1, 2)[0]);
        compare(map.unwrap(), false);
    }
}

#[test]
fn matrices_match_the_literal_protocol() {
    for (m, n) in [(1, 1), (5, 1), (1, 2), (3, 7), (9, 9), (2, 67)] {
        let rows: Vec<_> = (0..m).map(|row| scalars(n, row)).collect();
        compare(Map::matrix(&rows, n).unwrap(), false);
    }
}

#[test]
fn another_blinding_base_matches_the_literal_protocol() {
    compare(rows(4, 0..16), true);
    compare(rows(4, 3..9), true);
}

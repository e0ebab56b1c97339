//! The paper's Figure 1 written out literally, to check the fast prover and verifier against.
//!
//! The paper folds by x and x⁻¹ where we fold by 1 and `y = x²`. So with challenges that are
//! squares, both send the same points, and the last responses differ by `Π x`.

use std::ops::{Add, Mul};

use ff::Field;
use group::{Curve, Group};
use halo2_arith::poly::{inner_product, powers};
use pasta_curves::{Eq, EqAffine, Fp};

use super::{Mipa, Products, Weights};
use crate::hedge::Hedge;
use crate::link::{ProverChannel, VerifierChannel};
use crate::testing::{edited, plain_sum, rng, scalars};
use crate::{Generators, Opening, Proof, Transcript};

/// The relation `P = ⟨a, g⟩ + Σ_j (⟨b[j], h[j]⟩ + ⟨a, b[j]⟩·u[j]) + α·blinding`.
struct Literal {
    g: Vec<Eq>,
    h: Vec<Vec<Eq>>,
    u: Vec<Eq>,
    blinding: Eq,
    /// `Π x` over the rounds so far.
    scale: Fp,
}

impl Literal {
    fn new(mipa: &Mipa<EqAffine>, weights: Weights<Fp>) -> Self {
        let (guard, padding) = mipa.padding.split_last().unwrap();
        let guarded = padding.iter().zip(powers(weights.rho).skip(1));
        let mut padding = guarded.map(|(point, power)| guard * power + point);
        let mut points = mipa.generators.points().iter().map(Eq::from);
        let mut column = || {
            let own = points.by_ref().take(mipa.n).chain(padding.by_ref());
            own.take(mipa.n.next_power_of_two()).collect()
        };
        Self {
            g: column(),
            h: (0..mipa.k).map(|_| column()).collect(),
            u: points.map(|u| u * weights.xi).collect(),
            blinding: mipa.generators.blinding_base().into(),
            scale: Fp::ONE,
        }
    }

    /// The paper's hash function, on whole vectors.
    fn hash(&self, a: &[Fp], b: &[Vec<Fp>], products: &[Fp], blind: Fp) -> EqAffine {
        let b_parts = b.iter().zip(&self.h).map(|(b, h)| plain_sum(b, h));
        let vectors = plain_sum(a, &self.g) + b_parts.sum::<Eq>();
        (vectors + plain_sum(products, &self.u) + self.blinding * blind).to_affine()
    }

    /// Draws x, folds the generators, and returns x and its inverse.
    fn fold(&mut self, transcript: &mut impl Transcript<EqAffine>) -> (Fp, Fp) {
        let x = transcript.challenge().sqrt().unwrap();
        let inverse = x.invert().unwrap();
        self.g = halve(&self.g, inverse, x);
        self.h = self.h.iter().map(|h| halve(h, x, inverse)).collect();
        self.scale *= x;
        (x, inverse)
    }

    fn prove(
        mut self,
        channel: &mut impl ProverChannel<EqAffine>,
        vectors: &[Vec<Fp>],
        mut blind: Fp,
        mut rng: Hedge,
    ) {
        let (mut a, mut b) = (vectors[0].clone(), vectors[1..].to_vec());
        while a.len() > 1 {
            let half = a.len() / 2;
            let zeros = vec![Fp::ZERO; half];
            let raise = |v: &[Fp]| [&zeros, &v[..half]].concat();
            let lower = |v: &[Fp]| [&v[half..], &zeros].concat();
            let [left, right] = [(); 2].map(|()| Fp::random(&mut rng));
            let products = each(&b, |b| inner_product(&a[..half], &b[half..]));
            let point = self.hash(&raise(&a), &each(&b, lower), &products, left);
            channel.send_point(point).unwrap();
            let products = each(&b, |b| inner_product(&a[half..], &b[..half]));
            let point = self.hash(&lower(&a), &each(&b, raise), &products, right);
            channel.send_point(point).unwrap();

            let (x, inverse) = self.fold(channel);
            rng.absorb(&[x.square()]);
            a = halve(&a, x, inverse);
            b = each(&b, |b| halve(b, inverse, x));
            blind += left * x.square() + right * inverse.square();
        }

        let unscale = self.scale.invert().unwrap();
        let r = Fp::random(&mut rng) * self.scale;
        let s = each(&b, |_| vec![Fp::random(&mut rng) * unscale]);
        let [delta, eta] = [(); 2].map(|()| Fp::random(&mut rng));
        let linear: Vec<_> = (b.iter().zip(&s).map(|(b, s)| r * b[0] + s[0] * a[0])).collect();
        (channel.send_point(self.hash(&[r], &s, &linear, delta))).unwrap();
        (channel.send_point(self.hash(&[], &[], &each(&s, |s| r * s[0]), eta))).unwrap();
        let x = channel.challenge();
        channel.send_scalar((r + a[0] * x) * unscale).unwrap();
        for (b, s) in b.iter().zip(&s) {
            channel.send_scalar((s[0] + b[0] * x) * self.scale).unwrap();
        }
        (channel.send_scalar(eta + delta * x + blind * x.square())).unwrap();
    }

    /// The difference between the two sides of the last check.
    fn error(mut self, channel: &mut impl VerifierChannel<EqAffine>, mut p: Eq) -> Eq {
        while self.g.len() > 1 {
            let [left, right] = [(); 2].map(|()| channel.receive_point().unwrap());
            let (x, inverse) = self.fold(channel);
            p += left * x.square() + right * inverse.square();
        }
        let [linear, constant] = [(); 2].map(|()| channel.receive_point().unwrap());
        let (x, unscale) = (channel.challenge(), self.scale.invert().unwrap());
        let r = channel.receive_scalar().unwrap() * self.scale;
        let s = each(&self.h, |_| {
            vec![channel.receive_scalar().unwrap() * unscale]
        });
        let (masked, products) = (each(&s, |s| vec![s[0] * x]), each(&s, |s| r * s[0]));
        let right = self.hash(
            &[r * x],
            &masked,
            &products,
            channel.receive_scalar().unwrap(),
        );
        p * x.square() + linear * x + constant - right
    }
}

fn each<T, U>(vectors: &[Vec<T>], mut f: impl FnMut(&[T]) -> U) -> Vec<U> {
    vectors.iter().map(|vector| f(vector)).collect()
}

fn halve<T: Copy + Mul<Fp, Output = T> + Add<Output = T>>(v: &[T], low: Fp, high: Fp) -> Vec<T> {
    let half = v.len() / 2;
    (0..half).map(|i| v[i] * low + v[half + i] * high).collect()
}

fn compare(n: usize, k: usize, public: bool) {
    let generators = Generators::new("reference", (k + 1) * n + k).unwrap();
    let mipa = Mipa::<EqAffine>::new(&generators, n, k).unwrap();
    let vectors = scalars((k + 1) * n, 1);
    let claimed = mipa.products(&vectors).unwrap();
    let (products, committed, added) = match public {
        true => (Products::Public(&claimed), &[][..], &claimed[..]),
        false => (Products::Committed, &claimed[..], &[][..]),
    };
    let opening = Opening::new(&[&vectors, committed].concat(), rng(2));
    let commitment = generators.commit_vartime(&opening).unwrap();
    let squares = || edited(|_, challenge| challenge.square());
    let start = || {
        let mut transcript = squares();
        let weights = mipa.weigh(&mut transcript, &commitment, products);
        (transcript, weights.unwrap())
    };

    let mut proof = (mipa.prove(&mut squares(), &commitment, products, &opening, rng(0))).unwrap();
    let padding = vec![Fp::ZERO; mipa.padding_per_vector()];
    let padded: Vec<_> = vectors.chunks(n).map(|v| [v, &padding].concat()).collect();
    let (mut transcript, weights) = start();
    let literal = Proof::record(&mut transcript, |channel| {
        let hedge = mipa.hedge(&mut rng(0), weights, &opening);
        Literal::new(&mipa, weights).prove(channel, &padded, opening.blind(), hedge);
        Ok(())
    });
    assert_eq!(proof, literal.unwrap());

    // The verifiers agree on the error too, not just on whether it is zero.
    for valid in [true, false] {
        let (mut first, mut second) = (start().0, start().0);
        let literal = Literal::new(&mipa, weights);
        let p = plain_sum(added, &literal.u) + commitment.point();
        let expected = literal.error(
            &mut proof.replay(&mut first, mipa.proof_shape()).unwrap(),
            p,
        );
        let mut channel = proof.replay(&mut second, mipa.proof_shape()).unwrap();
        let equation = mipa.read(&mut channel, weights, &commitment, products);
        assert_eq!(equation.unwrap().sum_vartime(), expected);
        assert_eq!(bool::from(expected.is_identity()), valid);
        proof.scalars[0] += Fp::ONE;
        proof.scalars[k] += Fp::ONE;
    }
}

#[test]
fn the_argument_is_the_papers() {
    // From 16 on, the fast prover merges its points.
    for (n, k) in [(1, 1), (1, 4), (2, 1), (3, 2), (8, 3), (9, 2), (37, 1)] {
        compare(n, k, false);
        compare(n, k, true);
    }
}

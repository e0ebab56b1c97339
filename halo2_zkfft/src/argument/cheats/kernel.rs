//! Provers who hide, in `C`, a multiple of `g` that the map sends to zero.

use halo2_arith::poly::evaluate;

use super::*;
use crate::link::{Claim, ProverChannel};
use crate::testing::edited;

#[test]
fn a_g_part_that_vanishes_on_the_linked_rows_fails() {
    let (g, u) = generators();
    let link = Link::new(&g, &u, 2..7).unwrap();
    let (argument, a) = (&link.argument, random(1));
    let mut hidden_values = random(2);
    hidden_values[2..7].fill(Fp::ZERO);
    let hidden = g.domain().interpolate(&hidden_values);
    let mut pair = commit(argument, &a, &argument.map.apply(&a));
    let hidden_part = commit(argument, &hidden, &[]).coefficients;
    pair.values = pair.values.shifted(hidden_part.point().into());
    let opening = |weights: &Weights<Fp>| {
        let mut sum = a.clone();
        add_scaled(&mut sum, weights.xi, &hidden);
        sum
    };

    let weights = argument.weigh(&mut transcript(), &[pair], None).unwrap();
    let cheat = opening(&weights);
    assert!(passes_under(argument, weights, &[pair], &cheat));

    // Neither the true a(z) nor the value that the last ξ would have needed gets it through.
    let z = random(3)[0];
    let needed = |evaluation| {
        let evaluations = Evaluations {
            point: z,
            values: vec![evaluation],
        };
        let mut needed = Fp::ZERO;
        let proof = forge(argument, &[pair], Some(&evaluations), |weights| {
            needed = evaluate(&opening(weights), z);
            opening(weights)
        });
        let claim = Claim {
            column: pair.coefficients,
            evaluation,
            vector: pair.values,
        };
        let mut transcript = transcript();
        let mut channel = proof.replay(&mut transcript, link.proof_shape()).unwrap();
        assert!(!link.reduce(&mut channel, z, &[claim]).unwrap().holds());
        needed
    };
    needed(needed(evaluate(&a, z)));
}

/// `a`'s honest pair, with `⟨hidden, g⟩` added to `C`.
fn pair_hiding(
    argument: &Argument<EqAffine>,
    a: &[Fp],
    hidden: &[Fp],
) -> [Pair<Commitment<EqAffine>>; 1] {
    let mut pair = commit(argument, a, &argument.map.apply(a));
    pair.values = pair.values + commit(argument, hidden, &[]).coefficients;
    [pair]
}

/// Sends `E = evaluation(z)·U`, and opens `P` to `a + ξ·hidden`.
fn forge_hiding(
    argument: &Argument<EqAffine>,
    (a, hidden): (&[Fp], &[Fp]),
    evaluation: impl Fn(Fp) -> Fp,
) -> (Weights<Fp>, Proof<EqAffine>) {
    let (pairs, mut seen) = (pair_hiding(argument, a, hidden), None);
    let proof = Proof::record(&mut transcript(), |channel| {
        let (weights, _) = argument.weigh_hidden(channel, &pairs, |channel, _, z| {
            let point = (argument.g.evaluation_base() * evaluation(z)).into();
            channel.send_point(point)?;
            Ok(point)
        })?;
        let mut opening = a.to_vec();
        add_scaled(&mut opening, weights.xi, hidden);
        argument.prove(
            channel,
            seen.insert(weights),
            &unblinded(&opening),
            &mut rng(0),
        )
    });
    (seen.unwrap(), proof.unwrap())
}

#[test]
fn a_g_part_in_the_kernel_of_a_small_coset_or_a_matrix_fails() {
    let ((g, u), a) = (generators(), random(1));
    // Both maps send every multiple of X² − 9 to zero. The matrix is square, and has rank 1.
    let row: Vec<_> = halo2_arith::poly::powers(Fp::from(3)).take(N).collect();
    let relations = [
        Relation::coset(&g, &u, 3.into(), 1).unwrap(),
        Relation::matrix(&g, &u, &vec![row; N]).unwrap(),
    ];
    let times_vanishing = |[c, d]: [Fp; 2]| [-c * Fp::from(9), -d * Fp::from(9), c, d];
    let hidden = times_vanishing([Fp::ONE, Fp::ONE]);

    for relation in relations {
        let argument = &relation.0;
        let honest = |z| evaluate(&a, z);
        let (_, proof) = forge_hiding(argument, (&a, &[]), honest);
        (relation.verify(&mut transcript(), &pair_hiding(argument, &a, &[]), &proof)).unwrap();

        let pairs = pair_hiding(argument, &a, &hidden);
        let weights = argument.weigh(&mut transcript(), &pairs, None).unwrap();
        let mut cheat = a.clone();
        add_scaled(&mut cheat, weights.xi, &hidden);
        assert!(passes_under(argument, weights, &pairs, &cheat));

        let (seen, proof) = forge_hiding(argument, (&a, &hidden), honest);
        assert_refused(&relation, &pairs, &proof);

        // Send the evaluation that the last ξ would have needed.
        let needed = |z| honest(z) + seen.xi * evaluate(&hidden, z);
        let (_, proof) = forge_hiding(argument, (&a, &hidden), needed);
        assert_refused(&relation, &pairs, &proof);

        // Or hide a part that also vanishes at the last z.
        let aimed = times_vanishing([-seen.z, Fp::ONE]);
        assert_eq!(evaluate(&aimed, seen.z), Fp::ZERO);
        let (_, proof) = forge_hiding(argument, (&a, &aimed), honest);
        assert_refused(&relation, &pair_hiding(argument, &a, &aimed), &proof);
    }
}

#[test]
fn hiding_other_coefficients_in_the_evaluation_fails() {
    let ((g, u), a, b) = (generators(), random(1), random(2));
    let relation = Relation::matrix(&g, &u, &[random(3)]).unwrap();
    let argument = &relation.0;
    // C holds B·b, and an E with the g-part (b − a)/η would turn A into a commitment to b.
    let pairs = [commit(argument, &a, &argument.map.apply(&b))];
    let difference = commit(argument, &b, &[]).coefficients - pairs[0].coefficients;
    let mut eta = Fp::ONE;
    // Aim first at no weight, and then at the one that was drawn last time.
    for _ in 0..2 {
        let aim = eta;
        let mut cheat = |foreseen: bool| {
            let start = || edited(|i, drawn| if foreseen && i == 3 { aim } else { drawn });
            let proof = Proof::record(&mut start(), |channel| {
                let (weights, _) = argument.weigh_hidden(channel, &pairs, |channel, _, z| {
                    let hidden = difference * aim.invert().unwrap();
                    let point = hidden
                        .shifted(g.evaluation_base() * evaluate(&b, z))
                        .point();
                    channel.send_point(point)?;
                    Ok(point)
                })?;
                eta = weights.eta;
                argument.prove(channel, &weights, &unblinded(&b), &mut rng(0))
            });
            relation.verify(&mut start(), &pairs, &proof.unwrap())
        };
        cheat(true).unwrap();
        assert_invalid(cheat(false));
    }
}

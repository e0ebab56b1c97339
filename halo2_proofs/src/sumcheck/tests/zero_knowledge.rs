//! A simulator, and that real proofs are spread as its transcripts are.

use group::{Curve as _, Group};

use super::script::Script;
use super::*;
use crate::pasta::Eq;

/// Knows the challenges and no witness. Every element is uniform but the last R, which it solves for.
fn simulate(public: &Public<EqAffine>, mut script: Script, rng: &mut ChaCha8Rng) -> Script {
    let vk = &KEY.vk;
    let statement =
        public.lend(|instances, commitments| Statement::new(vk, instances, commitments).unwrap());
    for part in statement.schedule.parts() {
        script
            .points
            .extend((0..part.points).map(|_| Eq::random(rng).to_affine()));
        script
            .scalars
            .extend((0..part.scalars).map(|_| Fp::random(rng)));
    }
    let mut read = script.clone();
    let mut equation = Equation::default();
    Reading::new(vk, &statement, &mut read)
        .unwrap()
        .add_to(&mut equation, Fp::ONE);
    // The equation has that R times −x².
    let x = script.given[&(read.challenges_so_far - 1)];
    let last = script.points.back_mut().unwrap();
    *last = (equation.sum_vartime() * x.square().invert().unwrap() + *last).to_affine();
    script
}

#[test]
fn a_simulator_makes_accepted_transcripts_with_no_witness() {
    let rng = &mut rng(0);
    for circuits in [1, 2, 9] {
        // Nobody can open these.
        let public = Public {
            products: (0..circuits).map(|_| Fp::random(rng)).collect(),
            commitments: (0..circuits)
                .map(|_| Commitment::from_point(Eq::random(rng).to_affine()))
                .collect(),
        };
        let simulated = simulate(&public, Script::with_challenges(circuits), rng);
        public.verify_on(&KEY.vk, &mut simulated.rewound()).unwrap();
        assert!(public.verify_on(&KEY.vk, &mut simulated.sound()).is_err());
    }
}

fn rank(mut rows: Vec<Vec<Fp>>) -> usize {
    let mut rank = 0;
    while let Some(row) = rows.pop() {
        if let Some(pivot) = row.iter().position(|entry| !entry.is_zero_vartime()) {
            rank += 1;
            for other in &mut rows {
                let factor = -other[pivot] * row[pivot].invert().unwrap();
                halo2_arith::poly::add_scaled(other, factor, &row);
            }
        }
    }
    rank
}

/// For given challenges, the sent values and the last entries move with the masks alone, and each
/// point has a blind of its own. So no linear relation may hold among them, and no point may repeat.
#[test]
fn under_the_same_challenges_real_proofs_fill_the_whole_space() {
    for circuits in [vec![sample::<Fp>()], vec![sample(); 2]] {
        let count: usize = KEY
            .vk
            .sizes
            .schedule(circuits.len())
            .parts()
            .iter()
            .map(|part| part.scalars)
            .sum();
        let prove = |seed| {
            let mut script = Script::with_challenges(0);
            prove_on(&KEY, &circuits, seed, &mut script).unwrap();
            script
        };
        let proofs: Vec<_> = (0..=count as u64).map(prove).collect();
        let with_one = |proof: &Script| proof.scalars.iter().copied().chain([Fp::ONE]).collect();
        assert_eq!(rank(proofs.iter().map(with_one).collect()), count + 1);
        assert!(
            proofs[0]
                .points
                .iter()
                .all(|point| !proofs[1].points.contains(point))
        );
    }
}

/// A generator that repeats must not make two proofs share a mask.
#[test]
fn the_masks_depend_on_the_context_and_on_the_witness() {
    let first_point = |circuit: Product<Fp>, context: &[u8]| {
        let mut writer = ProofWriter::new().with_context(context);
        prove_on(&KEY, &[circuit], 0, &mut writer).unwrap();
        writer.finalize()[..32].to_vec()
    };
    // The first commitment is to the secret factor alone, and the statement has no digit.
    let other_digit = Product {
        digit: Fp::ONE,
        ..sample()
    };
    let usual = first_point(sample(), b"");
    assert_eq!(usual, first_point(sample(), b""));
    assert_ne!(usual, first_point(sample(), b"other"));
    assert_ne!(usual, first_point(other_digit, b""));
}

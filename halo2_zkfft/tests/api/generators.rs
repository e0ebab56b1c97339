use halo2_zkfft::link::Link;
use halo2_zkfft::pasta::{EqAffine, Fp};

use super::*;

fn labelled(label: &str, len: usize) -> Result<Generators<EqAffine>, Error> {
    Generators::new(label, len)
}

#[test]
fn a_generator_depends_on_its_label_and_index_alone() {
    let (short, long) = (labelled("a", 3).unwrap(), labelled("a", 200).unwrap());
    assert_eq!(short.points(), &long.points()[..3]);
    let opening = Opening::new(&[1, 2, 3].map(Fp::from), rng(0));
    assert_eq!(
        short.commit(&opening).unwrap(),
        long.commit(&opening).unwrap()
    );
    for label in ["", "b", "a\0", "a\0\0\0\0"] {
        let other = labelled(label, 3).unwrap();
        assert!(other.points().iter().all(|p| !long.points().contains(p)));
    }
}

#[test]
fn both_ways_to_commit_agree() {
    let Setup { g, u, .. } = Setup::<EqAffine>::fft(6);
    for len in [0, 1, 64] {
        let mut values = random_vector(len, &mut rng(1));
        values
            .iter_mut()
            .step_by(3)
            .for_each(|value| *value = Fp::ZERO);
        let opening = Opening::new(&values, rng(2));
        assert_eq!(
            u.commit(&opening).unwrap(),
            u.commit_vartime(&opening).unwrap()
        );
        assert_eq!(
            g.commit(&opening).unwrap(),
            g.commit_vartime(&opening).unwrap()
        );
    }
}

#[test]
fn sizes_past_the_limits_are_refused() {
    assert!(labelled(&"x".repeat(1024), 1).is_ok());
    assert_error(
        labelled(&"x".repeat(1025), 1),
        "the label's length is 1025, and the limit is 1024",
    );
    assert_error(labelled("a", 0), "there are no generators");
    assert_error(
        labelled("a", (1 << 28) + 1),
        "the number of generators is 268435457, and the limit is 268435456",
    );
    assert_error(
        CoefficientGenerators::<EqAffine>::new(29),
        "k is 29, and the limit is 28",
    );

    let (g, u) = (
        CoefficientGenerators::new(2).unwrap(),
        labelled("a", 3).unwrap(),
    );
    let too_few = "4 generators are needed, and there are 3";
    let opening = Opening::new(&[Fp::ONE; 4], rng(0));
    assert_error(u.commit(&opening), too_few);
    assert_error(u.commit_vartime(&opening), too_few);
    assert_error(Relation::fft(&g, &u), too_few);
    assert_error(
        Link::new(&g, &u, 2..5),
        "the end of the rows is 5, and the limit is 4",
    );
    assert_error(Link::new(&g, &u, 2..2), "there are no generators");
}

#[test]
fn imports_that_are_not_independent_are_refused_by_name() {
    let g = CoefficientGenerators::<EqAffine>::new(3).unwrap();
    let lagrange = CoefficientGenerators::<EqAffine>::new(3)
        .unwrap()
        .lagrange_points()[6];
    let [a, b] = labelled("elsewhere", 2)
        .unwrap()
        .points()
        .try_into()
        .unwrap();
    let (w, identity) = (g.blinding_base(), EqAffine::default());
    let refusal = |points: &[_], h| Generators::import(points, h, &g).unwrap_err().to_string();

    assert_eq!(refusal(&[a, identity], w), "generator 1 is the identity");
    assert_eq!(refusal(&[a], identity), "the blinding base is the identity");
    let taken = [
        (a, "generator 0"),
        (lagrange, "Lagrange generator 6"),
        (g.points()[5], "coefficient generator 5"),
        (g.evaluation_base(), "Halo2's U"),
    ];
    for (point, name) in taken {
        for point in [point, -point] {
            for message in [refusal(&[a, b, point], w), refusal(&[a, b], point)] {
                assert!(
                    message.contains(name) && message.contains("up to sign"),
                    "{message}"
                );
            }
        }
    }
    for message in [refusal(&[a, w], w), refusal(&[a, w], b), refusal(&[a], -w)] {
        assert!(message.contains("Halo2's W"), "{message}");
    }
    assert_eq!(Generators::import(&[a, b], w, &g).unwrap().label(), None);
}

#[test]
fn lagrange_generators_of_another_size_are_refused() {
    let [smaller, g, larger] =
        [2, 3, 4].map(|k| CoefficientGenerators::<EqAffine>::new(k).unwrap());
    let refusal = |points: &[_], pair: &str| {
        let message = format!("{pair} are equal up to sign; generators must be independent");
        assert_error(Generators::import(points, g.blinding_base(), &g), &message);
    };
    refusal(
        &smaller.lagrange_points()[..3],
        "generator 0 and Lagrange generator 0 for k = 2",
    );
    refusal(
        larger.lagrange_points(),
        "the sum of the first 16 generators and coefficient generator 0",
    );
}

#[test]
fn an_import_is_checked_again_beside_larger_generators() {
    let small = CoefficientGenerators::<EqAffine>::new(1).unwrap();
    let large = CoefficientGenerators::new(3).unwrap();
    for point in [large.points()[7], large.lagrange_points()[7]] {
        let u = Generators::import(&[point], small.blinding_base(), &small).unwrap();
        let refusal = Link::new(&large, &u, 0..1);
        assert!(matches!(refusal, Err(Error::DependentGenerators { .. })));
    }
}

#[test]
fn lists_and_indices_of_the_wrong_size_are_refused() {
    let last = (1 << halo2_zkfft::MAX_K) - 1;
    Generators::<EqAffine>::point("a", last).unwrap();
    let past = Generators::<EqAffine>::point("a", last + 1);
    assert!(matches!(past, Err(Error::TooLarge { .. })));

    let g = CoefficientGenerators::<EqAffine>::new(2).unwrap();
    let from_parts = |points: usize, lagrange: usize| {
        CoefficientGenerators::from_trusted_parts(
            g.points()[..points].into(),
            g.lagrange_points()[..lagrange].into(),
            g.blinding_base(),
            g.evaluation_base(),
        )
    };
    let cause = from_parts(3, 4).unwrap_err().to_string();
    assert!(cause.ends_with("coefficient generators, got 3"), "{cause}");
    assert_error(from_parts(4, 3), "expected 4 Lagrange generators, got 3");
}

//! Each curve's equation, order and endomorphism, and the cycles.

use curve_cycles::ed25519::Ed25519;
use curve_cycles::helios::Helios;
use curve_cycles::secp256k1::Secp256k1;
use curve_cycles::secq256k1::Secq256k1;
use curve_cycles::selene::Selene;
use curve_cycles::{Affine, Parameters, Projective};
use ff::Field;
use group::{Curve, CurveAffine, Group};
use primefield::bigint::{U256, U512};

use crate::fixtures::{modulus, points};

on_every_curve!(
    the_generator_is_on_a_smooth_curve,
    the_order_is_the_cofactor_times_the_scalars_modulus,
    there_is_an_endomorphism_where_a_is_zero,
);

fn the_generator_is_on_a_smooth_curve<P: Parameters>() {
    let (x, y) = Affine::<P>::generator().coordinates().unwrap();
    assert_eq!(y.square(), x.cube() + P::a() * x + P::b());
    let discriminant = P::Base::from(4) * P::a().cube() + P::Base::from(27) * P::b().square();
    assert_ne!(discriminant, P::Base::ZERO);
}

/// The prime n divides the order, and Hasse's interval is too short for two of its multiples.
fn the_order_is_the_cofactor_times_the_scalars_modulus<P: Parameters>() {
    let generator = Projective::<P>::generator();
    assert_eq!(generator * -P::Scalar::ONE, -generator);

    // (p + 1 − h·n)² ≤ 4p.
    let p: U512 = modulus::<P::Base>().resize();
    let n: U512 = modulus::<P::Scalar>().resize();
    let order = n * U256::from(P::COFACTOR);
    let centre = p + U512::ONE;
    let trace = centre.max(order) - centre.min(order);
    assert!(trace * trace <= p << 2);
}

fn there_is_an_endomorphism_where_a_is_zero<P: Parameters>() {
    assert_eq!(P::endomorphism().is_some(), P::a() == P::Base::ZERO);
    let Some(roots) = P::endomorphism() else {
        return;
    };
    assert_ne!(roots.zeta, P::Base::ONE);
    assert_eq!(roots.zeta.cube(), P::Base::ONE);
    assert_eq!(roots.lambda.cube(), P::Scalar::ONE);
    for point in points::<P>() {
        let coordinates = point.to_affine().coordinates();
        let image = coordinates.map(|(x, y)| (roots.zeta * x, y));
        assert_eq!((point * roots.lambda).to_affine().coordinates(), image);
    }
}

/// Compiles only if the coordinates of `Child` are the scalars of `Parent`.
fn a_parent_commits_to_coordinates<Child: Parameters, Parent: Parameters<Scalar = Child::Base>>() {
    let (x, y) = Affine::<Child>::generator().coordinates().unwrap();
    let base = Projective::<Parent>::generator();
    assert_eq!(
        base * y * y,
        base * x * x * x + base * (Child::a() * x + Child::b())
    );
}

#[test]
fn the_cycles_close() {
    a_parent_commits_to_coordinates::<Secp256k1, Secq256k1>();
    a_parent_commits_to_coordinates::<Secq256k1, Secp256k1>();
    a_parent_commits_to_coordinates::<Ed25519, Selene>();
    a_parent_commits_to_coordinates::<Selene, Helios>();
    a_parent_commits_to_coordinates::<Helios, Selene>();
}

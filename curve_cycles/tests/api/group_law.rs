//! The Jacobian formulas against chords and tangents in affine coordinates.

use curve_cycles::fields::Field256;
use curve_cycles::{Affine, Parameters, Projective};
use ff::Field;
use group::{Curve, CurveAffine, Group};

use crate::fixtures::{elements, points, rng};

on_every_curve!(
    sums_and_differences_are_the_plain_ones,
    doubles_are_the_plain_ones,
    products_are_the_plain_ones,
    points_are_equal_when_their_coordinates_are,
    a_batch_normalises_as_its_points_do,
    random_points_are_distinct_and_in_the_group,
);

/// (x, y), or `None` for the identity.
type Plain<P> = Option<(<P as Parameters>::Base, <P as Parameters>::Base)>;

fn plain<P: Parameters>(point: Projective<P>) -> Plain<P> {
    point.to_affine().coordinates()
}

fn add_plain<P: Parameters>(left: Plain<P>, right: Plain<P>) -> Plain<P> {
    let (Some((x1, y1)), Some((x2, y2))) = (left, right) else {
        return left.or(right);
    };
    let slope = if x1 != x2 {
        (y2 - y1) * (x2 - x1).invert().unwrap()
    } else if y1 == -y2 {
        return None;
    } else {
        (P::Base::from(3) * x1.square() + P::a()) * y1.double().invert().unwrap()
    };
    let x3 = slope.square() - x1 - x2;
    Some((x3, slope * (x1 - x3) - y1))
}

fn mul_plain<P: Parameters>(point: Plain<P>, scalar: P::Scalar) -> Plain<P> {
    let bytes = scalar.to_le_bytes();
    (0..256).rev().fold(None, |high, bit| {
        let is_set = bytes[bit / 8] >> (bit % 8) & 1 == 1;
        add_plain::<P>(add_plain::<P>(high, high), point.filter(|_| is_set))
    })
}

fn sums_and_differences_are_the_plain_ones<P: Parameters>() {
    let points = points::<P>();
    for &left in &points {
        for &right in &points {
            let sum = add_plain::<P>(plain(left), plain(right));
            assert_eq!(plain(left + right), sum);
            assert_eq!(plain(left + right.to_affine()), sum);

            let difference = add_plain::<P>(plain(left), plain(right).map(|(x, y)| (x, -y)));
            assert_eq!(plain(left - right), difference);
            assert_eq!(plain(left - right.to_affine()), difference);

            let mut assigned = left;
            assigned += right;
            assert_eq!(plain(assigned), sum);
            assigned -= right.to_affine();
            assert_eq!(plain(assigned), plain(left));
        }
    }
    let total = points.iter().copied().map(plain).fold(None, add_plain::<P>);
    assert_eq!(plain(points.iter().sum::<Projective<P>>()), total);
}

fn doubles_are_the_plain_ones<P: Parameters>() {
    for mut point in points::<P>() {
        let mut expected = plain(point);
        for _ in 0..4 {
            point = point.double();
            expected = add_plain::<P>(expected, expected);
            assert_eq!(plain(point), expected);
        }
    }
}

fn products_are_the_plain_ones<P: Parameters>() {
    let point = Projective::<P>::random(&mut rng()).double();
    for scalar in elements::<P::Scalar>() {
        let product = mul_plain::<P>(plain(point), scalar);
        assert_eq!(plain(point * scalar), product);
        assert_eq!(plain(point.to_affine() * scalar), product);
        assert_eq!(plain(Projective::<P>::identity() * scalar), None);
    }
}

fn points_are_equal_when_their_coordinates_are<P: Parameters>() {
    let points = points::<P>();
    for &left in &points {
        let is_identity = plain(left).is_none();
        assert_eq!(bool::from(left.is_identity()), is_identity);
        assert_eq!(bool::from(left.to_affine().is_identity()), is_identity);
        for &right in &points {
            let are_equal = plain(left) == plain(right);
            assert_eq!(left == right, are_equal);
            assert_eq!(left.to_affine() == right.to_affine(), are_equal);
        }
    }
}

fn a_batch_normalises_as_its_points_do<P: Parameters>() {
    let mut points = points::<P>();
    points.extend([Projective::identity(), points[4], Projective::identity()]);
    for length in 0..=points.len() {
        let batch = &points[..length];
        let mut affine = vec![Affine::generator(); length];
        Projective::batch_normalize(batch, &mut affine);
        assert_eq!(affine, Vec::from_iter(batch.iter().map(Curve::to_affine)));
    }
}

fn random_points_are_distinct_and_in_the_group<P: Parameters>() {
    let mut rng = rng();
    let mut seen = vec![Projective::<P>::identity()];
    for _ in 0..16 {
        let point = Projective::random(&mut rng);
        assert_eq!(point * -P::Scalar::ONE, -point);
        assert!(!seen.contains(&point));
        seen.push(point);
    }
}

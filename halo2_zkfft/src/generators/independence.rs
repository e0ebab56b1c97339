//! The dependencies between generators that can be seen, and that a mistake is likely to cause.

use std::collections::HashMap;
use std::fmt;

use ff::PrimeField;
use group::Group;
use halo2_arith::poly::powers;
use halo2_arith::{CurveAffine, Weierstrass};

use crate::{CoefficientGenerators, Error, Generators};

impl<C: Weierstrass> Generators<C> {
    pub(super) fn check_distinct(&self) -> Result<(), Error> {
        let blinding_base = (Name(Role::H, 0), self.blinding_base);
        by_x(Role::Value.list(&self.points).chain([blinding_base])).map(drop)
    }
}

impl<C: CurveAffine> Generators<C> {
    /// Compares by x, since `−g` is as harmful as `g`.
    pub(crate) fn check_independent_of(
        &self,
        other: &CoefficientGenerators<C>,
    ) -> Result<(), Error> {
        // A hash that lands on a sum of other hashes breaks the discrete logarithm, so labelled
        // generators do not justify an FFT over the curve.
        let (lagrange, first_points) = match self.label {
            Some(_) => (
                other.lagrange_points_if_known().unwrap_or_default(),
                Vec::new(),
            ),
            None => (
                other.lagrange_points(),
                first_lagrange_points(other.points()),
            ),
        };
        let (w, h) = (other.blinding_base(), self.blinding_base);
        let ours = Role::Value.list(&self.points);
        let ours = ours.chain((h != w).then_some((Name(Role::H, 0), h)));
        let theirs = (Role::Coefficient.list(other.points()))
            .chain(Role::Lagrange.list(lagrange))
            .chain(Role::FirstLagrange.list(&first_points))
            .chain([(Name(Role::W, 0), w)])
            .chain([(Name(Role::U, 0), other.evaluation_base())]);

        let seen = by_x(ours)?;
        for (name, point) in theirs {
            if let Some(&first) = seen.get(&x_bytes(name, point)?) {
                return Err(dependent(first, name));
            }
        }
        if self.label.is_none() {
            // The Lagrange form of every size sums to g[0], which gives away the larger ones.
            let g0 = C::Curve::from(other.points()[0]);
            if let Some(k) = prefix_sums(&self.points).position(|sum| sum == g0 || sum == -g0) {
                return Err(dependent(
                    Name(Role::Sum, 1 << k),
                    Name(Role::Coefficient, 0),
                ));
            }
        }
        Ok(())
    }
}

/// Lagrange generator 0 for each size up to `g`'s. It is the mean of that many points of `g`.
fn first_lagrange_points<C: CurveAffine>(g: &[C]) -> Vec<C> {
    let sums = prefix_sums(g).zip(powers(C::Scalar::TWO_INV));
    sums.map(|(sum, factor)| (sum * factor).into()).collect()
}

/// The sums of the first 1, 2, 4, … points.
fn prefix_sums<C: CurveAffine>(points: &[C]) -> impl Iterator<Item = C::Curve> {
    let sums = points.iter().scan(C::Curve::identity(), |sum, point| {
        *sum += point;
        Some(*sum)
    });
    let lengths = (1usize..).zip(sums);
    lengths.filter_map(|(len, sum)| len.is_power_of_two().then_some(sum))
}

/// Each point's name under its x, if no two share one.
fn by_x<C: Weierstrass>(
    points: impl Iterator<Item = (Name, C)>,
) -> Result<HashMap<Vec<u8>, Name>, Error> {
    let mut seen = HashMap::with_capacity(points.size_hint().0);
    for (name, point) in points {
        if let Some(first) = seen.insert(x_bytes(name, point)?, name) {
            return Err(dependent(first, name));
        }
    }
    Ok(seen)
}

fn dependent(first: Name, second: Name) -> Error {
    Error::DependentGenerators {
        first: first.to_string(),
        second: second.to_string(),
    }
}

fn x_bytes<C: Weierstrass>(name: Name, point: C) -> Result<Vec<u8>, Error> {
    let identity = || Error::IdentityGenerator(name.to_string());
    let [x, _] = point.to_xy().ok_or_else(identity)?;
    Ok(x.to_repr().as_ref().to_vec())
}

#[derive(Clone, Copy)]
enum Role {
    Value,
    Coefficient,
    Lagrange,
    FirstLagrange,
    Sum,
    H,
    W,
    U,
}

impl Role {
    fn list<C: Copy>(self, points: &[C]) -> impl Iterator<Item = (Name, C)> {
        let named = move |(i, &point)| (Name(self, i), point);
        points.iter().enumerate().map(named)
    }
}

/// How an error refers to a generator.
#[derive(Clone, Copy)]
struct Name(Role, usize);

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Role::Value => write!(f, "generator {}", self.1),
            Role::Coefficient => write!(f, "coefficient generator {}", self.1),
            Role::Lagrange => write!(f, "Lagrange generator {}", self.1),
            Role::FirstLagrange => write!(f, "Lagrange generator 0 for k = {}", self.1),
            Role::Sum => write!(f, "the sum of the first {} generators", self.1),
            Role::H => f.write_str("the blinding base"),
            Role::W => f.write_str("Halo2's W"),
            Role::U => f.write_str("Halo2's U"),
        }
    }
}

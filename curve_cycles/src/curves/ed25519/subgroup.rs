//! Tests many points for the subgroup of prime order with square roots, which vector kernels take together.
//!
//! The group is `Z/8 × Z/ℓ`, so a point is in the subgroup exactly if it can be halved three times. Its two
//! halves differ by the point of order 2, itself a multiple of 4, so either will do. On the Montgomery curve
//! v² = u³ + A·u² + u, a point with u ≠ 0 has a half exactly if u is a square, and then
//!
//! ```text
//! w = √(u² + A·u + 1)        m = u ± w        the half has u' = m + √(m² − 1)
//! ```
//!
//! The two values of `m² − 1` multiply to `u²·(A² − 4)`, which is no square. So exactly one sign works.

use ff::Field;
use halo2_arith::square_roots_vartime;

use super::{Affine, Base, SHIFT};

const A: Base = Base::from_u64(486662);

/// For points of the curve other than the identity.
pub(super) fn are_in_subgroup(points: &[Affine]) -> Vec<bool> {
    // The point of order 2 has u = 0.
    let u = |point: &Affine| Some(point.coordinates()?.0 - SHIFT).filter(|u| !u.is_zero_vartime());
    let us: Vec<_> = points.iter().map(u).collect();
    roots(&halves(&halves(&us)))
        .iter()
        .map(Option::is_some)
        .collect()
}

fn halves(us: &[Option<Base>]) -> Vec<Option<Base>> {
    let ws = roots(&Vec::from_iter(
        us.iter().map(|u| u.map(|u| (u + A) * u + Base::ONE)),
    ));
    let signs = |(u, w): (&Option<Base>, Option<Base>)| {
        let both = u.zip(w);
        [both.map(|(u, w)| u + w), both.map(|(u, w)| u - w)]
    };
    let ms: Vec<_> = us.iter().zip(ws).flat_map(signs).collect();
    let offsets = roots(&Vec::from_iter(
        ms.iter().map(|m| m.map(|m| m.square() - Base::ONE)),
    ));
    let half = |i: usize| Some(ms[i]? + offsets[i]?);
    (0..us.len())
        .map(|i| half(2 * i).or(half(2 * i + 1)))
        .collect()
}

/// `None` for a value that is missing or no square.
fn roots(values: &[Option<Base>]) -> Vec<Option<Base>> {
    let given: Vec<_> = values
        .iter()
        .map(|value| value.unwrap_or(Base::ONE))
        .collect();
    let checked =
        |(root, value): (Base, &Option<Base>)| (Some(root.square()) == *value).then_some(root);
    square_roots_vartime::<Affine>(&given)
        .into_iter()
        .zip(values)
        .map(checked)
        .collect()
}

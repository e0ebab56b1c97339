//! RFC 9380's maps from a field element u to a point of y² = g(x). Each finds a few values of x,
//! of which at least one is on the curve, and takes the first such, with y of the parity of u.

use ff::{Field, PrimeField};

use crate::fields::Field256;
use crate::point::y_squared;
use crate::{Affine, Parameters};

/// The simplified Shallue–van de Woestijne–Ulas map of §6.6.2, for a·b ≠ 0.
pub(crate) fn simplified_swu<P: Parameters>(z: P::Base, u: P::Base) -> Affine<P> {
    let z_u2 = z * u.square();
    let t = z_u2.square() + z_u2;

    // x₁ = (−b/a)·(1 + 1/t), or b/(Z·a) where t = 0.
    let denominator = P::a() * if t.is_zero_vartime() { z } else { -t };
    let x1 = P::b() * (t + P::Base::ONE) * inverse_or_zero(denominator);
    let x2 = z_u2 * x1;
    first_on_curve(&[x1, x2], u)
}

/// The Shallue–van de Woestijne map of §6.6.1, for any curve. The fields are Z and the constants
/// that appendix F.1 derives from it.
pub(crate) struct ShallueVanDeWoestijne<P: Parameters> {
    z: P::Base,
    /// g(Z).
    c1: P::Base,
    /// −Z/2.
    c2: P::Base,
    /// The even square root of −g(Z)·(3Z² + 4a).
    c3: P::Base,
    /// −4·g(Z) / (3Z² + 4a).
    c4: P::Base,
}

impl<P: Parameters> ShallueVanDeWoestijne<P> {
    pub(crate) fn new(z: P::Base) -> Self {
        let four = P::Base::from(4);
        let h = P::Base::from(3) * z.square() + four * P::a();
        let c1 = y_squared::<P>(z);
        let c2 = -z * P::Base::TWO_INV;
        let root = (-c1 * h).sqrt().expect("Z is chosen to make this a square");
        let c3 = if root.is_odd().into() { -root } else { root };
        let c4 = -four * c1 * inverse_or_zero(h);
        Self { z, c1, c2, c3, c4 }
    }

    pub(crate) fn map(&self, u: P::Base) -> Affine<P> {
        let t = u.square() * self.c1;
        let one_plus_t = P::Base::ONE + t;
        let one_minus_t = P::Base::ONE - t;
        let inverse = inverse_or_zero(one_plus_t * one_minus_t);

        // x₁ and x₂ are c₂ ∓ c₃·u/(1 + t), and x₃ = Z + c₄·((1 + t)/(1 − t))².
        let offset = self.c3 * u * one_minus_t * inverse;
        let x3 = self.z + self.c4 * (one_plus_t.square() * inverse).square();
        first_on_curve(&[self.c2 - offset, self.c2 + offset, x3], u)
    }
}

/// The RFC's `inv0`.
fn inverse_or_zero<F: Field256>(value: F) -> F {
    value.inverse_vartime().unwrap_or(F::ZERO)
}

fn first_on_curve<P: Parameters>(candidates: &[P::Base], u: P::Base) -> Affine<P> {
    // On a curve of odd order y is never 0, so both parities exist.
    candidates
        .iter()
        .find_map(|&x| Affine::from_x(x, u.is_odd().into()))
        .expect("Z is chosen so that one candidate is on the curve")
}

#[cfg(test)]
mod tests {
    use group::GroupEncoding;

    use super::*;
    use crate::{helios, secq256k1, selene};

    // No known message hashes to these inputs. The answers are those of the model that
    // `tests/api/hashing.rs` describes.

    #[test]
    fn simplified_swu_where_its_denominator_vanishes() {
        let on_helios = |u| simplified_swu::<helios::Helios>(helios::Z, u);
        assert_eq!(
            hex::encode(on_helios(helios::Base::ZERO).to_bytes()),
            "1a1aa09a8dda14dd263aac1f6a688d2831ae0e47fbd3cd94c0bfca4f2a16b853"
        );

        let on_selene = |u| simplified_swu::<selene::Selene>(selene::Z, u);
        let at_zero = on_selene(selene::Base::ZERO);
        assert_eq!(
            hex::encode(at_zero.to_bytes()),
            "0024217c8c9636165a3d53742cd9d842d1ad6c73f3e6cce60a481a2e46ff2d52"
        );
        // Z·u² = −1 has a solution in Selene's field alone.
        let root = inverse_or_zero(-selene::Z).sqrt().unwrap();
        let odd_root = if root.is_odd().into() { root } else { -root };
        assert_eq!(on_selene(odd_root), -at_zero);
    }

    #[test]
    fn shallue_van_de_woestijne_at_zero_and_where_its_denominator_vanishes() {
        let map = &secq256k1::MAP;
        assert_eq!(
            hex::encode(map.map(secq256k1::Base::ZERO).to_bytes()),
            "02aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa9d1c9e899ca306ad27fe1945de0242b77"
        );
        for t in [secq256k1::Base::ONE, -secq256k1::Base::ONE] {
            let u = (t * inverse_or_zero(map.c1)).sqrt().unwrap();
            let (x, y) = map.map(u).coordinates().unwrap();
            assert_eq!(x, secq256k1::Base::ONE);
            assert_eq!(bool::from(y.is_odd()), bool::from(u.is_odd()));
        }
    }
}

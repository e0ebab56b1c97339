//! One use for each key in each scope: `N = J/(k + s)`, where the point J and the scalar s are hashes
//! of the scope. Unlike `k·J`, this does not link keys that are derived from one another.
//!
//! Under a quota, use i has `N = J/(k + s + i·t)`, where all three are hashes of the scope and the quota.
//! Without t, the keys k and k + 1 would share nullifiers.

use std::fmt;
use std::str::FromStr;

use ff::{Field, FromUniformBytes};
use group::Curve as _;

use crate::curve::last_32_bytes;
use crate::hash::{Digest, hash};
use crate::limits::check_range;
use crate::sigma::Equation;
use crate::{Error, KeyCurve, Kind, SecretKey};

/// The most uses that a quota may have.
pub(crate) const MAX_QUOTA: u64 = 1 << 32;

/// The same for all of one key's proofs in one scope, whatever the tree, and otherwise unrelated.
/// As text it is 64 hex digits, and so it is to serde, with the feature of that name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nullifier(pub(crate) [u8; 32]);

impl Nullifier {
    pub(crate) fn of<C: KeyCurve>(point: C) -> Self {
        Self(last_32_bytes(&point))
    }

    /// The compressed point, which has no other encoding. On secp256k1 it is x alone.
    pub fn to_bytes(&self) -> [u8; 32] {
        self.0
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. Nullifiers are only compared, so any bytes do.
    pub fn from_bytes(bytes: &[u8; 32]) -> Self {
        Self(*bytes)
    }
}

impl FromStr for Nullifier {
    type Err = Error;

    /// Takes 64 hex digits in either case.
    fn from_str(text: &str) -> Result<Self, Error> {
        Kind::Nullifier.parse_hex(text).map(Self)
    }
}

impl fmt::Display for Nullifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:x}", base16ct::HexDisplay(&self.0))
    }
}

impl fmt::Debug for Nullifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Nullifier({self})")
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Scope<C: KeyCurve> {
    /// J.
    pub(crate) point: C,
    /// s.
    pub(crate) shift: C::Scalar,
    /// t, or 0 without a quota.
    pub(crate) stride: C::Scalar,
}

impl<C: KeyCurve> Scope<C> {
    pub(crate) fn new(scope: &[u8]) -> Self {
        Self::hashed("scope", scope)
    }

    pub(crate) fn with_quota(scope: &[u8], quota: u64) -> Self {
        let name = [&quota.to_le_bytes(), scope].concat();
        Self {
            stride: C::Scalar::from_uniform_bytes(&hash("quota stride", [&name[..]])),
            ..Self::hashed("quota", &name)
        }
    }

    /// For nullifiers that only tell one proof's members apart. No scope that anyone can name has them.
    pub(crate) fn of_one_proof(digest: &Digest) -> Self {
        Self::hashed("proof", digest)
    }

    fn hashed(purpose: &str, name: &[u8]) -> Self {
        Self {
            point: C::hasher(&format!("curve_trees-{purpose}-v1"))(name).to_affine(),
            shift: C::Scalar::from_uniform_bytes(&hash(purpose, [name])),
            stride: C::Scalar::ZERO,
        }
    }

    /// The scope of use i alone, counted from 0.
    pub(crate) fn on_use(self, index: C::Scalar) -> Self {
        Self {
            shift: self.shift + index * self.stride,
            ..self
        }
    }

    /// `(k + s)·N = J`, for the secret k of this index.
    pub(crate) fn equation(&self, key: usize, nullifier: C) -> Equation<C> {
        Equation::shifted(self.point, key, self.shift, nullifier)
    }

    /// Runs in constant time.
    pub(crate) fn nullifier(&self, key: &SecretKey<C>) -> Result<C, Error> {
        let inverse = (self.shift + key.scalar()).invert().into_option();
        let inverse = inverse.ok_or(Error::NoNullifier)?;
        Ok(C::secret_sum(&[self.point], &[inverse]))
    }
}

impl<C: KeyCurve> SecretKey<C> {
    /// The nullifier that this key's proofs in `scope` show.
    ///
    /// A key that also encrypts or decrypts, as for Nostr's direct messages or for age, can give
    /// its nullifiers away: whoever has it multiply a point of their choice can test if one is its own.
    pub fn nullifier(&self, scope: &[u8]) -> Result<Nullifier, Error> {
        Scope::new(scope).nullifier(self).map(Nullifier::of)
    }

    /// The nullifier of this key's use `number`, from 1 to `quota`, in a scope with that quota.
    pub fn nullifier_of_use(
        &self,
        scope: &[u8],
        quota: u64,
        number: u64,
    ) -> Result<Nullifier, Error> {
        let index = index_of_use(quota, number)?;
        let scope = Scope::with_quota(scope, quota).on_use(index.into());
        scope.nullifier(self).map(Nullifier::of)
    }
}

pub(crate) fn check_quota(quota: u64) -> Result<(), Error> {
    check_range("quota", quota.into(), 1..=MAX_QUOTA.into())
}

/// i, for a use as people count it.
pub(crate) fn index_of_use(quota: u64, number: u64) -> Result<u64, Error> {
    check_quota(quota)?;
    check_range("number of the use", number.into(), 1..=quota.into())?;
    Ok(number - 1)
}

#[cfg(test)]
mod tests {
    use group::Group;
    use pasta_curves::{Eq, Fp};

    use super::*;
    use crate::Vesta;
    use crate::testing::key;

    /// With `k·J` or `J/k`, a small combination of the two nullifiers and J would vanish.
    #[test]
    fn keys_with_a_known_difference_or_ratio_have_unrelated_nullifiers() {
        let (scope, k) = (Scope::<Vesta>::new(b"poll"), *key::<Vesta>(0).scalar());
        let multiples = |point: Vesta| -> Vec<Eq> {
            (0..9)
                .map(|i| point * (Fp::from(i) - Fp::from(4)))
                .collect()
        };
        let of = |k| multiples(scope.nullifier(&SecretKey::new(k)).unwrap());
        let (first, js) = (of(k), multiples(scope.point));
        for related in [
            k + Fp::ONE,
            k - Fp::from(3),
            k.double(),
            k * Fp::from(3),
            -k,
        ] {
            let second = of(related);
            let sums = first.iter().flat_map(|a| second.iter().map(move |b| a + b));
            let zeros = sums
                .flat_map(|sum| js.iter().map(move |j| sum + j))
                .filter(|sum| sum.is_identity().into());
            assert_eq!(zeros.count(), 1, "only the empty combination");
        }
    }

    #[test]
    fn the_one_key_that_cancels_the_shift_gets_an_error() {
        let key = SecretKey::<Vesta>::new(-Scope::<Vesta>::new(b"poll").shift);
        assert!(matches!(key.nullifier(b"poll"), Err(Error::NoNullifier)));
        assert_ne!(
            key.nullifier(b"").unwrap(),
            key.nullifier(b"other").unwrap()
        );
    }
}

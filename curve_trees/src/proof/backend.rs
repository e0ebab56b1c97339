//! Makes each half's keys, through pointers. Halo2 is then compiled for each curve in this crate, and
//! not again in every crate that uses it, at that crate's level of optimisation.

use std::any::Any;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use halo2_arith::parallel;

use super::half::{HalfProver, HalfVerifier, sumcheck, zkfft};
use super::{System, check_has_no_weights};
use crate::curve::{Even, Helios, Odd, Secq256k1, Selene};
use crate::{Error, KeyCurve, KeyKind, Pallas, Secp256k1, Shape, Vesta};

/// Makes a half's key for an arity.
type Make<T> = fn(usize) -> Result<Arc<T>, Error>;

/// One for each curve of a cycle. They are found by their type, so that a curve need not know how it is proved.
struct Makers([&'static (dyn Any + Sync); 2]);

/// Only these statics may name the functions: generic code that did would compile Halo2 wherever it is
/// used. A program that names only some of them, as the page does, holds none of the others' code.
macro_rules! makers {
    ($provers:ident, $verifiers:ident = $system:ident on $first:ty, $second:ty) => {
        static $provers: Makers = Makers([
            &($system::prover::<$first> as Make<dyn HalfProver<$first>>),
            &($system::prover::<$second> as Make<dyn HalfProver<$second>>),
        ]);
        static $verifiers: Makers = Makers([
            &($system::verifier::<$first> as Make<dyn HalfVerifier<$first>>),
            &($system::verifier::<$second> as Make<dyn HalfVerifier<$second>>),
        ]);
    };
}

makers!(PASTA_PROVERS, PASTA_VERIFIERS = sumcheck on Vesta, Pallas);
makers!(SECP256K1_PROVERS, SECP256K1_VERIFIERS = sumcheck on Secp256k1, Secq256k1);
makers!(ED25519_PROVERS, ED25519_VERIFIERS = sumcheck on Helios, Selene);
makers!(ZKFFT_PROVERS, ZKFFT_VERIFIERS = zkfft on Vesta, Pallas);

impl Makers {
    fn make<T: ?Sized + 'static>(&self, arity: usize) -> Result<Arc<T>, Error> {
        let found = self
            .0
            .iter()
            .find_map(|&entry| <dyn Any>::downcast_ref::<Make<T>>(entry));
        found.expect("they are those of the curve's cycle")(arity)
    }
}

/// A key for the parents of odd height, and one for those of even height.
///
/// A key changes only by filling a cache, so a panic leaves it sound.
pub(super) struct Halves<Odd: ?Sized, Even: ?Sized> {
    pub(super) odd: AssertUnwindSafe<Arc<Odd>>,
    /// A tree of depth 1 has no parent of even height.
    pub(super) even: Option<AssertUnwindSafe<Arc<Even>>>,
}

pub(super) type ProvingKeys<C> = Halves<dyn HalfProver<Odd<C>>, dyn HalfProver<Even<C>>>;
pub(super) type VerifyingKeys<C> = Halves<dyn HalfVerifier<Odd<C>>, dyn HalfVerifier<Even<C>>>;

impl<Odd: ?Sized + Send + Sync + 'static, Even: ?Sized + Send + Sync + 'static> Halves<Odd, Even> {
    fn derive(shape: Shape, makers: &Makers) -> Result<Self, Error> {
        check_has_no_weights(shape)?;
        let (odd, even) = parallel::join(
            || makers.make(shape.arity()),
            || (shape.depth() > 1).then(|| makers.make(shape.arity())),
        );
        Ok(Self::of(odd?, even.transpose()?))
    }

    fn of(odd: Arc<Odd>, even: Option<Arc<Even>>) -> Self {
        Self {
            odd: AssertUnwindSafe(odd),
            even: even.map(AssertUnwindSafe),
        }
    }
}

pub(super) fn sum_check_proving_keys<C: KeyCurve>(shape: Shape) -> Result<ProvingKeys<C>, Error> {
    match C::KIND {
        KeyKind::Ctree => Halves::derive(shape, &PASTA_PROVERS),
        KeyKind::Secp256k1 => Halves::derive(shape, &SECP256K1_PROVERS),
        KeyKind::Ed25519 => Halves::derive(shape, &ED25519_PROVERS),
    }
}

pub(super) fn zkfft_proving_keys<C: KeyCurve>(shape: Shape) -> Result<ProvingKeys<C>, Error> {
    match C::KIND {
        KeyKind::Ctree => Halves::derive(shape, &ZKFFT_PROVERS),
        other => Err(Error::NoZkFft(other)),
    }
}

pub(super) fn verifying_keys<C: KeyCurve>(
    shape: Shape,
    system: System,
) -> Result<VerifyingKeys<C>, Error> {
    match (system, C::KIND) {
        (System::SumCheck, KeyKind::Ctree) => Halves::derive(shape, &PASTA_VERIFIERS),
        (System::SumCheck, KeyKind::Secp256k1) => Halves::derive(shape, &SECP256K1_VERIFIERS),
        (System::SumCheck, KeyKind::Ed25519) => Halves::derive(shape, &ED25519_VERIFIERS),
        (System::ZkFft, KeyKind::Ctree) => Halves::derive(shape, &ZKFFT_VERIFIERS),
        (System::ZkFft, other) => Err(Error::NoZkFft(other)),
    }
}

pub(super) fn verifying_keys_of<C: KeyCurve>(keys: &ProvingKeys<C>) -> VerifyingKeys<C> {
    Halves::of(
        keys.odd.verifier(),
        keys.even.as_ref().map(|half| half.verifier()),
    )
}

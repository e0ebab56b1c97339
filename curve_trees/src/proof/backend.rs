//! Makes each half's keys, through pointers. Halo2 is then compiled for each curve in this crate, and
//! not again in every crate that uses it, at that crate's level of optimisation.

use std::any::Any;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use halo2_arith::parallel;

use super::System;
use super::half::{HalfProver, HalfVerifier, sumcheck, zkfft};
use crate::{Curve, Error, Pallas, Shape, Vesta};

/// Makes a half's key for an arity.
type Make<T> = fn(usize) -> Result<Arc<T>, Error>;

/// One for each curve. They are found by their type, so that a curve need not know how it is proved.
pub(super) struct Makers([&'static (dyn Any + Sync); 2]);

/// Only these statics may name the functions: generic code that did would compile Halo2 wherever it is
/// used. A program that names only some of them, as the page does, holds none of the others' code.
macro_rules! makers {
    ($name:ident: $half:ident = $system:ident::$make:ident) => {
        pub(super) static $name: Makers = Makers([
            &($system::$make::<Vesta> as Make<dyn $half<Vesta>>),
            &($system::$make::<Pallas> as Make<dyn $half<Pallas>>),
        ]);
    };
}

makers!(SUM_CHECK_PROVERS: HalfProver = sumcheck::prover);
makers!(SUM_CHECK_VERIFIERS: HalfVerifier = sumcheck::verifier);
makers!(ZKFFT_PROVERS: HalfProver = zkfft::prover);
makers!(ZKFFT_VERIFIERS: HalfVerifier = zkfft::verifier);

impl Makers {
    fn make<T: ?Sized + 'static>(&self, arity: usize) -> Result<Arc<T>, Error> {
        let found = self
            .0
            .iter()
            .find_map(|&entry| <dyn Any>::downcast_ref::<Make<T>>(entry));
        found.expect("`Curve` is sealed, and each of its types is listed")(arity)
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

pub(super) type ProvingKeys<C> = Halves<dyn HalfProver<<C as Curve>::Other>, dyn HalfProver<C>>;
pub(super) type VerifyingKeys<C> =
    Halves<dyn HalfVerifier<<C as Curve>::Other>, dyn HalfVerifier<C>>;

impl<Odd: ?Sized + Send + Sync + 'static, Even: ?Sized + Send + Sync + 'static> Halves<Odd, Even> {
    pub(super) fn derive(shape: Shape, makers: &Makers) -> Result<Self, Error> {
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

pub(super) fn verifying_keys<C: Curve>(
    shape: Shape,
    system: System,
) -> Result<VerifyingKeys<C>, Error> {
    match system {
        System::SumCheck => Halves::derive(shape, &SUM_CHECK_VERIFIERS),
        System::ZkFft => Halves::derive(shape, &ZKFFT_VERIFIERS),
    }
}

pub(super) fn verifying_keys_of<C: Curve>(keys: &ProvingKeys<C>) -> VerifyingKeys<C> {
    Halves::of(
        keys.odd.verifier(),
        keys.even.as_ref().map(|half| half.verifier()),
    )
}

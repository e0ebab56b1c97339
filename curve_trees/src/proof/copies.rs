//! One sum-check proof for copies of any of this crate's circuits, under keys that are derived when
//! they are first needed. As in `backend`, pointers keep Halo2 from being compiled again in other crates.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use halo2_proofs::committed::{Generators, Opening};
use halo2_proofs::plonk::Circuit;
use halo2_proofs::sumcheck::{self, ProvingKey};
use rand_chacha::ChaCha20Rng;

use super::half::{Claims, Half, HalfVerifier, sumcheck::prove_copies};
use crate::circuit::{Bounded, Conditions, Level, WeightedLevel};
use crate::curve::{
    Bases, Helios, NODE_LABEL, NodeCurve, Secq256k1, Selene, TreeCurve, WEIGHT_LABEL,
};
use crate::{Ed25519, Error, Pallas, Secp256k1, Vesta};

/// What the prover knows of each copy.
pub(super) struct Copies<C: TreeCurve, T> {
    pub(super) circuits: Vec<T>,
    /// Each circuit's, one after another.
    pub(super) openings: Vec<Opening<C::Scalar>>,
}

impl<C: TreeCurve, T> Default for Copies<C, T> {
    fn default() -> Self {
        Self {
            circuits: Vec::new(),
            openings: Vec::new(),
        }
    }
}

impl<C: TreeCurve, T> Copies<C, T> {
    pub(super) fn push(
        &mut self,
        circuit: T,
        openings: impl IntoIterator<Item = Opening<C::Scalar>>,
    ) {
        self.circuits.push(circuit);
        self.openings.extend(openings);
    }
}

pub(super) trait CopiesProver<C: TreeCurve, T>: Any + Send + Sync {
    fn prove(
        &self,
        claims: &Claims<'_, C>,
        copies: &Copies<C, T>,
        rng: ChaCha20Rng,
    ) -> Result<Vec<u8>, Error>;

    fn verifier(&self) -> Arc<dyn HalfVerifier<C>>;
}

impl<C: TreeCurve, T: Circuit<C::Scalar>> CopiesProver<C, T> for ProvingKey<C> {
    fn prove(
        &self,
        claims: &Claims<'_, C>,
        copies: &Copies<C, T>,
        rng: ChaCha20Rng,
    ) -> Result<Vec<u8>, Error> {
        prove_copies(self, claims, &copies.circuits, &copies.openings, rng)
    }

    fn verifier(&self) -> Arc<dyn HalfVerifier<C>> {
        Arc::new(self.get_vk().clone())
    }
}

/// Gives at least so many generators of a label.
type Sequences<C> = fn(&str, usize) -> Generators<C>;

/// The keys of one circuit.
pub(super) struct LazyKeys<C: TreeCurve, T> {
    pub(super) blank: T,
    sequences: Sequences<C>,
    verifying: OnceLock<Arc<dyn HalfVerifier<C>>>,
    proving: OnceLock<Arc<dyn CopiesProver<C, T>>>,
}

impl<C: TreeCurve, T: 'static> LazyKeys<C, T> {
    pub(super) fn new(blank: T) -> Self {
        Self {
            blank,
            sequences: hashed,
            verifying: OnceLock::new(),
            proving: OnceLock::new(),
        }
    }

    /// For a level, whose generators the tree has at hand.
    pub(super) fn of_level(blank: T) -> Self
    where
        C: NodeCurve,
    {
        let sequences = |label: &str, len| match label {
            NODE_LABEL => Bases::<C>::get().node_generators(len),
            WEIGHT_LABEL => Bases::<C>::get().weight_generators(len),
            _ => hashed(label, len),
        };
        Self {
            sequences,
            ..Self::new(blank)
        }
    }

    pub(super) fn proving(&self) -> Result<&dyn CopiesProver<C, T>, Error> {
        let derive = || (Makers::get().proving)(&self.blank, self.sequences);
        Ok(&**known_or(&self.proving, derive)?)
    }

    pub(super) fn verifying(&self) -> Result<&dyn HalfVerifier<C>, Error> {
        let derive = || match self.proving.get() {
            Some(key) => Ok(key.verifier()),
            None => (Makers::get().verifying)(&self.blank, self.sequences),
        };
        Ok(&**known_or(&self.verifying, derive)?)
    }

    /// No copies have the empty proof, and need no key.
    pub(super) fn prove(
        &self,
        claims: &Claims<'_, C>,
        copies: &Copies<C, T>,
        rng: ChaCha20Rng,
    ) -> Result<Vec<u8>, Error> {
        match copies.circuits.is_empty() {
            true => Ok(Vec::new()),
            false => self.proving()?.prove(claims, copies, rng),
        }
    }

    /// Either all of the claims have copies, or none has.
    pub(super) fn accepts(&self, proofs: &[Half<'_, C>]) -> Vec<bool> {
        if proofs.iter().all(|(claims, _)| claims.circuits() == 0) {
            return proofs.iter().map(|(_, proof)| proof.is_empty()).collect();
        }
        match self.verifying() {
            Ok(key) => key.accepts(proofs),
            Err(_) => vec![false; proofs.len()],
        }
    }
}

#[cfg(test)]
impl<C: TreeCurve, T: Circuit<C::Scalar> + 'static> LazyKeys<C, T> {
    /// For a cheat, whose witness nothing checks.
    pub(super) fn prove_unchecked(&self, claims: &Claims<'_, C>, copies: &Copies<C, T>) -> Vec<u8> {
        if copies.circuits.is_empty() {
            return Vec::new();
        }
        let key = (self.proving().unwrap() as &dyn Any)
            .downcast_ref()
            .unwrap();
        let openings = claims.by_circuit(&copies.openings);
        super::tests::unchecked_copies(key, claims, &copies.circuits, &openings)
    }
}

/// Not `get_or_init`: a worker waiting inside it could steal a job that calls it again.
fn known_or<T>(cell: &OnceLock<T>, derive: impl FnOnce() -> Result<T, Error>) -> Result<&T, Error> {
    match cell.get() {
        Some(known) => Ok(known),
        None => derive().map(|derived| cell.get_or_init(|| derived)),
    }
}

fn hashed<C: TreeCurve>(label: &str, len: usize) -> Generators<C> {
    Generators::new(label, len).expect("these circuits are within the limit")
}

type Make<C, T, Key> = fn(&T, Sequences<C>) -> Result<Arc<Key>, Error>;

struct Makers<C: TreeCurve, T> {
    proving: Make<C, T, dyn CopiesProver<C, T>>,
    verifying: Make<C, T, dyn HalfVerifier<C>>,
}

impl<C: TreeCurve, T: 'static> Makers<C, T> {
    fn get() -> &'static Self {
        let found = MAKERS
            .iter()
            .find_map(|&entry| <dyn Any>::downcast_ref(entry));
        found.expect("each circuit is listed for the curves that it runs on")
    }
}

impl<C: TreeCurve, T: Circuit<C::Scalar> + 'static> Makers<C, T> {
    const ON_SUM_CHECK: Self = Self {
        proving: |blank, sequences| {
            let vk = Self::verifying_key(blank, sequences)?;
            Ok(Arc::new(sumcheck::keygen_pk(vk, blank)?))
        },
        verifying: |blank, sequences| Ok(Arc::new(Self::verifying_key(blank, sequences)?)),
    };

    fn verifying_key(
        blank: &T,
        sequences: Sequences<C>,
    ) -> Result<sumcheck::VerifyingKey<C>, Error> {
        Ok(sumcheck::keygen_vk_from(blank, &|label, len| {
            Ok(sequences(label, len))
        })?)
    }
}

type ConditionsOn<C> = Conditions<<C as group::CurveAffine>::Scalar>;

/// Only this static may name [`Makers::ON_SUM_CHECK`].
macro_rules! makers {
    ($($circuit:ident on $($curve:ty),+;)+) => {
        static MAKERS: &[&(dyn Any + Sync)] =
            &[$($(&Makers::<$curve, $circuit<$curve>>::ON_SUM_CHECK),+),+];
    };
}

makers! {
    Level on Pallas, Vesta, Secq256k1, Secp256k1, Selene, Helios;
    WeightedLevel on Pallas, Vesta, Secq256k1, Selene;
    Bounded on Pallas, Vesta, Secq256k1, Secp256k1, Selene, Ed25519;
    ConditionsOn on Pallas, Vesta, Secp256k1, Ed25519;
}

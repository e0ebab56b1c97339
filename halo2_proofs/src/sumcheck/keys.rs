//! Verifying and proving keys. A verifier needs every fixed cell, so the two know the same.

use std::fmt;

use halo2_zkfft::Generators;
use tracing::debug_span;
use upstream::plonk::{self, Circuit};

use super::bases::{Bases, Sequence};
use super::constraints::Constraints;
use super::description::Description;
use super::nodes::Lagrange;
use super::prover::Programs;
use super::sizes::{MAX_CIRCUITS, Sizes, padded_rows};
use super::wiring::Wiring;
use super::{Curve, guards, key_file};
use crate::codec::{Hash, hash};
use crate::error::{Error, check_limit};
use crate::frontend::synthesis::Grid;

/// The cross terms take a product for each pair of commitments.
const MAX_COMMITMENTS: u64 = 1 << 12;

/// What a verifier needs to know of a circuit: its constraints, its fixed cells and its generators.
#[derive(Clone)]
pub struct VerifyingKey<C: Curve> {
    pub(super) description: Description<C::Scalar>,
    pub(super) constraints: Constraints<C::Scalar>,
    pub(super) sizes: Sizes,
    pub(super) bases: Bases<C>,
    pub(super) wiring: Wiring<C::Scalar>,
    pub(super) lagrange: Lagrange<C::Scalar>,
    pub(super) digest: Hash,
}

/// What a prover needs to know of a circuit.
#[derive(Clone)]
pub struct ProvingKey<C: Curve> {
    pub(super) vk: VerifyingKey<C>,
    pub(super) grid: Grid,
    /// Each column without the zeros at its end.
    pub(super) fixed: Vec<Vec<C::Scalar>>,
    pub(super) programs: Programs<C::Scalar>,
}

/// Makes a circuit's verifying key. It needs no witness, no k and no parameters.
///
/// A circuit that this back end cannot prove is refused here, with the reason:
/// [`Error::UnguardedRotation`], [`Error::RotationWraps`], [`Error::LookupRefusesPadding`] or
/// [`Error::TooLarge`].
pub fn keygen_vk<C: Curve>(circuit: &impl Circuit<C::Scalar>) -> Result<VerifyingKey<C>, Error> {
    keygen_vk_from(circuit, &|label, len| Generators::new(label, len))
}

/// Gives at least so many generators of a label.
type Sequences<'a, C> = &'a dyn Fn(&str, usize) -> Result<Generators<C>, halo2_zkfft::Error>;

/// [`keygen_vk`], for a caller that has the labelled generators at hand.
pub fn keygen_vk_from<C: Curve>(
    circuit: &impl Circuit<C::Scalar>,
    sequences: Sequences<'_, C>,
) -> Result<VerifyingKey<C>, Error> {
    let _span = debug_span!("keygen_vk").entered();
    let (description, _) = guards::describe(circuit)?;
    VerifyingKey::new(description, &mut |label, len| {
        Ok(sequences(label, len)?.points()[..len].to_vec())
    })
}

/// Makes a circuit's proving key from its verifying key.
pub fn keygen_pk<C: Curve>(
    vk: VerifyingKey<C>,
    circuit: &impl Circuit<C::Scalar>,
) -> Result<ProvingKey<C>, Error> {
    let _span = debug_span!("keygen_pk").entered();
    let (description, layout) =
        Description::new(circuit, vk.description.rows).map_err(blame_circuit)?;
    match description == vk.description {
        true => Ok(ProvingKey::new(vk, layout.fixtures.grid)),
        false => Err(Error::WrongCircuit),
    }
}

/// A key has room for its own circuit, so one that runs out of rows is another.
pub(super) fn blame_circuit(error: Error) -> Error {
    match error {
        Error::Halo2(plonk::Error::NotEnoughRowsAvailable { .. }) => Error::WrongCircuit,
        other => other,
    }
}

impl<C: Curve> VerifyingKey<C> {
    pub(super) fn new(
        description: Description<C::Scalar>,
        sequence: Sequence<'_, C>,
    ) -> Result<Self, Error> {
        let constraints = Constraints::new(&description.gates, &description.lookups)?;
        let vectors = &description.declarations.vectors;
        let mut sizes = Sizes {
            rows: description.rows,
            degree: constraints.degree,
            vectors: vectors.len(),
            columns: description.ordinary_columns().count() + 2 * description.lookups.len(),
            sent: constraints.sent.len(),
            other_generators: 0,
        };
        let what = "the number of a circuit's commitments";
        check_limit(
            what,
            (sizes.vectors + sizes.columns) as u64,
            MAX_COMMITMENTS,
        )?;

        let bases = Bases::new(sequence, vectors, &sizes)?;
        let body = key_file::encode(&description, bases.labelled())?.finish();
        sizes.other_generators = bases.list_len - sizes.sequence_len();
        Ok(Self {
            wiring: Wiring::new(&description, &constraints, &bases.placings, bases.list_len)?,
            lagrange: Lagrange::new(sizes.longest_message()),
            digest: hash(
                "sum-check key, version 1",
                [C::curve_name().as_bytes(), &[0], &body],
            ),
            description,
            constraints,
            sizes,
            bases,
        })
    }

    /// A hash of the curve, the constraints, the fixed cells, the copies, the vectors and the
    /// generators. Every proof is bound to it.
    pub fn digest(&self) -> [u8; 32] {
        self.digest
    }

    /// The rows of the table, with their padding. No instance column may be longer.
    pub fn rows(&self) -> usize {
        padded_rows(self.description.rows)
    }

    /// The exact length in bytes of a proof for this many circuits, or 0 if no proof has that many.
    ///
    /// A [`ProofReader`](super::ProofReader) refuses any other length. Halo2's own readers stop at a
    /// proof's end, so with those compare with this to refuse trailing bytes.
    pub fn proof_len(&self, circuits: usize) -> usize {
        match circuits {
            1..=MAX_CIRCUITS => self.sizes.proof_len::<C>(circuits),
            _ => 0,
        }
    }
}

impl<C: Curve> ProvingKey<C> {
    pub(super) fn new(vk: VerifyingKey<C>, grid: Grid) -> Self {
        let (programs, ()) = halo2_arith::parallel::join(
            || Programs::new(&vk.constraints, &vk.description.lookups),
            || vk.bases.cache.prepare(),
        );
        Self {
            fixed: vk
                .description
                .fixed
                .iter()
                .map(|column| column.cells())
                .collect(),
            programs,
            grid,
            vk,
        }
    }

    /// The matching verifying key.
    pub fn get_vk(&self) -> &VerifyingKey<C> {
        &self.vk
    }
}

impl<C: Curve> fmt::Debug for VerifyingKey<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("VerifyingKey")
            .field("curve", &C::curve_name())
            .field("rows", &self.rows())
            .field("digest", &hex::encode(self.digest))
            .finish_non_exhaustive()
    }
}

impl<C: Curve> fmt::Debug for ProvingKey<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("ProvingKey");
        fields.field("vk", &self.vk).finish_non_exhaustive()
    }
}

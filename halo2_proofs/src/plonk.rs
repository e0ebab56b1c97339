//! Keys, proofs and their verification.
//!
//! The types that describe a circuit are upstream's own, re-exported, so existing circuits and
//! chips work unchanged. The functions here take circuits with no committed column; for the
//! others, see [`committed`](crate::committed).

pub(crate) mod batch;
#[cfg(feature = "batch")]
mod batch_verifier;
mod instances;
mod key_file;
pub(crate) mod keygen;
mod keys;
pub(crate) mod layout;
pub(crate) mod links;
mod protocol;
pub(crate) mod prover;
pub(crate) mod reader;
pub(crate) mod sizing;
mod strategy;
pub(crate) mod verifier;

#[cfg(feature = "batch")]
pub use batch_verifier::BatchVerifier;
pub use keygen::{keygen_pk, keygen_vk};
pub use keys::{PinnedVerificationKey, ProvingKey, VerifyingKey};
pub use prover::create_proof;
pub use strategy::{SingleVerifier, VerificationStrategy};
pub use upstream::plonk::{
    Advice, AdviceQuery, Any, Assigned, Assignment, Circuit, Column, ColumnType, Constraint,
    ConstraintSystem, Constraints, Error, Expression, Fixed, FixedQuery, FloorPlanner, Instance,
    InstanceQuery, PinnedConstraintSystem, Selector, TableColumn, TableError, VirtualCells,
};
pub use verifier::verify_proof;

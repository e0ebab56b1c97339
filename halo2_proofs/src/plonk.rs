//! Keys, proofs and their verification.
//!
//! The types that describe a circuit are upstream's own, re-exported, so existing circuits and
//! chips work unchanged. The functions here take circuits with no committed column; for the
//! others, see [`committed`](crate::committed).

#[cfg(feature = "batch")]
mod batch;
mod expression;
pub(crate) mod instances;
pub(crate) mod key_file;
pub(crate) mod keygen;
mod keys;
mod protocol;
pub(crate) mod prover;
mod strategy;
pub(crate) mod synthesis;
mod system;
pub(crate) mod verifier;

#[cfg(feature = "batch")]
pub use batch::BatchVerifier;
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

pub(crate) use expression::{Expr, Leaf, Node, Poly, Query};
pub(crate) use system::{Gate, Lookup, System};

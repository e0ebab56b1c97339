//! Opens many polynomials at many points with one inner-product argument.
//!
//! Polynomials that are opened at the same set of points are combined by powers of x₁ into one
//! `q_i`. The prover commits to `f = Σ_i x₂^…·(q_i − r_i)/Z_i`, where `r_i` interpolates the claimed
//! values and `Z_i` vanishes on the set. Then `f` and every `q_i`, combined by powers of x₄, are
//! opened at x₃. All powers descend: the first term has the highest.

mod prover;
mod sets;
mod verifier;

pub use prover::{ProverQuery, create_proof};
pub use verifier::{VerifierQuery, verify_proof};

pub(crate) use prover::{LastOpening, Opening, reduce};
pub(crate) use sets::group_by_points;
pub(crate) use verifier::{LastClaim, read_reduction};

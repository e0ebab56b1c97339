//! The baseline of the zkFFT paper's §6: the tree and the relation of `curve_trees`, but with each
//! parent recomputed inside the circuit by 3-bit windows. It is for measuring, not for use.
//!
//! # Construction
//!
//! A parent on a curve C has slots in C's scalar field, where its child has its coordinates. The
//! parent's own coordinates are in the other field. A level therefore has a part in each proof, and
//! a public *tie* `E`, a hiding commitment on C to the one selected slot, joins the two.
//!
//! ```text
//! over C's base field      Ĉ = Σ S_i·u[i] + r·H      E = S·V + t·H      S is one of the S_i
//! over C's scalar field    E holds s                 (s, y) + δ·H = Ĉ_child + Δ
//! ```
//!
//! In the first line the scalars exist only as digits, and in the second `E` is a committed column
//! of one entry, so no arithmetic is non-native. As in `curve_trees`, there is one Halo2 proof for
//! each curve, the two run in parallel, and a Σ-protocol opens the leaf. There is no nullifier.
//!
//! A circuit's rows can be cut into any number of *lanes* that stand side by side. One lane gives the
//! smallest proof. More lanes lower k, which shortens the quotient and the inner-product argument,
//! and add columns, which lengthen the proof. The constraints are the same in every layout.
//!
//! # Soundness
//!
//! - A scalar's digits spell an integer below 2^254, which is below both moduli. So the running sum
//!   that the selection compares determines the digits, and the digits determine the slot.
//! - `Ĉ` binds the `S_i`, and `E` binds `s = S`. The selection can always pass with `S = 0`, the
//!   empty slot, but 0 is no point's x.
//! - The additions of windows are incomplete. Every sum starts from a point `Q` that is hashed to
//!   the curve, so two equal x-coordinates would give a discrete-logarithm relation between `Q` and
//!   the bases. The digits are signed, so no table has an offset that could wrap the group order.
//! - The child is the prover's choice, so it is added last, with a proof that the x-coordinates
//!   differ.
//!
//! One slot in 2^128 is 2^254 or more. The baseline is spared those, and refuses such a path.

mod circuit;
mod keys;
mod path;
mod proof;
mod vector;

pub use keys::Keys;
pub use path::{Path, Root};
pub use proof::System;
pub use vector::Recomputation;

use curve_trees::Curve;
use halo2_proofs::committed::{self, Generators};

/// Why keys or a proof could not be made.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

// The first two are those of `curve_trees`, so that the trees are the same.
const NODE_LABEL: &str = "curve_trees/v1/node";
const OFFSET_LABEL: &str = "curve_trees/v1/offset";
const START_LABEL: &str = "msm_baseline/start";
const TIE_LABEL: &str = "msm_baseline/tie";

fn generator<C: Curve>(label: &str) -> C {
    Generators::point(label, 0).expect("the label is short")
}

fn node_generators<C: Curve>(arity: usize) -> Result<Generators<C>, committed::Error> {
    Ok(Generators::new(NODE_LABEL, arity)?)
}

/// The identity gives (0, 0), which is on neither curve.
fn coordinates<C: Curve>(point: C) -> [C::Base; 2] {
    let pair = point.coordinates().map(|both| [*both.x(), *both.y()]);
    pair.into_option().unwrap_or_default()
}

//! One proof for several distinct members, which can also show that their weights reach a sum, that
//! they are within a quota, and that their attributes meet conditions.
//!
//! ```
//! use curve_trees::joint::{Prover, Signer, Terms};
//! use curve_trees::{SecretKey, Tree, Vesta};
//!
//! let keys: [SecretKey<Vesta>; 3] = [(); 3].map(|()| SecretKey::generate(rand::rng()));
//! let coins = [0, 1, 2].map(|i| keys[i].public_key().with_weight([70, 5, 40][i]));
//! let tree = Tree::of_set(&coins)?;
//!
//! let paths = [tree.path(&keys[0].public_key())?, tree.path(&keys[2].public_key())?];
//! let signers = [Signer::new(&paths[0], &keys[0]), Signer::new(&paths[1], &keys[2])];
//! let terms = Terms::default().at_least(100);
//! let prover = Prover::new(tree.root().shape())?;
//! let proof = prover.prove(&signers, "audit", &terms, rand::rng())?;
//!
//! let verified = prover.verifier().verify(&tree.root(), "audit", &terms, &proof)?;
//! assert_eq!(verified.members(), 2);
//! # Ok::<_, curve_trees::Error>(())
//! ```
//!
//! Joint proofs are by sum-check. `docs/joint-proofs.md` in the repository has the protocol, and why it is
//! sound and private.

mod format;
mod keys;
mod prover;
mod statement;
mod terms;
#[cfg(test)]
mod tests;
mod verifier;
mod witness;

pub use format::Proof;
pub use prover::{Prover, Signer};
pub use terms::Terms;
pub use verifier::{Verified, Verifier};

/// The most members in one proof.
pub const MAX_MEMBERS: usize = 256;

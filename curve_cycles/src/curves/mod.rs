//! One module for each curve, with the names that `pasta_curves` gives Pallas and Vesta.

pub mod ed25519;
pub mod helios;
pub mod secp256k1;
pub mod secq256k1;
pub mod selene;

//! What the Halo2 suites share with their worker processes, which another compiler may build.
//!
//! A suite writes a [`Step`]'s name on a line, and the worker answers with one number.

mod plonk;
mod process;
mod session;
mod system;
mod workload;

pub use process::{Worker, name, serve};
pub use session::{Session, Side, Step, Stock};
pub use system::{System, falsified};
pub use workload::{Case, MERKLE_DEPTH, Workload, seeded};

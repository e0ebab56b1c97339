#![doc = include_str!("../README.md")]

mod contents;
mod members;
mod public_key;
mod secret_key;
#[doc(hidden)]
pub mod wording;

pub use contents::{Contents, blame};
pub use members::{MemberList, Skipped};
pub use public_key::parse_public_key;
pub use secret_key::read_secret_key;

#![doc = include_str!("../README.md")]

mod contents;
mod key_file;
mod members;
mod public_key;
mod search;
mod secret_key;
mod secret_marks;
mod spelling;
#[cfg(test)]
mod testing;
mod whole_number;
#[doc(hidden)]
pub mod wording;

pub use contents::{Contents, blame};
pub use key_file::{KeyFile, Secrets};
pub use members::{KeyList, ListOptions, MemberList, Skipped, parse_member};
pub use public_key::parse_public_key;
pub use secret_key::read_secret_key;
#[doc(hidden)]
pub use secret_marks::find_secret;
pub use spelling::spell;
pub use whole_number::{NumberError, parse_whole_number};

//! Certifies attributes for a key of any kind, without the issuer seeing those that the member hides.
//!
//! A leaf's first attributes are the member's hidden ones, and the rest are the issuer's.
//!
//! ```
//! use curve_trees::issuance::Request;
//! use curve_trees::{Condition, SecretKey, Shape, Tree, Vesta};
//!
//! // The member hides a year of birth, and shows only that it is 2007 or earlier.
//! let key = SecretKey::<Vesta>::generate(rand::rng());
//! let (challenge, adult) = (b"town hall, application 7", [Condition::at_most(0, 2007)]);
//! let (request, _) = Request::new(&key, &[1990.into()], challenge, &adult, rand::rng())?;
//!
//! // The issuer adds a country, and enrols the leaf.
//! let (leaf, grant) = request.verify(challenge, &adult)?.issue(&[44.into()], rand::rng())?;
//! let tree = Tree::with_keys(Shape::for_capacity(1000)?.with_attributes(2)?, &[leaf])?;
//!
//! // The key and the grant are all that the member keeps.
//! let attributes = grant.open(&key)?;
//! assert_eq!(attributes.values(), [1990.into(), 44.into()]);
//! tree.path(&key.public_key().with_blinded_attributes(&attributes)?)?;
//! # Ok::<_, curve_trees::Error>(())
//! ```

mod grant;
mod request;
mod sealed;
#[cfg(test)]
mod tests;

pub use grant::{Applicant, Grant};
pub use request::Request;

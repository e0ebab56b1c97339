//! Hashing to a curve, by RFC 9380: H(m) = map(u₀) + map(u₁), where u₀ and u₁ are hashes of m.

pub(crate) mod maps;

use std::num::NonZero;

use group::Group;
use hash2curve::{ExpandMsg, ExpandMsgXmd, Expander};
use primefield::consts::U16;
use sha2::Sha256;

use crate::fields::reduce_be;
use crate::parameters::internal::Tag;
use crate::{Affine, Parameters, Projective};

/// The RFC's k, in bytes.
type SecurityLevel = U16;

/// The RFC's L = ⌈(⌈log₂ p⌉ + k) / 8⌉, which is the same for 255 and 256 bits.
const BYTES_PER_ELEMENT: usize = 48;

/// RFC 9380 forbids hashing with an empty domain separation tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the domain separation tag is empty")]
pub struct EmptyTag;

impl<P: Parameters> Projective<P> {
    /// Hashes `message` to a point of the group, by the suite [`Parameters::HASH_SUITE`].
    ///
    /// `tag` is the domain separation tag, and the suite's ID is not added to it. One of more
    /// than 255 bytes is hashed first, as the RFC says. The time depends on the message.
    pub fn hash_to_curve(tag: &[u8], message: &[u8]) -> Result<Self, EmptyTag> {
        if tag.is_empty() {
            return Err(EmptyTag);
        }
        Ok(P::hash(Tag(tag), message))
    }
}

/// The RFC's `hash_to_curve` with `expand_message_xmd` and SHA-256, for a curve of prime order.
pub(crate) fn hash_with_map<P: Parameters>(
    tag: Tag<'_>,
    message: &[u8],
    map: impl Fn(P::Base) -> Affine<P>,
) -> Projective<P> {
    expand(tag, message)
        .iter()
        .fold(Projective::identity(), |sum, bytes| {
            sum + map(reduce_be(bytes))
        })
}

fn expand(tag: Tag<'_>, message: &[u8]) -> [[u8; BYTES_PER_ELEMENT]; 2] {
    const LENGTH: NonZero<u16> = NonZero::new(2 * BYTES_PER_ELEMENT as u16).unwrap();
    let mut elements = [[0; BYTES_PER_ELEMENT]; 2];
    <ExpandMsgXmd<Sha256> as ExpandMsg<SecurityLevel>>::expand_message(
        &[message],
        &[tag.0],
        LENGTH,
    )
    .expect("the tag is not empty")
    .fill_bytes(elements.as_flattened_mut())
    .expect("no byte has been read yet");
    elements
}

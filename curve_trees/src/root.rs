//! What a verifier must know of a group.

use std::fmt;
use std::str::FromStr;

use group::GroupEncoding;

use crate::curve::{Even, NodeCurve, Odd};
use crate::encoding::{Decoder, Encoder};
use crate::hash::checksum;
use crate::node::{Slot, slot_bytes};
use crate::text::parse_word_file;
use crate::{Error, KeyCurve, Kind, Shape, Vesta};

/// A tree's top node and its shape. As text it is one word, `ctroot_…`, with a checksum.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Root<C: KeyCurve = Vesta> {
    shape: Shape,
    /// A point of the curve that the depth gives.
    point: C::Repr,
}

impl<C: KeyCurve> Root<C> {
    pub(crate) fn new(shape: Shape, point: C::Repr) -> Self {
        Self { shape, point }
    }

    /// The tree's shape, for making a [`Verifier`](crate::Verifier).
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Reads a file that holds the word, as `ctree verify --root` does. Comments, blank lines, quotes,
    /// case, line ends and UTF-16 make no difference. Only the first 16 KiB are looked at.
    pub fn from_file_bytes(file: &[u8]) -> Result<Self, Error> {
        parse_word_file(file, Kind::Root, str::parse)
    }

    /// What a parent of the top node would store for it.
    pub(crate) fn slot(&self) -> Slot {
        match self.shape.depth() % 2 {
            1 => slot_bytes(self.point::<Odd<C>>()),
            _ => slot_bytes(self.point::<Even<C>>()),
        }
    }

    /// The top node, on the curve `D` that the depth gives.
    pub(crate) fn point<D: NodeCurve<Repr = C::Repr>>(&self) -> D {
        D::from_bytes(&self.point).expect("it was checked or computed on this curve")
    }

    pub(crate) fn to_bytes(self) -> Vec<u8> {
        self.encoder().finish()
    }

    pub(crate) fn top(&self) -> C::Repr {
        self.point
    }

    /// `None` unless `point` is on the curve that the depth gives.
    pub(crate) fn checked(shape: Shape, point: C::Repr) -> Option<Self> {
        let is_point = match shape.depth() % 2 {
            1 => Odd::<C>::from_bytes(&point).is_some(),
            _ => Even::<C>::from_bytes(&point).is_some(),
        };
        bool::from(is_point).then(|| Self::new(shape, point))
    }

    /// Lets a verifier with several roots find a proof's own. Nothing rests on it.
    pub(crate) fn hint(&self) -> [u8; 8] {
        checksum(&self.to_bytes())
    }

    pub(crate) fn write(&self, encoder: &mut Encoder) {
        encoder.shape(self.shape);
        encoder.put(self.point.as_ref());
    }

    pub(crate) fn read(decoder: &mut Decoder<'_>) -> Result<Self, Error> {
        let shape = decoder.shape()?;
        let point = match shape.depth() % 2 {
            1 => decoder.point::<Odd<C>>()?.to_bytes(),
            _ => decoder.point::<Even<C>>()?.to_bytes(),
        };
        Ok(Self::new(shape, point))
    }

    fn encoder(&self) -> Encoder {
        let mut encoder = Encoder::for_shape::<C>(Kind::Root, self.shape);
        self.write(&mut encoder);
        encoder
    }
}

impl<C: KeyCurve> fmt::Display for Root<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.encoder().finish_as_word())
    }
}

impl<C: KeyCurve> fmt::Debug for Root<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Root({self})")
    }
}

impl<C: KeyCurve> FromStr for Root<C> {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self, Error> {
        Decoder::word::<C, _>(Kind::Root, word, Self::read)
    }
}

//! What a verifier must know of a group.

use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

use ff::PrimeField;
use group::GroupEncoding;

use crate::curve::slot;
use crate::encoding::{Decoder, Encoder};
use crate::hash::checksum;
use crate::node::Slot;
use crate::text::parse_word_file;
use crate::{Curve, Error, Kind, Shape, Vesta};

/// A tree's top node and its shape. As text it is one word, `ctroot_…`, with a checksum.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Root<C: Curve = Vesta> {
    shape: Shape,
    /// A point of the curve that the depth gives.
    point: [u8; 32],
    leaves: PhantomData<C>,
}

impl<C: Curve> Root<C> {
    pub(crate) fn new(shape: Shape, point: [u8; 32]) -> Self {
        let leaves = PhantomData;
        Self {
            shape,
            point,
            leaves,
        }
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
            1 => slot(self.point::<C::Other>()).to_repr(),
            _ => slot(self.point::<C>()).to_repr(),
        }
    }

    /// The top node, on the curve `D` that the depth gives.
    pub(crate) fn point<D: Curve>(&self) -> D {
        D::from_bytes(&self.point).expect("it was checked or computed on this curve")
    }

    pub(crate) fn to_bytes(self) -> Vec<u8> {
        self.encoder().finish()
    }

    pub(crate) fn top(&self) -> [u8; 32] {
        self.point
    }

    /// `None` unless `point` is on the curve that the depth gives.
    pub(crate) fn checked(shape: Shape, point: [u8; 32]) -> Option<Self> {
        let is_point = match shape.depth() % 2 {
            1 => C::Other::from_bytes(&point).is_some(),
            _ => C::from_bytes(&point).is_some(),
        };
        bool::from(is_point).then(|| Self::new(shape, point))
    }

    /// Lets a verifier with several roots find a proof's own. Nothing rests on it.
    pub(crate) fn hint(&self) -> [u8; 8] {
        checksum(&self.to_bytes())
    }

    pub(crate) fn write(&self, encoder: &mut Encoder) {
        encoder.shape(self.shape);
        encoder.put(&self.point);
    }

    pub(crate) fn read(decoder: &mut Decoder<'_>) -> Result<Self, Error> {
        let shape = decoder.shape()?;
        let point = match shape.depth() % 2 {
            1 => decoder.point::<C::Other>()?.to_bytes(),
            _ => decoder.point::<C>()?.to_bytes(),
        };
        Ok(Self::new(shape, point))
    }

    fn encoder(&self) -> Encoder {
        let mut encoder = Encoder::new::<C>(Kind::Root);
        self.write(&mut encoder);
        encoder
    }
}

impl<C: Curve> fmt::Display for Root<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.encoder().finish_as_word())
    }
}

impl<C: Curve> fmt::Debug for Root<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Root({self})")
    }
}

impl<C: Curve> FromStr for Root<C> {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self, Error> {
        Decoder::word::<C, _>(Kind::Root, word, Self::read)
    }
}

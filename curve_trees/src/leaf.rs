//! What a tree enrols: a key, with any attributes inside it and any weight beside it.

use crate::{Error, KeyCurve, PublicKey, Shape, Vesta};

/// A key with the attributes that an issuer gave it, or with a weight, or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leaf<C: KeyCurve = Vesta> {
    pub(crate) point: C,
    pub(crate) attributes: usize,
    pub(crate) weight: Option<u64>,
}

impl<C: KeyCurve> Leaf<C> {
    /// The same leaf for a tree [with weights](Shape::with_weights). Whoever has the tree can read it.
    #[must_use]
    pub fn with_weight(self, weight: u64) -> Self {
        Self {
            weight: Some(weight),
            ..self
        }
    }

    /// What a tree finds or removes it by. Without attributes, that is its key.
    pub fn name(&self) -> PublicKey<C> {
        PublicKey(self.point)
    }

    /// The shape's arity and depth, for leaves like this one.
    pub(crate) fn fitted(&self, shape: Shape) -> Result<Shape, Error> {
        let shape = self.weight.map_or(shape, |_| shape.with_weights());
        shape.with_attributes(self.attributes)
    }

    pub(crate) fn check_fits(&self, shape: Shape) -> Result<(), Error> {
        let (expected, actual) = (shape.attributes(), self.attributes);
        if expected != actual {
            return Err(Error::WrongAttributeCount { expected, actual });
        }
        match shape.has_weights() {
            expected if expected != self.weight.is_some() => {
                Err(Error::WrongWeighting { expected })
            }
            _ => Ok(()),
        }
    }
}

impl<C: KeyCurve> From<PublicKey<C>> for Leaf<C> {
    fn from(key: PublicKey<C>) -> Self {
        Self {
            point: key.0,
            attributes: 0,
            weight: None,
        }
    }
}

impl<C: KeyCurve> PublicKey<C> {
    /// This key as a member of a tree [with weights](Shape::with_weights).
    pub fn with_weight(self, weight: u64) -> Leaf<C> {
        Leaf::from(self).with_weight(weight)
    }
}

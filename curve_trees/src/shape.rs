//! How wide and how deep a tree is.

use std::fmt;

/// An arity, a depth, how many attributes a leaf has, and whether it has a weight. A tree holds up to
/// `arity^depth` members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    arity: usize,
    depth: usize,
    attributes: usize,
    has_weights: bool,
}

impl Shape {
    /// For the constructors in `limits`, which check it.
    pub(crate) fn unchecked(arity: usize, depth: usize) -> Self {
        Self {
            arity,
            depth,
            attributes: 0,
            has_weights: false,
        }
    }

    /// Likewise.
    pub(crate) fn with_unchecked_attributes(self, attributes: usize) -> Self {
        Self { attributes, ..self }
    }

    /// The same shape, for members that each have a public weight. Its proofs are [`joint`](crate::joint) ones.
    #[must_use]
    pub fn with_weights(self) -> Self {
        Self {
            has_weights: true,
            ..self
        }
    }

    /// Whether each member has a weight.
    pub fn has_weights(&self) -> bool {
        self.has_weights
    }

    /// The number of attributes that each leaf has besides its key.
    pub fn attributes(&self) -> usize {
        self.attributes
    }

    /// The number of slots in a node.
    pub fn arity(&self) -> usize {
        self.arity
    }

    /// The number of levels above the leaves.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// `arity^depth`.
    pub fn capacity(&self) -> u128 {
        (self.arity as u128).saturating_pow(self.depth as u32)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "arity {} and depth {}", self.arity, self.depth)?;
        match self.attributes {
            0 => {}
            1 => f.write_str(", with 1 attribute")?,
            count => write!(f, ", with {count} attributes")?,
        }
        match self.has_weights {
            true => f.write_str(", with weights"),
            false => Ok(()),
        }
    }
}

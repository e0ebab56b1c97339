//! How wide and how deep a tree is.

use std::fmt;

/// An arity, a depth, and how many attributes a leaf has. A tree holds up to `arity^depth` members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    arity: usize,
    depth: usize,
    attributes: usize,
}

impl Shape {
    /// For the constructors in `limits`, which check it.
    pub(crate) fn unchecked(arity: usize, depth: usize, attributes: usize) -> Self {
        Self {
            arity,
            depth,
            attributes,
        }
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
            0 => Ok(()),
            1 => f.write_str(", with 1 attribute"),
            count => write!(f, ", with {count} attributes"),
        }
    }
}

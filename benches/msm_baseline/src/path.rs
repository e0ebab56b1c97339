//! A member's key, and the nodes from its leaf up to the root.

use curve_trees::{Curve, LEAF_LABEL, Shape};
use ff::Field;
use group::GroupEncoding;
use halo2_proofs::committed::Opening;
use rand::{CryptoRng, RngExt};

use crate::{Error, OFFSET_LABEL, coordinates, generator, node_generators};

/// The leaves are on `C`.
#[derive(Clone)]
pub struct Path<C: Curve> {
    pub(crate) key: C::Scalar,
    /// Heights 1, 3, …
    pub(crate) odd: Vec<Node<C::Other>>,
    /// Heights 2, 4, …
    pub(crate) even: Vec<Node<C>>,
}

#[derive(Clone)]
pub(crate) struct Node<C: Curve> {
    pub slots: Vec<C::Scalar>,
    /// The child on the path.
    pub child: C::Other,
    pub point: C,
}

/// The encoding of the top node.
pub type Root = [u8; 32];

impl<C: Curve> Path<C> {
    /// A random member of a full tree.
    pub fn random(shape: Shape, rng: &mut impl CryptoRng) -> Result<Self, Error> {
        let mut path = Self::at_leaf(C::Scalar::random(rng));
        for _ in 0..shape.depth() {
            let (position, arity) = (rng.random_range(0..shape.arity()), shape.arity());
            match path.odd.len() == path.even.len() {
                true => path.push_odd(random_slots(arity, rng), position)?,
                false => path.push_even(random_slots(arity, rng), position)?,
            }
        }
        Ok(path)
    }

    fn at_leaf(key: C::Scalar) -> Self {
        let (odd, even) = (Vec::new(), Vec::new());
        Self { key, odd, even }
    }

    fn push_odd(&mut self, slots: Vec<C::Base>, position: usize) -> Result<(), Error> {
        let child = self.even.last().map_or(self.leaf(), |node| node.point);
        self.odd.push(Node::new(slots, position, child)?);
        Ok(())
    }

    fn push_even(&mut self, slots: Vec<C::Scalar>, position: usize) -> Result<(), Error> {
        let child = self.odd[self.odd.len() - 1].point;
        self.even.push(Node::new(slots, position, child)?);
        Ok(())
    }

    fn leaf(&self) -> C {
        (generator::<C>(LEAF_LABEL) * self.key).into()
    }

    pub fn root(&self) -> Root {
        match self.even.get(self.odd.len() - 1) {
            Some(top) => top.point.to_bytes(),
            None => self.odd[self.odd.len() - 1].point.to_bytes(),
        }
    }
}

impl<C: Curve> Node<C> {
    fn new(mut slots: Vec<C::Scalar>, position: usize, child: C::Other) -> Result<Self, Error> {
        slots[position] = coordinates(shifted(child))[0];
        let opening = Opening::with_blind(&slots, C::Scalar::ZERO);
        let commitment = node_generators(slots.len())?.commit_vartime(&opening)?;
        Ok(Self {
            slots,
            child,
            point: commitment.point(),
        })
    }
}

/// `child + Δ`, whose x the parent stores.
pub(crate) fn shifted<C: Curve>(child: C) -> C {
    (child + generator::<C>(OFFSET_LABEL)).into()
}

fn random_slots<F: Field>(arity: usize, rng: &mut impl CryptoRng) -> Vec<F> {
    (0..arity).map(|_| F::random(rng)).collect()
}

#[cfg(test)]
mod tests {
    use curve_trees::{PublicKey, Tree, Vesta};

    use super::*;

    #[test]
    fn the_tree_is_that_of_curve_trees() {
        let mut path = Path::<Vesta>::at_leaf(7.into());
        path.push_odd(vec![Field::ZERO; 4], 0).unwrap();
        path.push_even(vec![Field::ZERO; 4], 0).unwrap();
        let member = PublicKey::<Vesta>::from_bytes(&path.leaf().to_bytes()).unwrap();
        let tree = Tree::new(Shape::new(4, 2).unwrap(), &[member]).unwrap();
        let stored = tree.path(&member).unwrap().to_bytes();
        let top_slot = ff::PrimeField::to_repr(&path.even[0].slots[0]);
        assert!(stored.windows(32).any(|bytes| bytes == top_slot));
    }
}

//! The part of a tree that one member needs.

use std::fmt;

use ff::Field;
use group::GroupEncoding;
use halo2_arith::parallel;
use halo2_proofs::committed::Generators;

use crate::curve::{Even, NodeCurve, Odd, element_bytes, slot};
use crate::encoding::{CHECKSUM_LEN, Decoder, Encoder};
use crate::node::{Node, NodeGenerators, Slot, weight_bytes, weights_from};
use crate::{Error, KeyCurve, Kind, PublicKey, Root, Shape, Vesta};

/// The slots of every node above a leaf. Members with the same parent have the same path.
///
/// It holds for one root. It is no secret, but asking a server for it tells the server who you are.
#[derive(Clone, PartialEq, Eq)]
pub struct Path<C: KeyCurve = Vesta> {
    root: Root<C>,
    /// The nodes of height 1, 3, 5 and so on.
    pub(crate) odd: Vec<Node<Odd<C>>>,
    /// The nodes of height 2, 4, 6 and so on.
    pub(crate) even: Vec<Node<Even<C>>>,
    /// One for each slot of the lowest node, if the tree has weights.
    pub(crate) weights: Vec<u64>,
}

impl<C: KeyCurve> Path<C> {
    /// Takes one list of slots for each height from 1. It computes every node from its slots, and
    /// checks that each is in its parent.
    pub(crate) fn new(
        shape: Shape,
        levels: &[&[Slot]],
        weights: Vec<u64>,
    ) -> Result<Self, &'static str> {
        let width = levels.iter().map(|slots| slots.len()).fold(0, usize::max);
        let generators = NodeGenerators::<C>::new(width);
        let (odd, even) = parallel::join(
            || chain(levels, 0, &generators.odd, &weights),
            || chain(levels, 1, &generators.even, &[]),
        );
        let (odd, even) = (odd?, even?);
        let top = match even.get(odd.len() - 1) {
            Some(node) => node.point.to_bytes(),
            None => odd[odd.len() - 1].point.to_bytes(),
        };
        let root = Root::new(shape, top);
        Ok(Self {
            root,
            odd,
            even,
            weights,
        })
    }

    /// The root that this path leads to.
    pub fn root(&self) -> Root<C> {
        self.root
    }

    /// Whether this member can prove with the path. It is far cheaper than making a prover.
    pub fn contains(&self, member: &PublicKey<C>) -> bool {
        self.odd[0].slots.contains(&slot(member.0))
    }

    /// This member's weight, if it is on the path and the tree has weights.
    pub fn weight_of(&self, member: &PublicKey<C>) -> Option<u64> {
        let own = slot(member.0);
        let position = self.odd[0].slots.iter().position(|slot| *slot == own)?;
        self.weights.get(position).copied()
    }

    /// The most members that can be under the root, given the empty slots on this path. A proof hides
    /// its maker among no more than these.
    pub fn max_members(&self) -> u128 {
        fn children<C: NodeCurve>(node: &Node<C>) -> u128 {
            let held = node.slots.iter().filter(|slot| !slot.is_zero_vartime());
            held.count() as u128
        }
        let shape = self.root.shape();
        // The member, and then at each height the siblings of the way up, each taken to be full.
        let mut members = 1;
        for level in 0..shape.depth() {
            let siblings = match level % 2 {
                0 => children(&self.odd[level / 2]) - 1,
                _ => children(&self.even[level / 2]) - 1,
            };
            members += siblings * (shape.arity() as u128).pow(level as u32);
        }
        members
    }

    /// No path's stored form is longer, for any shape.
    pub const MAX_LEN: usize = 9 << 20;

    /// The stored form.
    pub fn to_bytes(&self) -> Vec<u8> {
        fn put<C: NodeCurve>(encoder: &mut Encoder, node: &Node<C>) {
            encoder.number::<4>(node.slots.len());
            node.slots
                .iter()
                .for_each(|slot| encoder.put(&element_bytes(slot)));
        }
        let mut encoder = Encoder::for_shape::<C>(Kind::Path, self.root.shape());
        encoder.shape(self.root.shape());
        for (i, odd) in self.odd.iter().enumerate() {
            put(&mut encoder, odd);
            self.even.get(i).inspect(|even| put(&mut encoder, even));
        }
        encoder.put(&weight_bytes(&self.weights));
        encoder.finish_with_checksum::<CHECKSUM_LEN>()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, and computes every node again.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut decoder = Decoder::new::<C>(Kind::Path, bytes)?;
        decoder.checksum::<CHECKSUM_LEN>()?;
        let shape = decoder.shape()?;
        let mut levels = Vec::new();
        for _ in 0..shape.depth() {
            let count = decoder.number::<4>()?;
            if count > shape.arity() {
                return Err(Kind::Path.malformed("a node has more slots than the arity"));
            }
            levels.push(decoder.elements(count)?);
        }
        let weighed = if shape.has_weights() {
            levels[0].len()
        } else {
            0
        };
        let weights = weights_from(decoder.take(weighed * size_of::<u64>())?);
        decoder.finish()?;
        Self::new(shape, &levels, weights).map_err(|cause| Kind::Path.malformed(cause))
    }
}

impl<C: KeyCurve> fmt::Debug for Path<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Path")
            .field("root", &self.root)
            .finish_non_exhaustive()
    }
}

/// The nodes of every second level from `first`, each of which must be in the level above.
fn chain<C: NodeCurve>(
    levels: &[&[Slot]],
    first: usize,
    generators: &Generators<C>,
    weights_of_first: &[u64],
) -> Result<Vec<Node<C>>, &'static str> {
    let node = |i: usize| {
        let weights = if i == first { weights_of_first } else { &[] };
        let node = Node::new(levels[i], generators)?.with_weights(weights)?;
        match levels.get(i + 1) {
            Some(parent) if !parent.contains(&node.slot()) => Err("a node is not in its parent"),
            _ => Ok(node),
        }
    };
    (first..levels.len()).step_by(2).map(node).collect()
}

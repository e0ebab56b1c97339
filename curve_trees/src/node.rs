//! A node: `Σ_i slots[i]·u[i]`, on the curve whose scalars its children's slots are.
//!
//! Leaves have height 0. Above them, the two curves of the cycle take turns.
//!
//! In a tree with weights, a node of height 1 also has `Σ_i weights[i]·u'[i]`. A weight is not in its
//! leaf, since whoever lists a key could then add to it.

use ff::Field;
use group::GroupEncoding;
use halo2_arith::{msm_vartime, parallel, to_affine_vartime};
use halo2_proofs::committed::Generators;

use crate::KeyCurve;
use crate::curve::{
    Bases, Even, NODE_LABEL, NodeCurve, Odd, STORED_GENERATORS, TreeCurve, element_bytes,
    element_from, slot,
};

/// `x(child + Δ)` in its field's encoding, or zeros for no child.
pub(crate) type Slot = [u8; 32];

pub(crate) const EMPTY: Slot = [0; 32];

/// Decoding a stored generator is about this many times as fast as hashing it.
const HASHING_COST: usize = 8;

/// What a parent stores for this child.
pub(crate) fn slot_bytes<C: TreeCurve>(child: C) -> Slot {
    element_bytes(&slot(child))
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Node<C: NodeCurve> {
    /// Any that are missing at the end are empty.
    pub(crate) slots: Vec<C::Scalar>,
    pub(crate) point: C,
}

impl<C: NodeCurve> Node<C> {
    /// Computes a node that is not empty. There must be a generator for each slot.
    pub(crate) fn new(slots: &[Slot], generators: &Generators<C>) -> Result<Self, &'static str> {
        // One encoding for each node: empty slots at the end are left out.
        if slots.last().is_none_or(|last| *last == EMPTY) {
            return Err("a node ends in an empty slot");
        }
        let slots = slots.iter().map(element_from);
        let slots: Option<Vec<_>> = slots.collect();
        let slots = slots.ok_or("a slot is out of range")?;
        let bases = &generators.points()[..slots.len()];
        let sum = msm_vartime(slots.iter().copied().zip(bases.iter().copied()));
        let point = to_affine_vartime(&[sum])[0];
        Ok(Self { slots, point })
    }

    /// Adds a weight for each slot, or none.
    pub(crate) fn with_weights(mut self, weights: &[u64]) -> Result<Self, &'static str> {
        if weights.is_empty() {
            return Ok(self);
        }
        let mut pairs = self.slots.iter().zip(weights);
        if pairs.any(|(slot, &weight)| slot.is_zero_vartime() && weight != 0) {
            return Err("an empty slot has a weight");
        }
        let terms = weights.iter().map(|&weight| weight.into()).enumerate();
        self.point = plus_weights(self.point, &terms.collect::<Vec<_>>());
        Ok(self)
    }

    /// What this node's parent stores for it.
    pub(crate) fn slot(&self) -> Slot {
        slot_bytes(self.point)
    }
}

/// `point + Σ weight·u'[i]`, for pairs in the order of i.
pub(crate) fn plus_weights<C: NodeCurve>(point: C, weights: &[(usize, C::Scalar)]) -> C {
    let width = weights.last().map_or(0, |(i, _)| i + 1);
    let bases = Bases::<C>::get().weight_generators(width);
    let terms = (weights.iter()).map(|&(i, weight)| (weight, bases.points()[i]));
    to_affine_vartime(&[msm_vartime(terms) + point])[0]
}

/// The generators `u` on both curves, for leaves on `C`.
#[derive(Clone)]
pub(crate) struct NodeGenerators<C: KeyCurve> {
    pub(crate) odd: Generators<Odd<C>>,
    pub(crate) even: Generators<Even<C>>,
}

impl<C: KeyCurve> NodeGenerators<C> {
    /// Enough for nodes with `width` slots in use, which is at most the largest arity.
    pub(crate) fn new(width: usize) -> Self {
        let (odd, even) = parallel::join(
            || Bases::<Odd<C>>::get().node_generators(width),
            || Bases::<Even<C>>::get().node_generators(width),
        );
        Self { odd, even }
    }
}

/// A node as a tree keeps it. An empty one has no slots, and the identity.
#[derive(Clone, Default)]
pub(crate) struct StoredNode<Encoding> {
    pub(crate) point: Encoding,
    /// Up to the last that is not empty.
    pub(crate) slots: Vec<Slot>,
    /// One for each slot, at height 1 of a tree with weights.
    pub(crate) weights: Vec<u64>,
}

impl<Encoding> StoredNode<Encoding> {
    /// Adds `(new − old)·u'[i]` for each position and its new weight. It comes before the slots' edits.
    pub(crate) fn reweigh<C>(&mut self, arity: u64, edits: &[(u64, u64)]) -> Option<()>
    where
        C: NodeCurve + GroupEncoding<Repr = Encoding>,
    {
        let mut terms = Vec::with_capacity(edits.len());
        for &(position, new) in edits {
            let i = (position % arity) as usize;
            if self.weights.len() <= i {
                self.weights.resize(i + 1, 0);
            }
            let old = std::mem::replace(&mut self.weights[i], new);
            terms.push((i, C::Scalar::from(new) - C::Scalar::from(old)));
        }
        let point = C::from_bytes(&self.point).into_option()?;
        self.point = plus_weights(point, &terms).to_bytes();
        Some(())
    }

    /// Adds `(new − old)·u[i]` for each edited slot, and returns the node's own new slot.
    fn edit<C>(&mut self, arity: u64, edits: &[Edit], bases: &[C]) -> Option<Slot>
    where
        C: NodeCurve + GroupEncoding<Repr = Encoding>,
    {
        let mut terms = Vec::with_capacity(edits.len());
        for &(position, new) in edits {
            let i = (position % arity) as usize;
            if self.slots.len() <= i {
                self.slots.resize(i + 1, EMPTY);
            }
            let old = std::mem::replace(&mut self.slots[i], new);
            let [old, new] = [&old, &new].map(element_from::<C::Scalar>);
            terms.push((new? - old?, bases[i]));
        }
        while self.slots.pop_if(|slot| *slot == EMPTY).is_some() {}
        self.weights.truncate(self.slots.len());
        let sum = msm_vartime(terms) + C::from_bytes(&self.point).into_option()?;
        let point: C = to_affine_vartime(&[sum])[0];
        self.point = point.to_bytes();
        Some(if self.slots.is_empty() {
            EMPTY
        } else {
            slot_bytes(point)
        })
    }
}

/// A position on its level, and its new slot.
pub(crate) type Edit = (u64, Slot);

/// Applies to each node its family of edits, and returns the edits that their parents need.
/// `None` if a node is not on this curve.
pub(crate) fn edit_nodes<C: NodeCurve>(
    arity: u64,
    nodes: &mut [(u64, StoredNode<C::Repr>)],
    families: &[&[Edit]],
) -> Option<Vec<Edit>> {
    let bases = generators_for::<C>(arity, families);
    let mut jobs: Vec<_> = nodes.iter_mut().map(|node| (node, None)).collect();
    parallel::for_each_chunk(&mut jobs, 1, |i, job| {
        let ((position, node), result) = &mut job[0];
        *result = node
            .edit(arity, families[i], &bases)
            .map(|slot| (*position, slot));
    });
    jobs.into_iter().map(|job| job.1).collect()
}

/// `u[i]` for each slot i that is edited. The others may be the identity, so that one change costs
/// the same at any arity.
fn generators_for<C: NodeCurve>(arity: u64, families: &[&[Edit]]) -> Vec<C> {
    let mut is_used = vec![false; arity as usize];
    for (position, _) in families.iter().copied().flatten() {
        is_used[(position % arity) as usize] = true;
    }
    let used: Vec<_> = (0..is_used.len()).filter(|&i| is_used[i]).collect();
    let width = used.last().map_or(0, |last| last + 1);
    if width <= STORED_GENERATORS.min(HASHING_COST * used.len()) {
        return Bases::<C>::get().node_generators(width).points().into();
    }
    let points = parallel::map(&used, |&i| {
        Generators::<C>::point(NODE_LABEL, i).expect("an arity is within the limit")
    });
    let mut bases = vec![C::identity(); width];
    for (i, point) in used.into_iter().zip(points) {
        bases[i] = point;
    }
    bases
}

/// Reads little-endian weights. Bytes past the last whole one are left out.
pub(crate) fn weights_from(bytes: &[u8]) -> Vec<u64> {
    let (weights, _) = bytes.as_chunks();
    weights.iter().copied().map(u64::from_le_bytes).collect()
}

pub(crate) fn weight_bytes(weights: &[u64]) -> Vec<u8> {
    weights.iter().copied().flat_map(u64::to_le_bytes).collect()
}

//! A node: `Σ_i slots[i]·u[i]`, on the curve whose scalars its children's slots are.
//!
//! Leaves have height 0. Nodes of even height are on the leaves' curve, and the rest on the other.

use ff::PrimeField;
use halo2_arith::{msm_vartime, parallel};
use halo2_proofs::committed::Generators;
use pasta_curves::arithmetic::CurveExt;

use crate::Curve;
use crate::curve::{Bases, NODE_LABEL, slot};

/// `x(child + Δ)` in little-endian bytes, or zeros for no child.
pub(crate) type Slot = [u8; 32];

pub(crate) const EMPTY: Slot = [0; 32];

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Node<C: Curve> {
    /// Any that are missing at the end are empty.
    pub(crate) slots: Vec<C::Scalar>,
    pub(crate) point: C,
}

impl<C: Curve> Node<C> {
    /// Computes a node that is not empty. There must be a generator for each slot.
    pub(crate) fn new(slots: &[Slot], generators: &Generators<C>) -> Result<Self, &'static str> {
        // One encoding for each node: empty slots at the end are left out.
        if slots.last().is_none_or(|last| *last == EMPTY) {
            return Err("a node ends in an empty slot");
        }
        let slots = slots.iter().copied().map(C::Scalar::from_repr_vartime);
        let slots: Option<Vec<_>> = slots.collect();
        let slots = slots.ok_or("a slot is out of range")?;
        let bases = &generators.points()[..slots.len()];
        let sum = msm_vartime(slots.iter().copied().zip(bases.iter().copied()));
        let point = sum.to_affine_vartime();
        Ok(Self { slots, point })
    }

    /// What this node's parent stores for it.
    pub(crate) fn slot(&self) -> Slot {
        slot(self.point).to_repr()
    }
}

/// The generators `u` on both curves, for leaves on `C`.
#[derive(Clone)]
pub(crate) struct NodeGenerators<C: Curve> {
    pub(crate) odd: Generators<C::Other>,
    pub(crate) even: Generators<C>,
}

impl<C: Curve> NodeGenerators<C> {
    /// Enough for nodes with `width` slots in use, which is at most the largest arity.
    pub(crate) fn new(width: usize) -> Self {
        let (odd, even) = parallel::join(
            || Bases::<C::Other>::get().node_generators(width),
            || Bases::<C>::get().node_generators(width),
        );
        Self { odd, even }
    }
}

/// A node as a tree keeps it. An empty one has no slots, and the identity.
#[derive(Clone, Default)]
pub(crate) struct StoredNode {
    pub(crate) point: [u8; 32],
    /// Up to the last that is not empty.
    pub(crate) slots: Vec<Slot>,
}

impl StoredNode {
    /// Adds `(new − old)·u[i]` for each edited slot, and returns the node's own new slot.
    fn edit<C: Curve>(&mut self, arity: u64, edits: &[Edit], bases: &[C]) -> Option<Slot> {
        let mut terms = Vec::with_capacity(edits.len());
        for &(position, new) in edits {
            let i = (position % arity) as usize;
            if self.slots.len() <= i {
                self.slots.resize(i + 1, EMPTY);
            }
            let [old, new] =
                [std::mem::replace(&mut self.slots[i], new), new].map(C::Scalar::from_repr_vartime);
            terms.push((new? - old?, bases[i]));
        }
        while self.slots.pop_if(|slot| *slot == EMPTY).is_some() {}
        let point =
            (msm_vartime(terms) + C::from_bytes(&self.point).into_option()?).to_affine_vartime();
        self.point = point.to_bytes();
        Some(if self.slots.is_empty() {
            EMPTY
        } else {
            slot(point).to_repr()
        })
    }
}

/// A position on its level, and its new slot.
pub(crate) type Edit = (u64, Slot);

/// Applies to each node its family of edits, and returns the edits that their parents need.
/// `None` if a node is not on this curve.
pub(crate) fn edit_nodes<C: Curve>(
    arity: u64,
    nodes: &mut [(u64, StoredNode)],
    families: &[&[Edit]],
) -> Option<Vec<Edit>> {
    // Only the generators in use are derived, so that one change costs the same at any arity.
    let mut is_used = vec![false; arity as usize];
    families
        .iter()
        .copied()
        .flatten()
        .for_each(|edit| is_used[(edit.0 % arity) as usize] = true);
    let used: Vec<_> = (0..is_used.len()).filter(|&i| is_used[i]).collect();
    let points = parallel::map(&used, |&i| {
        Generators::<C>::point(NODE_LABEL, i).expect("an arity is within the limit")
    });
    let mut bases = vec![C::identity(); used.last().map_or(0, |last| last + 1)];
    used.into_iter()
        .zip(points)
        .for_each(|(i, point)| bases[i] = point);

    let mut jobs: Vec<_> = nodes.iter_mut().map(|node| (node, None)).collect();
    parallel::for_each_chunk(&mut jobs, 1, |i, job| {
        let ((position, node), result) = &mut job[0];
        *result = node
            .edit(arity, families[i], &bases)
            .map(|slot| (*position, slot));
    });
    jobs.into_iter().map(|job| job.1).collect()
}

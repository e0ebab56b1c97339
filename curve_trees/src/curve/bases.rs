//! The fixed points that a tree uses on each curve, and the slot that a parent stores for a child.

use std::iter::successors;
use std::sync::Mutex;

use ff::Field;
use group::Group;
use halo2_arith::{Weierstrass, to_affine_vartime};
use halo2_proofs::committed::Generators;

use super::{NodeCurve, TreeCurve, node_generators};

/// The label under which a circuit loads a leaf: its secret key, and then its attributes.
// Leaves have generators of their own, so that no inner node opens as a leaf.
pub const LEAF_LABEL: &str = "curve_trees/v1/leaf";
/// The label under which a circuit loads attributes with no key: those of a member of a
/// [`joint`](crate::joint) proof, or the hidden ones of an [`issuance`](crate::issuance) request.
pub const ATTRIBUTES_LABEL: &str = "curve_trees/v1/attributes";
pub(crate) const WEIGHT_LABEL: &str = "curve_trees/v1/weight";
pub(crate) const NODE_LABEL: &str = "curve_trees/v1/node";
const OFFSET_LABEL: &str = "curve_trees/v1/offset";

type Cache<C> = Mutex<Option<Generators<C>>>;

#[derive(Debug)]
pub struct Bases<C: Weierstrass> {
    /// `G`: a leaf is `k·G`.
    pub(crate) key: C,
    /// `Δ`: a node stores `x(child + Δ)`.
    pub(crate) offset: C,
    /// `H`.
    pub(crate) blinding: C,
    /// `2^j·H` for each bit of a blind.
    pub(crate) doublings: Vec<C>,
    /// As many of `u` as have been needed.
    node: Cache<C>,
    /// Likewise of `u'`, which holds the weights in a node of height 1.
    weight: Cache<C>,
}

impl<C: TreeCurve> Bases<C> {
    pub(crate) fn get() -> &'static Self {
        // Not `get_or_init`: a worker waiting inside it could steal a job that calls it again.
        if let Some(bases) = C::cache().get() {
            return bases;
        }
        let bases = Self::derive();
        C::cache().get_or_init(|| bases)
    }

    fn derive() -> Self {
        let offset = Generators::<C>::new(OFFSET_LABEL, 1).expect("the label is short");
        let blinding = offset.blinding_base();
        let doublings = successors(Some(blinding.to_curve()), |point| Some(point.double()));
        Self {
            key: C::standard_base().unwrap_or_else(|| leaf_generator(0)),
            offset: offset.points()[0],
            blinding,
            doublings: to_affine_vartime(&doublings.take(C::BLIND_BITS).collect::<Vec<_>>()),
            node: Mutex::new(None),
            weight: Mutex::new(None),
        }
    }
}

impl<C: NodeCurve> Bases<C> {
    /// At least `width` of `u`, which is about an arity.
    pub(crate) fn node_generators(&self, width: usize) -> Generators<C> {
        at_least(width, &self.node, node_generators::extended)
    }

    /// At least `width` of `u'`.
    pub(crate) fn weight_generators(&self, width: usize) -> Generators<C> {
        at_least(width, &self.weight, |known, width| {
            // Doubling keeps a growing node from hashing them all again for each member.
            let width = width.max(2 * known.len());
            Generators::new(WEIGHT_LABEL, width).expect("an arity is within the limit")
        })
    }
}

fn at_least<C: NodeCurve>(
    width: usize,
    cache: &Cache<C>,
    extend: fn(&[C], usize) -> Generators<C>,
) -> Generators<C> {
    let lock = || cache.lock().expect("nothing panics under it");
    let known = lock().clone();
    // Not under the lock, for the reason in `get`.
    let wider = match known {
        Some(known) if known.points().len() >= width => return known,
        Some(known) => extend(known.points(), width),
        None => extend(&[], width),
    };
    lock().insert(wider).clone()
}

/// `F_i`, for attributes apart from their leaf.
pub(crate) fn attribute_generators<C: TreeCurve>(attributes: usize) -> Vec<C> {
    let point = |i| Generators::point(ATTRIBUTES_LABEL, i).expect("there are few attributes");
    (0..attributes).map(point).collect()
}

fn leaf_generator<C: TreeCurve>(index: usize) -> C {
    Generators::point(LEAF_LABEL, index).expect("there are few attributes")
}

/// `G`, and then a base for each attribute.
pub(crate) fn leaf_generators<C: TreeCurve>(attributes: usize) -> Vec<C> {
    let of_attributes = (1..=attributes).map(leaf_generator);
    let key = Bases::<C>::get().key;
    [key].into_iter().chain(of_attributes).collect()
}

/// The x-coordinate. The identity gives 0, which is the x of no point of any group here.
pub(crate) fn x<C: TreeCurve>(point: C) -> C::Coordinate {
    point.to_xy().map_or(C::Coordinate::ZERO, |[x, _]| x)
}

/// `x(child + Δ)`: what a parent stores for this child.
pub(crate) fn slot<C: TreeCurve>(child: C) -> C::Coordinate {
    slots([child].into_iter())[0]
}

/// [`slot`] for many children, with one inversion.
pub(crate) fn slots<C: TreeCurve>(children: impl Iterator<Item = C>) -> Vec<C::Coordinate> {
    let offset = Bases::<C>::get().offset;
    let shifted: Vec<_> = children.map(|child| child.to_curve() + offset).collect();
    to_affine_vartime::<C>(&shifted)
        .into_iter()
        .map(x)
        .collect()
}

#[cfg(test)]
mod tests {
    use group::Curve as _;

    use super::*;
    use crate::testing::{on_node_curves, rng};

    /// On Ed25519 it is, outside the subgroup.
    #[test]
    fn zero_is_no_points_x_on_a_curve_of_nodes() {
        fn check<C: NodeCurve>() {
            let [_, b] = C::coefficients();
            assert!(bool::from(b.sqrt().is_none()));
        }
        on_node_curves!(check);
    }

    #[test]
    fn batched_slots_equal_plain_ones() {
        fn check<C: NodeCurve>() {
            let (mut rng, offset) = (rng(0), Bases::<C>::get().offset);
            let mut points: Vec<C> = (0..9)
                .map(|_| C::Curve::random(&mut rng).to_affine())
                .collect();
            points.extend([C::identity(), -offset]);
            let plain = |point: &C| x((point.to_curve() + offset).to_affine());
            let plain: Vec<_> = points.iter().map(plain).collect();
            assert_eq!(slots(points.into_iter()), plain);
            assert_eq!(plain[10], C::Coordinate::ZERO);
        }
        on_node_curves!(check);
    }
}

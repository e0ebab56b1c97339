//! The two curves of the cycle, and the fixed points that a tree uses on each.

mod node_generators;

use std::iter::successors;
use std::sync::{Mutex, OnceLock};

use ff::{FromUniformBytes, PrimeField};
use group::{Group, GroupEncoding};
use halo2_arith::{CurveAffine, to_affine_vartime};
use halo2_proofs::committed::Generators;
use pasta_curves::arithmetic::CurveExt;

/// The usual curve for leaves. Its scalars are Fp, the field of `halo2_gadgets`.
pub type Vesta = pasta_curves::EqAffine;

/// The other curve of the cycle.
pub type Pallas = pasta_curves::EpAffine;

/// [`Vesta`] or [`Pallas`]: the curve that holds a tree's leaves.
pub trait Curve:
    CurveAffine<ScalarExt: Element, Base: Element> + GroupEncoding<Repr = [u8; 32]> + Sealed
{
    /// The curve whose scalars are this one's coordinates.
    type Other: Curve<Other = Self, ScalarExt = Self::Base, Base = Self::ScalarExt>;
}

/// What this crate needs of either field.
pub trait Element: PrimeField<Repr = [u8; 32]> + FromUniformBytes<64> {}

impl<F: PrimeField<Repr = [u8; 32]> + FromUniformBytes<64>> Element for F {}

pub trait Sealed: CurveAffine {
    /// Names the curve in stored formats.
    const TAG: u8;

    fn cache() -> &'static OnceLock<Bases<Self>>;
}

macro_rules! cycle_curve {
    ($curve:ty, $other:ty, $tag:literal) => {
        impl Curve for $curve {
            type Other = $other;
        }

        impl Sealed for $curve {
            const TAG: u8 = $tag;

            fn cache() -> &'static OnceLock<Bases<Self>> {
                static BASES: OnceLock<Bases<$curve>> = OnceLock::new();
                &BASES
            }
        }
    };
}

cycle_curve!(Vesta, Pallas, b'V');
cycle_curve!(Pallas, Vesta, b'P');

/// Refuses a stored tag that is not `C`'s.
pub(crate) fn check_curve<C: Curve>(tag: u8) -> Result<(), String> {
    match tag == C::TAG {
        true => Ok(()),
        false => Err(format!(
            "it is for leaves on {}, not {}",
            curve_name(tag),
            curve_name(C::TAG)
        )),
    }
}

fn curve_name(tag: u8) -> &'static str {
    match tag {
        Vesta::TAG => "Vesta",
        Pallas::TAG => "Pallas",
        _ => "an unknown curve",
    }
}

/// The label under which a circuit loads a leaf: its secret key, and then its attributes.
// Leaves have generators of their own, so that no inner node opens as a leaf.
pub const LEAF_LABEL: &str = "curve_trees/v1/leaf";
pub(crate) const NODE_LABEL: &str = "curve_trees/v1/node";
const OFFSET_LABEL: &str = "curve_trees/v1/offset";

/// The bits of a blind. Both groups have just over 2^254 elements.
pub(crate) const BLIND_BITS: usize = 254;

#[derive(Debug)]
pub struct Bases<C: CurveAffine> {
    /// `G`: a public key is `k·G`.
    pub(crate) key: C,
    /// `Δ`: a node stores `x(child + Δ)`.
    pub(crate) offset: C,
    /// `H`.
    pub(crate) blinding: C,
    /// `2^j·H` for each bit of a blind.
    pub(crate) doublings: Vec<C>,
    /// As many of `u` as have been needed.
    node: Mutex<Generators<C>>,
}

impl<C: Curve> Bases<C> {
    pub(crate) fn get() -> &'static Self {
        // Not `get_or_init`: a worker waiting inside it could steal a job that calls it again.
        if let Some(bases) = C::cache().get() {
            return bases;
        }
        let bases = Self::derive();
        C::cache().get_or_init(|| bases)
    }

    fn derive() -> Self {
        let first = |label| Generators::<C>::new(label, 1).expect("the label is short");
        let leaf = first(LEAF_LABEL);
        let blinding = leaf.blinding_base();
        let doublings = successors(Some(blinding.to_curve()), |point| Some(point.double()));
        Self {
            key: leaf.points()[0],
            offset: first(OFFSET_LABEL).points()[0],
            blinding,
            doublings: to_affine_vartime(&doublings.take(BLIND_BITS).collect::<Vec<_>>()),
            node: Mutex::new(first(NODE_LABEL)),
        }
    }

    /// At least `width` of `u`, which is about an arity.
    pub(crate) fn node_generators(&self, width: usize) -> Generators<C> {
        let lock = || self.node.lock().expect("nothing panics under it");
        let known = lock().clone();
        if known.points().len() >= width {
            return known;
        }
        // Not under the lock, for the reason in `get`.
        let wider = node_generators::extended(known.points(), width);
        lock().clone_from(&wider);
        wider
    }
}

/// `G`, and then a base for each attribute.
pub(crate) fn leaf_generators<C: Curve>(attributes: usize) -> Vec<C> {
    let generators = Generators::new(LEAF_LABEL, 1 + attributes);
    generators
        .expect("there are few attributes")
        .points()
        .into()
}

/// The x-coordinate. The identity gives 0, which is no point's x on either curve.
pub(crate) fn x<C: Curve>(point: C) -> C::Base {
    let coordinates = point.coordinates().map(|coordinates| *coordinates.x());
    coordinates.unwrap_or(C::Base::default())
}

/// `x(child + Δ)`: what a parent stores for this child.
pub(crate) fn slot<C: Curve>(child: C) -> C::Base {
    x((child + Bases::<C>::get().offset).to_affine_vartime())
}

/// [`slot`] for many children, with one inversion.
pub(crate) fn slots<C: Curve>(children: impl Iterator<Item = C>) -> Vec<C::Base> {
    let offset = Bases::<C>::get().offset;
    let shifted: Vec<_> = children.map(|child| child + offset).collect();
    to_affine_vartime::<C>(&shifted)
        .into_iter()
        .map(x)
        .collect()
}

#[cfg(test)]
mod tests {
    use ff::Field;

    use super::*;
    use crate::testing::{on_both_curves, rng};

    #[test]
    fn zero_is_no_points_x() {
        fn check<C: Curve>() {
            assert_eq!(C::b(), C::Base::from(5));
            assert!(bool::from(C::b().sqrt().is_none()));
        }
        on_both_curves!(check);
    }

    #[test]
    fn batched_slots_equal_single_ones() {
        fn check<C: Curve>() {
            let mut rng = rng(0);
            let mut points: Vec<C> = (0..9).map(|_| C::Curve::random(&mut rng).into()).collect();
            points.extend([C::identity(), -Bases::<C>::get().offset]);
            let single: Vec<_> = points.iter().copied().map(slot).collect();
            assert_eq!(slots(points.into_iter()), single);
            assert_eq!(single[10], C::Base::ZERO);
        }
        on_both_curves!(check);
    }
}

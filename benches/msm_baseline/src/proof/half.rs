//! The Halo2 proof about the points of one curve: a circuit for each parent on it.
//!
//! The children on that curve are dealt out among the circuits. At an odd depth they do not divide
//! evenly, and some are proved twice.

use curve_trees::Curve;
use ff::{Field, FromUniformBytes};
use halo2_proofs::committed::{Commitment, Generators, Opening};
use rand::CryptoRng;

use crate::circuit::{Layout, Sums, with_plan};
use crate::path::{Node, shifted};
use crate::{Error, Keys, TIE_LABEL, coordinates};

/// What is public of a level whose parent is on `C`.
#[derive(Clone, Copy)]
pub struct Claim<C: Curve> {
    pub parent: C,
    pub tie: C,
    pub child: C::Other,
}

/// A level, and its blinds.
pub struct Level<'a, C: Curve> {
    pub claim: Claim<C>,
    node: &'a Node<C>,
    parent_blind: C::Scalar,
    child_blind: C::Base,
    tie: Opening<C::Scalar>,
}

pub struct Half<C: Curve> {
    layout: Layout<C>,
    pub keys: Keys<C::Other>,
    tie_generators: Generators<C>,
}

impl<C: Curve> Half<C> {
    pub fn new(arity: usize, parents: usize, children: usize, lanes: usize) -> Result<Self, Error> {
        let layout = Layout::new(arity, children.div_ceil(parents), lanes)?;
        let keys = with_plan(&layout.plan, || Keys::linked(&Sums::blank(&layout)))?;
        Ok(Self {
            layout,
            keys,
            tie_generators: Generators::new(TIE_LABEL, 1)?,
        })
    }

    /// `H`.
    pub fn blinding_base(&self) -> C {
        self.tie_generators.blinding_base()
    }

    /// Blinds the nodes on this curve. One that has no blind is the root.
    pub fn levels<'a>(
        &self,
        other: &Half<C::Other>,
        nodes: &'a [Node<C>],
        (blinds, child_blinds): (&[C::Scalar], &[C::Base]),
        rng: &mut impl CryptoRng,
    ) -> Result<Vec<Level<'a, C>>, Error> {
        let blinds = blinds.iter().copied().chain([C::Scalar::ZERO]);
        let mut levels = Vec::new();
        for ((node, parent_blind), &child_blind) in nodes.iter().zip(blinds).zip(child_blinds) {
            let tie = Opening::new(&[coordinates(shifted(node.child))[0]], &mut *rng);
            let claim = Claim {
                parent: (self.blinding_base() * parent_blind + node.point).into(),
                tie: self.tie_generators.commit_vartime(&tie)?.point(),
                child: (other.blinding_base() * child_blind + node.child).into(),
            };
            levels.push(Level {
                claim,
                node,
                parent_blind,
                child_blind,
                tie,
            });
        }
        Ok(levels)
    }

    /// `own` has the levels whose parent is on this curve, and `other` those whose child is.
    pub fn prove(
        &self,
        digest: &[u8; 64],
        own: &[Level<'_, C>],
        other: &[Level<'_, C::Other>],
        rng: impl CryptoRng,
    ) -> Result<Vec<u8>, Error> {
        let (mut circuits, mut instances, mut openings) = (Vec::new(), Vec::new(), Vec::new());
        for (i, level) in own.iter().enumerate() {
            let dealt = || self.dealt(other, i);
            let mut scalars: Vec<_> = dealt().map(|level| level.child_blind).collect();
            scalars.extend([level.tie.blind(), level.tie.values()[0]]);
            scalars.extend(level.node.slots.iter().chain([&level.parent_blind]));
            let children: Vec<_> = dealt().map(|level| shifted(level.node.child)).collect();
            circuits.push(Sums::new(&self.layout, &scalars, &children)?);
            instances.push(self.instance(&level.claim, dealt().map(|level| &level.claim)));
            openings.push(dealt().map(|level| level.tie.clone()).collect());
        }
        let (columns, digest) = (slices(&instances), C::Base::from_uniform_bytes(digest));
        let instances: Vec<_> = columns.chunks(1).collect();
        with_plan(&self.layout.plan, || {
            (self.keys).prove(digest, &circuits, &instances, &slices(&openings), rng)
        })
    }

    pub fn verify(
        &self,
        digest: &[u8; 64],
        own: &[Claim<C>],
        other: &[Claim<C::Other>],
        proof: &[u8],
    ) -> Result<(), Error> {
        let (mut instances, mut ties) = (Vec::new(), Vec::new());
        for (i, claim) in own.iter().enumerate() {
            instances.push(self.instance(claim, self.dealt(other, i)));
            let points = self.dealt(other, i).map(|claim| claim.tie);
            ties.push(points.map(Commitment::from_point).collect());
        }
        let (columns, digest) = (slices(&instances), C::Base::from_uniform_bytes(digest));
        let instances: Vec<_> = columns.chunks(1).collect();
        self.keys.verify(digest, &instances, &slices(&ties), proof)
    }

    fn dealt<'a, T>(&self, all: &'a [T], circuit: usize) -> impl Iterator<Item = &'a T> {
        let each = self.layout.plan.children;
        all.iter().cycle().skip(circuit * each).take(each)
    }

    fn instance<'a>(
        &self,
        own: &Claim<C>,
        dealt: impl Iterator<Item = &'a Claim<C::Other>>,
    ) -> Vec<C::Base> {
        let points = dealt.map(|claim| claim.child).chain([own.tie, own.parent]);
        self.layout.instance(&points.collect::<Vec<_>>())
    }
}

fn slices<T>(lists: &[Vec<T>]) -> Vec<&[T]> {
    lists.iter().map(Vec::as_slice).collect()
}

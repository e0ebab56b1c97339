//! A membership proof, and the statement that its three parts share.
//!
//! The prover publishes `Ĉ = C + δ·H` for its leaf and for every node between it and the root.
//! One proof on each curve, in either [`System`], shows that each `Ĉ` blinds a child of the one above
//! it, and a Σ-protocol opens the leaf's.

mod armor;
mod attributes;
mod backend;
mod blinding;
mod copies;
mod half;
pub mod issuance;
pub mod joint;
mod leaf;
mod prover;
mod signed;
#[cfg(feature = "unstable-split-prover")]
pub mod split;
mod system;
#[cfg(test)]
mod tests;
mod verifier;

use std::slice;

use group::GroupEncoding;

use crate::curve::{Even, Odd, slots};
use crate::encoding::{Decoder, Encoder};
use crate::hash::{Digest, hash};
use crate::sigma::Sigma;
use crate::{Context, Error, KeyCurve, KeyKind, Kind, Root, Shape, Vesta};

pub(crate) use armor::without_armor;
pub use attributes::AttributeOpenings;
#[cfg(test)]
pub(crate) use blinding::Blinded;
use half::Claims;
pub use prover::Prover;
pub use system::System;
use system::{Version, purpose};
pub use verifier::{Verified, Verifier};

/// Shows that one member of a tree, who stays unknown, stands behind a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof<C: KeyCurve = Vesta> {
    version: Version,
    root_hint: [u8; 8],
    points: Points<C>,
    /// The half for the parents of odd height.
    odd: Vec<u8>,
    /// The half for the parents of even height. It is empty at depth 1.
    even: Vec<u8>,
    /// Its secrets are k, each attribute, and δ.
    leaf: Sigma<C>,
}

/// One point for each height from 0, and a nullifier if there is a scope.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Points<C: KeyCurve> {
    leaf: C,
    /// From height 1.
    odd: Vec<Odd<C>>,
    /// From height 2.
    even: Vec<Even<C>>,
    nullifier: Option<C>,
}

impl<C: KeyCurve> Points<C> {
    fn len(&self) -> usize {
        1 + self.odd.len() + self.even.len()
    }

    /// All but the nullifier, from the leaf up.
    fn encodings(&self) -> Vec<u8> {
        let at = |height: usize| match height {
            0 => self.leaf.to_bytes(),
            _ if height % 2 == 1 => self.odd[height / 2].to_bytes(),
            _ => self.even[height / 2 - 1].to_bytes(),
        };
        let mut bytes = Vec::new();
        for height in 0..self.len() {
            bytes.extend(at(height).as_ref());
        }
        bytes
    }

    /// Reads what [`encodings`](Self::encodings) gave.
    fn read(decoder: &mut Decoder<'_>, depth: usize) -> Result<Self, Error> {
        let mut points = Self {
            leaf: decoder.point()?,
            odd: Vec::new(),
            even: Vec::new(),
            nullifier: None,
        };
        for height in 1..depth {
            match height % 2 {
                0 => points.even.push(decoder.point()?),
                _ => points.odd.push(decoder.point()?),
            }
        }
        Ok(points)
    }

    /// Puts the root on top of each path.
    fn add_root(paths: &mut [Self], root: &Root<C>) {
        if root.shape().depth() % 2 == 1 {
            let top = root.point();
            paths.iter_mut().for_each(|path| path.odd.push(top));
        } else {
            let top = root.point();
            paths.iter_mut().for_each(|path| path.even.push(top));
        }
    }

    /// The levels of one path after another, for paths of one depth that have the root on top.
    fn odd_claims<'a>(paths: &[Self], digest: &'a Digest) -> Claims<'a, Odd<C>> {
        let under_odd = paths[0].odd.len() - 1;
        let leaves = slots(paths.iter().map(|path| path.leaf));
        let nodes = slots(
            paths
                .iter()
                .flat_map(|path| &path.even[..under_odd])
                .copied(),
        );
        let mut claims = Claims::none(digest);
        for (i, path) in paths.iter().enumerate() {
            claims.push_levels(
                &path.odd,
                Some(leaves[i]),
                &nodes[i * under_odd..][..under_odd],
            );
        }
        claims
    }

    /// Likewise.
    fn even_claims<'a>(paths: &[Self], digest: &'a Digest) -> Claims<'a, Even<C>> {
        let under_even = paths[0].even.len();
        let nodes = slots(
            paths
                .iter()
                .flat_map(|path| &path.odd[..under_even])
                .copied(),
        );
        let mut claims = Claims::none(digest);
        for (i, path) in paths.iter().enumerate() {
            claims.push_levels(&path.even, None, &nodes[i * under_even..][..under_even]);
        }
        claims
    }
}

fn read_depth(decoder: &mut Decoder<'_>) -> Result<usize, Error> {
    match decoder.number::<1>()? {
        depth @ 1..=Shape::MAX_DEPTH => Ok(depth),
        depth => Err(Kind::Proof.malformed(format!("no tree has depth {depth}"))),
    }
}

/// The levels of a tree with weights have another circuit, which only joint proofs use.
fn check_has_no_weights(shape: Shape) -> Result<(), Error> {
    match shape.has_weights() {
        true => Err(Error::Mismatch(
            "a tree with weights takes only joint proofs",
        )),
        false => Ok(()),
    }
}

/// The blinded path with the root on top, and a digest of all that is public.
struct Statement<C: KeyCurve> {
    points: Points<C>,
    digest: Digest,
}

impl<C: KeyCurve> Statement<C> {
    /// `blinded` has a point for each height below the root.
    fn new(system: System, root: &Root<C>, blinded: &Points<C>, context: Context<'_>) -> Self {
        // The root's encoding holds the format version, the curve and the shape.
        let encodings = blinded.encodings();
        let root_bytes = root.to_bytes();
        let nullifier = blinded.nullifier.map(|n| n.to_bytes());
        let message = context.message_bytes();
        let parts = [&root_bytes, &encodings, message].into_iter();
        let purpose = purpose("statement", system, context);
        let digest = hash(
            &purpose,
            parts
                .chain(context.scope)
                .chain(nullifier.as_ref().map(AsRef::as_ref)),
        );
        let mut points = blinded.clone();
        Points::add_root(slice::from_mut(&mut points), root);
        Self { points, digest }
    }

    fn odd_claims(&self) -> Claims<'_, Odd<C>> {
        Points::odd_claims(slice::from_ref(&self.points), &self.digest)
    }

    fn even_claims(&self) -> Claims<'_, Even<C>> {
        Points::even_claims(slice::from_ref(&self.points), &self.digest)
    }

    fn leaf(&self) -> C {
        self.points.leaf
    }

    /// What the leaf's proof signs. It covers the two halves, so that only the key's holder can
    /// put a proof together.
    fn seal(&self, odd: &[u8], even: &[u8]) -> Digest {
        hash("seal", [&self.digest, odd, even])
    }
}

impl<C: KeyCurve> Proof<C> {
    /// No proof is longer, for any shape.
    pub const MAX_LEN: usize = 1 << 16;

    /// [`from_file_bytes`](Self::from_file_bytes) takes no longer file.
    pub const MAX_FILE_LEN: usize = armor::MAX_FILE_LEN;

    /// Whether the proof claims to be for this root, to pick it from several. This verifies nothing.
    pub fn is_for(&self, root: &Root<C>) -> bool {
        self.root_hint == root.hint()
    }

    /// The system that made it.
    pub fn system(&self) -> System {
        self.version.system()
    }

    fn attributes(&self) -> usize {
        self.leaf.responses.len() - 2
    }

    /// The stored form.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut encoder = Encoder::with_version::<C>(Kind::Proof, self.version as u8);
        encoder.number::<1>(self.points.len());
        encoder.put(&self.root_hint);
        encoder.put(&self.points.encodings());
        encoder.number::<1>(self.points.nullifier.is_some().into());
        self.points
            .nullifier
            .inspect(|point| encoder.put(point.to_bytes().as_ref()));
        for half in [&self.odd, &self.even] {
            encoder.number::<2>(half.len());
            encoder.put(half);
        }
        encoder.number::<1>(self.attributes());
        self.leaf.write(&mut encoder);
        encoder.finish()
    }

    /// The stored form as lines of text, which survive mail and chat.
    pub fn to_armored(&self) -> String {
        armor::armor(&self.to_bytes())
    }

    /// Reads either form, as `ctree verify` does. Armour may be quoted, indented or wrapped anew, and
    /// have other text around it.
    pub fn from_file_bytes(file: &[u8]) -> Result<Self, Error> {
        Self::from_bytes(&without_armor(file)?)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, and nothing else.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut decoder = Decoder::new::<C>(Kind::Proof, bytes)?;
        let Some(&version) = Version::ALL.get(usize::from(decoder.version) - 1) else {
            return Err(Kind::Proof.malformed("it is a joint proof, and not an ordinary one"));
        };
        decoder.check_len(Self::MAX_LEN)?;
        let depth = read_depth(&mut decoder)?;
        let root_hint = decoder.array()?;
        let mut points = Points::read(&mut decoder, depth)?;
        points.nullifier = match decoder.array()? {
            [0] => None,
            [1] => Some(decoder.point()?),
            _ => return Err(Kind::Proof.malformed("it has more than one nullifier")),
        };
        let mut half = || decoder.number::<2>().and_then(|len| decoder.take(len));
        let (odd, even) = (half()?.to_vec(), half()?.to_vec());
        let attributes = decoder.number::<1>()?;
        let leaf = Sigma::read(&mut decoder, attributes + 2)?;
        if version.system() == System::ZkFft && C::KIND != KeyKind::Ctree {
            return Err(Kind::Proof.malformed(Error::NoZkFft(C::KIND).to_string()));
        }
        decoder.finish()?;
        Ok(Self {
            version,
            root_hint,
            points,
            odd,
            even,
            leaf,
        })
    }
}

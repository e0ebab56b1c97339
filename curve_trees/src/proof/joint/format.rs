//! What a joint proof holds, and its bytes.

use halo2_arith::parallel;

use super::MAX_MEMBERS;
use crate::curve::{Even, Odd};
use crate::encoding::{Decoder, Encoder};
use crate::limits::check_range;
use crate::proof::system::JOINT_VERSION;
use crate::proof::{Points, armor, read_depth, without_armor};
use crate::sigma::Sigma;
use crate::{Error, KeyCurve, Kind, Root, Vesta};

/// Members times the levels and attributes of each. It keeps an armoured proof within a file's limit.
const MAX_LEVELS_AND_ATTRIBUTES: usize = 4096;

const HAS_SCOPE: usize = 1;
const HAS_WEIGHTS: usize = 2;
const HAS_QUOTA: usize = 4;

/// Shows that some distinct members of a tree, who stay unknown, stand behind a message and meet some
/// [`Terms`](super::Terms).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof<C: KeyCurve = Vesta> {
    pub(super) public: Public<C>,
    pub(super) parts: Parts<Vec<u8>>,
    pub(super) sigma: Sigma<C>,
}

/// All that comes before any challenge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Public<C: KeyCurve> {
    pub(super) root_hint: [u8; 8],
    pub(super) has_scope: bool,
    pub(super) attributes: usize,
    /// At least one. They all have the same fields.
    pub(super) members: Vec<Member<C>>,
    /// `I = i·G + r·H`, under a quota.
    pub(super) use_index: Option<C>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Member<C: KeyCurve> {
    /// There is a nullifier in a scope, or beside another member.
    pub(super) points: Points<C>,
    pub(super) weight: Option<WeightPoints<Odd<C>>>,
    /// A, if the tree has attributes.
    pub(super) attributes: Option<C>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct WeightPoints<C> {
    /// W: the part of the parent's `Ĉ` that holds its weights.
    pub(super) of_parent: C,
    /// `D = d·U + r·H`, for the member's own weight d.
    pub(super) own: C,
}

/// Something for each of the five sum-check proofs. One that is not needed has no bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Parts<T> {
    pub(super) odd: T,
    pub(super) even: T,
    pub(super) sum: T,
    pub(super) quota: T,
    pub(super) conditions: T,
}

impl<T> Parts<T> {
    pub(super) fn each(&self) -> [&T; 5] {
        [
            &self.odd,
            &self.even,
            &self.sum,
            &self.quota,
            &self.conditions,
        ]
    }
}

pub(super) fn check_size(members: usize, depth: usize, attributes: usize) -> Result<(), Error> {
    let most = MAX_MEMBERS.min(MAX_LEVELS_AND_ATTRIBUTES / (depth + attributes));
    check_range("number of members", members as u128, 1..=most as u128)
}

/// k, the attributes, δ, and with attributes A's blind.
pub(super) fn secrets_of_a_member(attributes: usize) -> usize {
    2 + attributes + usize::from(attributes > 0)
}

impl<C: KeyCurve> Public<C> {
    pub(super) fn depth(&self) -> usize {
        self.members[0].points.len()
    }

    pub(super) fn has_weights(&self) -> bool {
        self.members[0].weight.is_some()
    }

    pub(super) fn encoder(&self) -> Encoder {
        let mut encoder = Encoder::with_version::<C>(Kind::Proof, JOINT_VERSION);
        encoder.number::<1>(self.depth());
        encoder.put(&self.root_hint);
        encoder.number::<2>(self.members.len());
        encoder.number::<1>(self.attributes);
        encoder.number::<1>(
            HAS_SCOPE * usize::from(self.has_scope)
                + HAS_WEIGHTS * usize::from(self.has_weights())
                + HAS_QUOTA * usize::from(self.use_index.is_some()),
        );
        // Each curve's points stand together, to be decompressed together.
        for member in &self.members {
            encoder.points([&member.points.leaf]);
            encoder.points(member.points.nullifier.iter().chain(&member.attributes));
        }
        encoder.points(&self.use_index);
        for member in &self.members {
            encoder.points(&member.points.odd);
            encoder.points(
                member
                    .weight
                    .iter()
                    .flat_map(|weight| [&weight.of_parent, &weight.own]),
            );
        }
        encoder.points(self.members.iter().flat_map(|member| &member.points.even));
        encoder
    }

    fn read(decoder: &mut Decoder<'_>) -> Result<Self, Error> {
        let depth = read_depth(decoder)?;
        let root_hint = decoder.array()?;
        let count = decoder.number::<2>()?;
        let attributes = decoder.number::<1>()?;
        check_size(count, depth, attributes).map_err(|e| Kind::Proof.malformed(e.to_string()))?;
        let flags = decoder.number::<1>()?;
        if flags & !(HAS_SCOPE | HAS_WEIGHTS | HAS_QUOTA) != 0 {
            return Err(Kind::Proof.malformed("it has an unknown flag"));
        }
        let has = |flag| flags & flag != 0;
        let (has_nullifiers, has_attributes) = (has(HAS_SCOPE) || count > 1, attributes > 0);
        let (odd_heights, even_heights) = (depth / 2, (depth - 1) / 2);

        let of_leaf = 1 + usize::from(has_nullifiers) + usize::from(has_attributes);
        let own = decoder.encodings::<C>(count * of_leaf + usize::from(has(HAS_QUOTA)))?;
        let odd = decoder
            .encodings::<Odd<C>>(count * (odd_heights + 2 * usize::from(has(HAS_WEIGHTS))))?;
        let even = decoder.encodings::<Even<C>>(count * even_heights)?;
        let (own, (odd, even)) = parallel::join(
            || decoder.decompress::<C>(&own),
            || (decoder.decompress(&odd), decoder.decompress(&even)),
        );

        let (mut own, mut odd, mut even) = (own?.into_iter(), odd?.into_iter(), even?.into_iter());
        let member = |_| Member {
            points: Points {
                leaf: next(&mut own),
                nullifier: has_nullifiers.then(|| next(&mut own)),
                odd: odd.by_ref().take(odd_heights).collect(),
                even: even.by_ref().take(even_heights).collect(),
            },
            weight: has(HAS_WEIGHTS).then(|| WeightPoints {
                of_parent: next(&mut odd),
                own: next(&mut odd),
            }),
            attributes: has_attributes.then(|| next(&mut own)),
        };
        Ok(Self {
            root_hint,
            has_scope: has(HAS_SCOPE),
            attributes,
            members: (0..count).map(member).collect(),
            use_index: own.next(),
        })
    }
}

fn next<C>(points: &mut impl Iterator<Item = C>) -> C {
    points.next().expect("as many were read as the header says")
}

impl<C: KeyCurve> Proof<C> {
    /// No proof is longer, for any shape.
    pub const MAX_LEN: usize = 1 << 19;

    /// Whether a file claims to hold a joint proof and not an ordinary one, as bytes or as text.
    pub fn is_claimed_by(file: &[u8]) -> bool {
        let Ok(bytes) = without_armor(file) else {
            return false;
        };
        (Kind::Proof.strip(&bytes)).is_ok_and(|frame| frame.first() == Some(&JOINT_VERSION))
    }

    /// Whether the proof claims to be for this root, to pick it from several. This verifies nothing.
    pub fn is_for(&self, root: &Root<C>) -> bool {
        self.public.root_hint == root.hint()
    }

    /// The stored form.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut encoder = self.public.encoder();
        for part in self.parts.each() {
            encoder.part(part);
        }
        self.sigma.write(&mut encoder);
        encoder.finish()
    }

    /// The stored form as lines of text, which survive mail and chat.
    pub fn to_armored(&self) -> String {
        armor::armor(&self.to_bytes())
    }

    /// Reads either form, as [an ordinary proof](crate::Proof::from_file_bytes) does.
    pub fn from_file_bytes(file: &[u8]) -> Result<Self, Error> {
        Self::from_bytes(&without_armor(file)?)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, and nothing else.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut decoder = Decoder::new::<C>(Kind::Proof, bytes)?;
        if decoder.version != JOINT_VERSION {
            return Err(Kind::Proof.malformed("it is an ordinary proof, and not a joint one"));
        }
        decoder.check_len(Self::MAX_LEN)?;
        let public = Public::read(&mut decoder)?;
        let parts = Parts {
            odd: decoder.part()?,
            even: decoder.part()?,
            sum: decoder.part()?,
            quota: decoder.part()?,
            conditions: decoder.part()?,
        };
        let secrets = public.members.len() * secrets_of_a_member(public.attributes);
        let sigma = Sigma::read(&mut decoder, secrets)?;
        decoder.finish()?;
        Ok(Self {
            public,
            parts,
            sigma,
        })
    }
}

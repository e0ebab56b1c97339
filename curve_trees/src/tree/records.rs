//! A tree as keys and values. `docs/formats/keys-and-trees.md` gives the bytes.

use std::marker::PhantomData;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::encoding::{Decoder, Encoder, split_point};
use crate::hash::hash;
use crate::node::{Slot, StoredNode, weight_bytes, weights_from};
use crate::storage::{Change, Storage};
use crate::{Error, KeyCurve, Kind, Root, Shape};

pub(super) const MAX_OLD_ROOTS: u64 = 4096;
const HEADER_KEY: &[u8] = b"H";
const CHECKSUM_LEN: usize = 16;
/// The index knows a leaf by this much of its slot. Matching another's would take 2^128 tries.
pub(super) const INDEXED_LEN: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Header<C: KeyCurve> {
    pub(super) root: Root<C>,
    pub(super) members: u64,
    /// Places from here on have never been used. Those before it are taken or free.
    pub(super) end: u64,
    pub(super) changes: u64,
}

impl<C: KeyCurve> Header<C> {
    pub(super) fn empty(shape: Shape) -> Self {
        Self {
            root: Root::new(shape, C::Repr::default()),
            members: 0,
            end: 0,
            changes: 0,
        }
    }

    pub(super) fn free_places(&self) -> u64 {
        self.end - self.members
    }

    pub(super) fn change(&self) -> Change {
        let mut encoder = Encoder::for_shape::<C>(Kind::Tree, self.root.shape());
        self.root.write(&mut encoder);
        for number in [self.members, self.end, self.changes] {
            encoder.put(&number.to_le_bytes());
        }
        sealed(HEADER_KEY.into(), encoder.finish())
    }
}

/// Numbers in keys are big-endian, so that neighbours in the tree are neighbours in a file.
fn numbered(tag: &[u8], number: u64) -> Vec<u8> {
    [tag, &number.to_be_bytes()].concat()
}

fn node_key(height: usize, position: u64) -> Vec<u8> {
    numbered(&[b'N', height as u8], position)
}

fn index_key(leaf: &Slot) -> Vec<u8> {
    [b"L", &leaf[..INDEXED_LEN]].concat()
}

fn old_root_key(change: u64) -> Vec<u8> {
    numbered(b"R", change % MAX_OLD_ROOTS)
}

fn sealed(key: Vec<u8>, mut value: Vec<u8>) -> Change {
    let checksum = hash("record", [&key[..], &value]);
    value.reserve_exact(CHECKSUM_LEN);
    value.extend(&checksum[..CHECKSUM_LEN]);
    (key, Some(value))
}

pub(super) fn node_change(
    height: usize,
    position: u64,
    node: &StoredNode<impl AsRef<[u8]>>,
) -> Change {
    match node.slots.is_empty() {
        true => (node_key(height, position), None),
        false => sealed(
            node_key(height, position),
            [
                node.point.as_ref(),
                node.slots.as_flattened(),
                &weight_bytes(&node.weights),
            ]
            .concat(),
        ),
    }
}

/// It has no checksum, since the node that it points to must confirm it.
pub(super) fn index_change(leaf: &Slot, position: Option<u64>) -> Change {
    (
        index_key(leaf),
        position.map(|position| position.to_le_bytes().into()),
    )
}

/// The free places are a stack.
pub(super) fn free_place_change(depth: u64, position: Option<u64>) -> Change {
    match position {
        Some(position) => sealed(numbered(b"F", depth), position.to_le_bytes().into()),
        None => (numbered(b"F", depth), None),
    }
}

/// Records that `header`'s root was replaced. The time is rounded down, which shortens a window.
pub(super) fn old_root_change<C: KeyCurve>(header: &Header<C>, now: SystemTime) -> Change {
    let time = now
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default()
        .as_millis();
    let time = u64::try_from(time).unwrap_or(u64::MAX).to_le_bytes();
    sealed(
        old_root_key(header.changes),
        [header.root.top().as_ref(), &time].concat(),
    )
}

pub(super) fn damaged() -> Error {
    Kind::Tree.malformed("a record is wrong or missing, so it is damaged")
}

pub(crate) fn stored_header(storage: &dyn Storage) -> Result<Option<Vec<u8>>, Error> {
    Ok(storage.get(HEADER_KEY)?)
}

pub(super) struct Records<'a, C>(&'a dyn Storage, PhantomData<C>);

impl<'a, C: KeyCurve> Records<'a, C> {
    pub(super) fn new(storage: &'a dyn Storage) -> Self {
        Self(storage, PhantomData)
    }

    pub(super) fn header(&self) -> Result<Header<C>, Error> {
        let bytes =
            stored_header(self.0)?.ok_or_else(|| Kind::Tree.malformed("it has no header"))?;
        // The version comes first, since another may have another checksum.
        Decoder::new::<C>(Kind::Tree, &bytes)?;
        let bytes = unseal(HEADER_KEY, bytes)?;
        let mut decoder = Decoder::new::<C>(Kind::Tree, &bytes)?;
        let root = Root::read(&mut decoder)?;
        let mut number = || decoder.array().map(u64::from_le_bytes);
        let (members, end, changes) = (number()?, number()?, number()?);
        decoder.finish()?;
        match members <= end && u128::from(end) <= root.shape().capacity() && changes < u64::MAX {
            true => Ok(Header {
                root,
                members,
                end,
                changes,
            }),
            false => Err(damaged()),
        }
    }

    pub(super) fn node(
        &self,
        shape: Shape,
        height: usize,
        position: u64,
    ) -> Result<Option<StoredNode<C::Repr>>, Error> {
        let Some(bytes) = self.checked(&node_key(height, position))? else {
            return Ok(None);
        };
        let mut rest = &bytes[..];
        let point = split_point::<C>(&mut rest).ok_or_else(damaged)?;
        let has_weights = shape.has_weights() && height == 1;
        let child_len = size_of::<Slot>() + usize::from(has_weights) * size_of::<u64>();
        let children = rest.len() / child_len;
        if children > shape.arity() || rest.len() != children * child_len {
            return Err(damaged());
        }
        let (slots, weights) = rest.split_at(children * size_of::<Slot>());
        Ok(Some(StoredNode {
            point,
            slots: slots.as_chunks().0.into(),
            weights: weights_from(weights),
        }))
    }

    pub(super) fn position(&self, leaf: &Slot) -> Result<Option<u64>, Error> {
        self.0.get(&index_key(leaf))?.map(number).transpose()
    }

    pub(super) fn free_place(&self, depth: u64) -> Result<u64, Error> {
        number(self.checked(&numbered(b"F", depth))?.ok_or_else(damaged)?)
    }

    /// The root that this change replaced, and when.
    pub(super) fn old_root(
        &self,
        shape: Shape,
        change: u64,
    ) -> Result<(Root<C>, SystemTime), Error> {
        let bytes = self.checked(&old_root_key(change))?.ok_or_else(damaged)?;
        let mut time = &bytes[..];
        let top = split_point::<C>(&mut time).ok_or_else(damaged)?;
        let time = UNIX_EPOCH.checked_add(Duration::from_millis(number(time.into())?));
        Root::checked(shape, top).zip(time).ok_or_else(damaged)
    }

    fn checked(&self, key: &[u8]) -> Result<Option<Vec<u8>>, Error> {
        self.0.get(key)?.map(|bytes| unseal(key, bytes)).transpose()
    }
}

fn unseal(key: &[u8], mut bytes: Vec<u8>) -> Result<Vec<u8>, Error> {
    let checksum = bytes.split_off(bytes.len().saturating_sub(CHECKSUM_LEN));
    match hash("record", [key, &bytes])[..CHECKSUM_LEN] == checksum {
        true => Ok(bytes),
        false => Err(damaged()),
    }
}

fn number(bytes: Vec<u8>) -> Result<u64, Error> {
    bytes
        .try_into()
        .map(u64::from_le_bytes)
        .map_err(|_| damaged())
}

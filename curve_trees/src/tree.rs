//! A group that changes. Empty subtrees are never stored.

mod check;
mod members;
mod records;
#[cfg(test)]
mod tests;
mod update;

use std::fmt;
use std::time::{Duration, SystemTime};

use crate::curve::{element_bytes, slots};
use crate::node::slot_bytes;
use crate::storage::{Memory, Storage};
use crate::{Error, KeyCurve, Kind, Leaf, Path, PublicKey, Root, Shape, Vesta};
pub(crate) use records::stored_header;
use records::{Header, Records};
use update::Update;

/// A group's members, arranged so that each can prove that it is one of them.
///
/// A change reads and writes only the nodes above the members that it touches, and costs one
/// multiplication for each level. It is made whole or not at all. Errors count members from 0, in
/// the list that was given. The library reads no clock, so each change is told the time.
///
/// The calls that enrol keys take [`PublicKey`]s, or [`Leaf`]s if the shape has weights or attributes.
#[derive(Clone)]
pub struct Tree<C: KeyCurve = Vesta, S = Memory> {
    storage: S,
    header: Header<C>,
}

impl<C: KeyCurve> Tree<C> {
    /// Builds a tree in memory. Its root depends on the shape, the keys and their order.
    pub fn with_keys(
        shape: Shape,
        keys: &[impl Into<Leaf<C>> + Copy + Sync],
    ) -> Result<Self, Error> {
        Self::create_with_keys(Memory::default(), shape, keys)
    }

    /// Builds the tree of a set of keys, in the smallest shape that [`Shape::for_capacity`] gives.
    /// Their order and any repeats make no difference, so all who have the keys get one root.
    /// A key that is repeated with another weight gives [`Error::DuplicateMember`].
    pub fn of_set(keys: &[impl Into<Leaf<C>> + Copy + Sync]) -> Result<Self, Error> {
        let leaf = |index: usize| -> Leaf<C> { keys[index].into() };
        let slots = slots((0..keys.len()).map(|index| leaf(index).point));
        let mut by_slot: Vec<_> = slots.iter().map(element_bytes).zip(0..).collect();
        by_slot.sort_unstable();
        let mut members = Vec::new();
        for repeats in by_slot.chunk_by(|a, b| a.0 == b.0) {
            let first = repeats[0].1;
            let mut indices = repeats.iter().map(|&(_, index)| index);
            if let Some(second) = indices.find(|&i| leaf(i).weight != leaf(first).weight) {
                return Err(Error::DuplicateMember { first, second });
            }
            members.push(leaf(first));
        }
        let shape = Shape::for_capacity(members.len().max(1) as u128)?;
        let shape = members
            .first()
            .map_or(Ok(shape), |leaf| leaf.fitted(shape))?;
        Self::with_keys(shape, &members)
    }
}

impl<C: KeyCurve, S: Storage> Tree<C, S> {
    /// The most replaced roots that a tree remembers.
    pub const MAX_OLD_ROOTS: u64 = records::MAX_OLD_ROOTS;

    /// As [`with_keys`](Tree::with_keys), in storage that holds no tree yet.
    pub fn create_with_keys(
        storage: S,
        shape: Shape,
        keys: &[impl Into<Leaf<C>> + Copy + Sync],
    ) -> Result<Self, Error> {
        Self::build(storage, shape, keys, |&key| key.into())
    }

    fn build<M: Sync>(
        mut storage: S,
        shape: Shape,
        members: &[M],
        leaf: fn(&M) -> Leaf<C>,
    ) -> Result<Self, Error> {
        if stored_header(&storage)?.is_some() {
            return Err(Error::TreeExists);
        }
        let mut update = Update::new(&storage, Header::empty(shape));
        update.add(members, leaf)?;
        let (header, mut changes) = update.finish(None)?;
        storage.commit(&mut changes)?;
        Ok(Self { storage, header })
    }

    /// Opens the tree that `storage` holds.
    ///
    /// Checksums catch damage, not forgery, so [`check`](Self::check) a tree that someone sent you.
    pub fn open(storage: S) -> Result<Self, Error> {
        let header = Records::new(&storage).header()?;
        Ok(Self { storage, header })
    }

    /// Verifies every record against the root, in about the time that building the tree took.
    ///
    /// [`path`](Self::path) refuses a forged node, but only for the members under it. So a forger who
    /// sees who fails to prove learns where they are. This gives everyone the same verdict.
    ///
    /// It cannot say whether the root, or those that it replaced, are ones to trust.
    pub fn check(&self) -> Result<(), Error> {
        check::check(&self.storage, &self.header)
    }

    /// Catches up with what others have written, and says whether there was anything. For a file that
    /// is open for reading, that includes a new file under its name. It reads a few pages.
    pub fn refresh(&mut self) -> Result<bool, Error> {
        let Some(latest) = self.latest()? else {
            return Ok(false);
        };
        let has_changed = (latest.root(), latest.changes()) != (self.root(), self.changes());
        *self = latest;
        Ok(has_changed)
    }

    fn latest(&self) -> Result<Option<Self>, Error> {
        self.storage.latest()?.map(Self::open).transpose()
    }

    /// What verifiers need.
    pub fn root(&self) -> Root<C> {
        self.header.root
    }

    /// The current root, and then those that were replaced less than `window` before `now`, newest
    /// first. A removed member can prove under one of them until `window` after its removal.
    ///
    /// This counts others' changes even without a [`refresh`](Self::refresh), so that a verifier that
    /// keeps its tree open never misses a removal.
    pub fn recent_roots(&self, now: SystemTime, window: Duration) -> Result<Vec<Root<C>>, Error> {
        let latest = self.latest()?;
        let tree = latest.as_ref().unwrap_or(self);
        let mut roots = vec![tree.root()];
        for change in (0..tree.header.changes)
            .rev()
            .take(Self::MAX_OLD_ROOTS as usize)
        {
            let (root, replaced) = tree.records().old_root(tree.root().shape(), change)?;
            // A time in the future comes from a wrong clock, and must not stretch the window.
            if !now.duration_since(replaced).is_ok_and(|age| age < window) {
                break;
            }
            roots.push(root);
        }
        Ok(roots)
    }

    /// The number of members.
    pub fn len(&self) -> u64 {
        self.header.members
    }

    /// Whether there are no members. No proof verifies under an empty tree's root.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many times the root has been replaced.
    pub fn changes(&self) -> u64 {
        self.header.changes
    }

    /// What `member` needs to prove its membership under the current root, or [`Error::NotAMember`].
    /// For a leaf with attributes, give [`PublicKey::with_blinded_attributes`].
    ///
    /// Every node on the path is computed again, since a proof from a forged one would be invalid.
    pub fn path(&self, member: &PublicKey<C>) -> Result<Path<C>, Error> {
        let (leaf, shape) = (slot_bytes(member.0), self.root().shape());
        let mut position = self.records().position(&leaf)?.ok_or(Error::NotAMember)?;
        let mut nodes = Vec::new();
        for height in 1..=shape.depth() {
            position /= shape.arity() as u64;
            nodes.push(
                self.records()
                    .node(shape, height, position)?
                    .unwrap_or_default(),
            );
        }
        let levels: Vec<_> = nodes.iter().map(|node| &node.slots[..]).collect();
        let path = Path::new(shape, &levels, nodes[0].weights.clone()).ok();
        let path = path.filter(|path| path.root() == self.root() && levels[0].contains(&leaf));
        path.ok_or_else(|| {
            Kind::Tree.malformed("its nodes do not lead to its root, so it is damaged or forged")
        })
    }

    /// Enrols members. They take the places of removed ones, latest removal first, and then fill the
    /// tree from the left. So adding back what was just removed restores the root.
    pub fn add_keys(
        &mut self,
        keys: &[impl Into<Leaf<C>> + Copy + Sync],
        now: SystemTime,
    ) -> Result<(), Error> {
        self.apply(now, |update| update.add(keys, |&key| key.into()))
    }

    /// Empties these members' places. Nobody else moves.
    pub fn remove(&mut self, members: &[PublicKey<C>], now: SystemTime) -> Result<(), Error> {
        self.apply(now, |update| update.remove(members))
    }

    /// Puts `new` in the place of `old`, as one change. It may be the same key with another weight.
    pub fn replace_key(
        &mut self,
        old: &PublicKey<C>,
        new: &(impl Into<Leaf<C>> + Copy),
        now: SystemTime,
    ) -> Result<(), Error> {
        self.apply(now, |update| update.replace(old, (*new).into()))
    }

    /// The error that [`add_keys`](Self::add_keys) would give, without changing anything.
    pub fn check_add_keys(&self, keys: &[impl Into<Leaf<C>> + Copy + Sync]) -> Result<(), Error> {
        Update::new(&self.storage, self.header).add(keys, |&key| key.into())
    }

    /// The error that [`remove`](Self::remove) would give, without changing anything.
    pub fn check_remove(&self, members: &[PublicKey<C>]) -> Result<(), Error> {
        Update::new(&self.storage, self.header).remove(members)
    }

    /// Gives the storage back.
    pub fn into_storage(self) -> S {
        self.storage
    }

    fn apply(
        &mut self,
        now: SystemTime,
        plan: impl FnOnce(&mut Update<'_, C>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut update = Update::new(&self.storage, self.header);
        plan(&mut update)?;
        if !update.is_empty() {
            let (header, mut changes) = update.finish(Some(now))?;
            self.storage.commit(&mut changes)?;
            self.header = header;
        }
        Ok(())
    }

    fn records(&self) -> Records<'_, C> {
        Records::new(&self.storage)
    }
}

impl<C: KeyCurve, S> fmt::Debug for Tree<C, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Tree");
        fields
            .field("root", &self.header.root)
            .field("len", &self.header.members);
        fields.finish_non_exhaustive()
    }
}

//! One change to a tree, worked out in full before anything is written.

use std::time::SystemTime;

use group::GroupEncoding;
use halo2_arith::parallel;

use super::records::{self, Header, INDEXED_LEN, Records, damaged};
use crate::curve::{Even, Odd, element_bytes, slots};
use crate::node::{EMPTY, Edit, Slot, StoredNode, edit_nodes};
use crate::storage::{Change, Storage};
use crate::{Error, KeyCurve, Leaf, PublicKey, Root};

/// Leaves that share one inversion.
const LEAF_BATCH: usize = 1024;

/// Some nodes of one height, each with its position.
type Level<C> = Vec<(u64, StoredNode<<C as GroupEncoding>::Repr>)>;

pub(super) struct Update<'a, C: KeyCurve> {
    records: Records<'a, C>,
    before: Header<C>,
    after: Header<C>,
    /// The leaves that come, in the order of their slots, with their places.
    added: Vec<(Slot, u64)>,
    removed: Vec<(Slot, u64)>,
    /// Each place that changes and its new weight, if the tree has weights.
    weights: Vec<(u64, u64)>,
    free_places: Vec<Change>,
}

impl<'a, C: KeyCurve> Update<'a, C> {
    pub(super) fn new(storage: &'a dyn Storage, header: Header<C>) -> Self {
        Self {
            records: Records::new(storage),
            before: header,
            after: header,
            added: Vec::new(),
            removed: Vec::new(),
            weights: Vec::new(),
            free_places: Vec::new(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty()
    }

    pub(super) fn add<M: Sync>(
        &mut self,
        members: &[M],
        leaf: fn(&M) -> Leaf<C>,
    ) -> Result<(), Error> {
        let total = u128::from(self.before.members) + members.len() as u128;
        let capacity = self.before.root.shape().capacity().min(u64::MAX.into());
        if total > capacity {
            return Err(Error::TooManyMembers {
                members: total,
                capacity,
            });
        }
        self.added = self.newcomers(members, leaf)?;
        let free = self.before.free_places();
        let mut reused = Vec::new();
        for depth in (0..free).rev().take(members.len()) {
            reused.push(self.records.free_place(depth)?);
            self.free_places
                .push(records::free_place_change(depth, None));
        }
        for (_, place) in &mut self.added {
            let index = *place;
            let unused = || self.before.end + (index - free);
            *place = reused.get(index as usize).copied().unwrap_or_else(unused);
            if self.before.root.shape().has_weights() {
                let weight = leaf(&members[index as usize]).weight;
                self.weights.extend(weight.map(|weight| (*place, weight)));
            }
        }
        self.after.members = total as u64;
        self.after.end = self.before.end.max(self.after.members);
        Ok(())
    }

    pub(super) fn remove(&mut self, members: &[PublicKey<C>]) -> Result<(), Error> {
        self.find(members)?;
        if self.before.root.shape().has_weights() {
            self.weights = self.removed.iter().map(|&(_, place)| (place, 0)).collect();
        }
        // The first goes on top, so that the same list comes back to the same places.
        let stack = self.removed.iter().rev().zip(self.before.free_places()..);
        self.free_places = stack
            .map(|(&(_, place), depth)| records::free_place_change(depth, Some(place)))
            .collect();
        self.after.members = self
            .before
            .members
            .checked_sub(members.len() as u64)
            .ok_or_else(damaged)?;
        Ok(())
    }

    pub(super) fn replace(&mut self, old: &PublicKey<C>, new: Leaf<C>) -> Result<(), Error> {
        self.find(&[*old])?;
        self.added = match self.newcomers(&[new], Leaf::clone) {
            // Only the weight changes.
            Err(Error::AlreadyAMember { .. }) if new.weight.is_some() && new.point == old.0 => {
                self.removed.clone()
            }
            other => other?,
        };
        let place = self.removed[0].1;
        self.added[0].1 = place;
        self.weights
            .extend(new.weight.map(|weight| (place, weight)));
        Ok(())
    }

    /// Each one's slot and its position in the list, in the order of the slots.
    fn newcomers<M: Sync>(
        &self,
        members: &[M],
        leaf: fn(&M) -> Leaf<C>,
    ) -> Result<Vec<(Slot, u64)>, Error> {
        let shape = self.before.root.shape();
        (members.iter()).try_for_each(|member| leaf(member).check_fits(shape))?;
        let leaves = distinct_slots(members.len(), &|i| leaf(&members[i]).point)?;
        let mut enrolled = Vec::new();
        for (leaf, index) in leaves.iter().filter(|_| self.before.members > 0) {
            enrolled.extend(self.records.position(leaf)?.map(|_| *index as usize));
        }
        match enrolled.into_iter().min() {
            Some(member) => Err(Error::AlreadyAMember { member }),
            None => Ok(leaves),
        }
    }

    /// Notes these as removed, in their order.
    fn find(&mut self, members: &[PublicKey<C>]) -> Result<(), Error> {
        self.removed = distinct_slots(members.len(), &|i| members[i].0)?;
        self.removed.sort_unstable_by_key(|&(_, index)| index);
        for (member, (leaf, place)) in self.removed.iter_mut().enumerate() {
            *place = self
                .records
                .position(leaf)?
                .ok_or(Error::NoSuchMember { member })?;
        }
        Ok(())
    }

    /// The new header, and the records to write. A new tree's come in the order of their keys.
    /// With a time, the old root is remembered.
    pub(super) fn finish(
        mut self,
        now: Option<SystemTime>,
    ) -> Result<(Header<C>, impl Iterator<Item = Change> + use<C>), Error> {
        let shape = self.before.root.shape();
        let mut edits: Vec<_> = self
            .removed
            .iter()
            .map(|&(_, place)| (place, EMPTY))
            .collect();
        // A replacement has one place for both.
        if !self.added.is_empty() {
            edits = self
                .added
                .iter()
                .map(|&(leaf, place)| (place, leaf))
                .collect();
        }
        edits.sort_unstable_by_key(|&(place, _)| place);
        if edits.windows(2).any(|pair| pair[0].0 == pair[1].0)
            || edits.last().is_some_and(|last| last.0 >= self.after.end)
        {
            return Err(damaged());
        }

        self.weights.sort_unstable();
        let mut levels = Vec::new();
        for height in 1..=shape.depth() {
            let nodes;
            (nodes, edits) = self.edit_level(height, &edits)?;
            levels.push(nodes);
        }
        if let Some((_, top)) = levels[shape.depth() - 1].first() {
            self.after.root = Root::new(shape, top.point);
        }
        let old_root = now.map(|now| records::old_root_change(&self.before, now));
        self.after.changes += u64::from(old_root.is_some());

        if self.removed == self.added {
            self.removed.clear();
        }
        let added = self
            .added
            .into_iter()
            .map(|(leaf, place)| records::index_change(&leaf, Some(place)));
        let removed = self
            .removed
            .into_iter()
            .map(|(leaf, _)| records::index_change(&leaf, None));
        let nodes = (1..).zip(levels).flat_map(|(height, nodes)| {
            nodes
                .into_iter()
                .map(move |(position, node)| records::node_change(height, position, &node))
        });
        let changes = self.free_places.into_iter().chain([self.after.change()]);
        Ok((
            self.after,
            changes
                .chain(added)
                .chain(removed)
                .chain(nodes)
                .chain(old_root),
        ))
    }

    /// Applies the children's new slots, and returns the nodes that change and their own new slots.
    fn edit_level(&self, height: usize, children: &[Edit]) -> Result<(Level<C>, Vec<Edit>), Error> {
        let shape = self.before.root.shape();
        let arity = shape.arity() as u64;
        let families: Vec<_> = children
            .chunk_by(|a, b| a.0 / arity == b.0 / arity)
            .collect();
        let mut nodes = Vec::new();
        for family in &families {
            let position = family[0].0 / arity;
            nodes.push((
                position,
                self.records
                    .node(shape, height, position)?
                    .unwrap_or_default(),
            ));
        }
        if height == 1 {
            self.check_leaves(&nodes, children)?;
            self.reweigh(&mut nodes)?;
        }
        let slots = match height % 2 {
            1 => edit_nodes::<Odd<C>>(arity, &mut nodes, &families),
            _ => edit_nodes::<Even<C>>(arity, &mut nodes, &families),
        };
        Ok((nodes, slots.ok_or_else(damaged)?))
    }

    /// The weights are for the same places as the leaves' edits, and so have the same parents.
    fn reweigh(&self, parents: &mut Level<C>) -> Result<(), Error> {
        let arity = self.before.root.shape().arity() as u64;
        let families = self.weights.chunk_by(|a, b| a.0 / arity == b.0 / arity);
        let mut jobs: Vec<_> = (parents.iter_mut().zip(families))
            .map(|((_, node), family)| (node, family, None))
            .collect();
        parallel::for_each_chunk(&mut jobs, 1, |_, job| {
            let (node, family, result) = &mut job[0];
            *result = node.reweigh::<Odd<C>>(arity, family);
        });
        jobs.into_iter()
            .try_for_each(|job| job.2)
            .ok_or_else(damaged)
    }

    /// The index and the free list must agree with the nodes, or a member would be overwritten.
    fn check_leaves(&self, parents: &Level<C>, edits: &[Edit]) -> Result<(), Error> {
        let arity = self.before.root.shape().arity() as u64;
        let current = |place: u64| {
            let parent = parents
                .binary_search_by_key(&(place / arity), |parent| parent.0)
                .ok()?;
            Some(
                *parents[parent]
                    .1
                    .slots
                    .get((place % arity) as usize)
                    .unwrap_or(&EMPTY),
            )
        };
        let agrees = match self.removed.is_empty() {
            true => edits
                .iter()
                .all(|&(place, _)| current(place) == Some(EMPTY)),
            false => self
                .removed
                .iter()
                .all(|&(leaf, place)| current(place) == Some(leaf)),
        };
        agrees.then_some(()).ok_or_else(damaged)
    }
}

/// Compares slots, not keys: whoever submits `−K − 2Δ` has in effect enrolled `K`.
fn distinct_slots<C: KeyCurve>(
    count: usize,
    point: &(dyn Fn(usize) -> C + Sync),
) -> Result<Vec<(Slot, u64)>, Error> {
    let mut leaves = vec![(EMPTY, 0); count];
    parallel::for_each_chunk(&mut leaves, LEAF_BATCH, |start, chunk| {
        let xs = slots((start..start + chunk.len()).map(point));
        for ((leaf, x), index) in chunk.iter_mut().zip(xs).zip(start as u64..) {
            *leaf = (element_bytes(&x), index);
        }
    });
    let key = |leaf: &Slot| u128::from_be_bytes(leaf.as_chunks::<INDEXED_LEN>().0[0]);
    leaves.sort_unstable_by_key(|(leaf, index)| (key(leaf), *index));
    let repeats = leaves
        .windows(2)
        .filter(|pair| key(&pair[0].0) == key(&pair[1].0));
    match repeats.min_by_key(|pair| pair[1].1) {
        Some(pair) => Err(Error::DuplicateMember {
            first: pair[0].1 as usize,
            second: pair[1].1 as usize,
        }),
        None => Ok(leaves),
    }
}

//! Enrols [`Member`]s: ctree's own keys, with attributes or without.

use std::time::SystemTime;

use super::{Tree, Update};
use crate::storage::{Memory, Storage};
use crate::{Curve, Error, Member, PublicKey, Shape};

impl<C: Curve> Tree<C> {
    /// As [`with_keys`](Self::with_keys), for members that may have attributes.
    pub fn new(shape: Shape, members: &[impl Member<Curve = C>]) -> Result<Self, Error> {
        Self::create(Memory::default(), shape, members)
    }
}

impl<C: Curve, S: Storage> Tree<C, S> {
    /// As [`new`](Tree::new), in storage that holds no tree yet.
    pub fn create(
        storage: S,
        shape: Shape,
        members: &[impl Member<Curve = C>],
    ) -> Result<Self, Error> {
        Self::build(storage, shape, members, Member::leaf)
    }

    /// As [`add_keys`](Self::add_keys), for members that may have attributes.
    pub fn add(
        &mut self,
        members: &[impl Member<Curve = C>],
        now: SystemTime,
    ) -> Result<(), Error> {
        self.apply(now, |update| update.add(members, Member::leaf))
    }

    /// As [`replace_key`](Self::replace_key), for a member that may have attributes.
    pub fn replace(
        &mut self,
        old: &PublicKey<C>,
        new: &impl Member<Curve = C>,
        now: SystemTime,
    ) -> Result<(), Error> {
        self.apply(now, |update| update.replace(old, new.leaf()))
    }

    /// The error that [`add`](Self::add) would give, without changing anything.
    pub fn check_add(&self, members: &[impl Member<Curve = C>]) -> Result<(), Error> {
        Update::new(&self.storage, self.header).add(members, Member::leaf)
    }
}

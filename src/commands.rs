//! The commands that work on files.

pub(crate) mod attributes;
pub(crate) mod help;
pub(crate) mod key;
pub(crate) mod poll;
pub(crate) mod prove;
pub(crate) mod tree;
pub(crate) mod verify;

//! Verifies a whole tree against its root, as a member should before trusting a copy.
//!
//! It goes down from the root and follows only the slots in use, so a forged header cannot make it
//! take longer than the records that exist.

use group::GroupEncoding;
use halo2_arith::parallel;
use halo2_proofs::committed::Generators;

use super::records::{Header, MAX_OLD_ROOTS, Records};
use crate::curve::NodeCurve;
use crate::node::{EMPTY, Node, NodeGenerators, Slot, StoredNode};
use crate::storage::Storage;
use crate::{Error, KeyCurve, Kind, Shape};

/// Nodes are read until they have about these many slots. Their leaves are then looked up in the
/// index's own order, which reads each of its pages once for the batch.
const SLOTS_AT_ONCE: usize = 1 << 20;

/// A position on its level, and the slot that its parent holds for it.
type Child = (u64, Slot);

pub(super) fn check<C: KeyCurve>(storage: &dyn Storage, header: &Header<C>) -> Result<(), Error> {
    let records = Records::<C>::new(storage);
    let shape = header.root.shape();
    let (nodes, leaves) = check_nodes(&records, header)?;
    if leaves != header.members {
        return Err(false_record(format!(
            "it says that it has {} members, and has {leaves}",
            header.members
        )));
    }
    check_free_places(&records, header)?;
    let old_roots = header.changes.min(MAX_OLD_ROOTS);
    for change in header.changes - old_roots..header.changes {
        records.old_root(shape, change)?;
    }

    // A stray node would bring its leaves in with the next member that is added under it.
    let expected = 1 + nodes + leaves + header.free_places() + old_roots;
    match storage.count()? {
        Some(count) if count != expected => Err(false_record(format!(
            "it has {count} records, and its root accounts for {expected}"
        ))),
        _ => Ok(()),
    }
}

fn false_record(cause: String) -> Error {
    Kind::Tree.malformed(format!("{cause}, so it is damaged or forged"))
}

/// Returns how many nodes and how many leaves are under the root.
fn check_nodes<C: KeyCurve>(
    records: &Records<'_, C>,
    header: &Header<C>,
) -> Result<(u64, u64), Error> {
    let shape = header.root.shape();
    let Some(top) = records.node(shape, shape.depth(), 0)? else {
        return match header.root == Header::empty(shape).root {
            true => Ok((0, 0)),
            false => Err(false_node(shape.depth(), 0)),
        };
    };
    if top.point != header.root.top() {
        return Err(false_node(shape.depth(), 0));
    }

    let mut level = vec![(0, header.root.slot())];
    let (mut nodes, mut leaves) = (0, 0);
    for height in (1..=shape.depth()).rev() {
        nodes += level.len() as u64;
        let mut below = Vec::new();
        for batch in level.chunks(SLOTS_AT_ONCE / shape.arity()) {
            let children = children_of(records, shape, height, batch)?;
            if height == 1 {
                leaves += children.len() as u64;
                check_index(records, header.end, children)?;
            } else {
                below.extend(children);
            }
        }
        level = below;
    }
    Ok((nodes, leaves))
}

/// Computes each node again from its slots, and returns the children that they hold.
fn children_of<C: KeyCurve>(
    records: &Records<'_, C>,
    shape: Shape,
    height: usize,
    parents: &[Child],
) -> Result<Vec<Child>, Error> {
    let mut nodes = Vec::new();
    for &(position, slot) in parents {
        let node = records.node(shape, height, position)?;
        nodes.push((position, slot, node.unwrap_or_default()));
    }
    let width = nodes.iter().map(|(.., node)| node.slots.len()).max();
    let generators = NodeGenerators::<C>::new(width.unwrap_or_default());
    let verdicts = parallel::map(&nodes, |(_, slot, node)| match height % 2 {
        1 => is_true(node, slot, &generators.odd),
        _ => is_true(node, slot, &generators.even),
    });

    let mut children = Vec::new();
    for ((position, _, node), is_true) in nodes.into_iter().zip(verdicts) {
        if !is_true {
            return Err(false_node(height, position));
        }
        let first_child = position * shape.arity() as u64;
        let held = node.slots.into_iter().enumerate();
        let held = held.filter(|(_, slot)| *slot != EMPTY);
        children.extend(held.map(|(i, slot)| (first_child + i as u64, slot)));
    }
    Ok(children)
}

/// Whether the node is the sum of its slots, and the one that its parent holds as `slot`.
fn is_true<C: NodeCurve>(
    stored: &StoredNode<C::Repr>,
    slot: &Slot,
    generators: &Generators<C>,
) -> bool {
    let node =
        Node::new(&stored.slots, generators).and_then(|node| node.with_weights(&stored.weights));
    node.is_ok_and(|node| {
        GroupEncoding::to_bytes(&node.point) == stored.point && node.slot() == *slot
    })
}

fn false_node(height: usize, position: u64) -> Error {
    false_record(format!(
        "node {position} of height {height} does not lead to its root"
    ))
}

/// The index has one place for a leaf, so this also finds a leaf that is there twice.
fn check_index<C: KeyCurve>(
    records: &Records<'_, C>,
    end: u64,
    mut leaves: Vec<Child>,
) -> Result<(), Error> {
    leaves.sort_unstable_by_key(|&(_, slot)| slot);
    for (place, slot) in leaves {
        if place >= end || records.position(&slot)? != Some(place) {
            return Err(false_record(format!(
                "its index does not lead to the member in place {place}"
            )));
        }
    }
    Ok(())
}

fn check_free_places<C: KeyCurve>(
    records: &Records<'_, C>,
    header: &Header<C>,
) -> Result<(), Error> {
    let shape = header.root.shape();
    let arity = shape.arity() as u64;
    let places = (0..header.free_places()).map(|depth| records.free_place(depth));
    let mut places = places.collect::<Result<Vec<_>, _>>()?;
    places.sort_unstable();

    let mut previous = None;
    for siblings in places.chunk_by(|a, b| a / arity == b / arity) {
        let parent = records.node(shape, 1, siblings[0] / arity)?;
        let parent = parent.unwrap_or_default();
        for &place in siblings {
            let slot = parent.slots.get((place % arity) as usize);
            let is_taken = slot.is_some_and(|slot| *slot != EMPTY);
            let is_repeat = previous.replace(place) == Some(place);
            if is_taken || is_repeat || place >= header.end {
                return Err(false_record(format!(
                    "it wrongly lists place {place} as free"
                )));
            }
        }
    }
    Ok(())
}

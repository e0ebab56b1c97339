//! Trees whose records are false, and whose checksums are right.

use super::*;
use crate::node::{EMPTY, StoredNode};
use crate::storage::Change;

/// 14 members were enrolled, and those in places 4 and 7 removed.
fn honest() -> Tree {
    let mut tree = tree(3, 3, 14);
    let leavers = [4, 7].map(|i| key(i).public_key());
    tree.remove(&leavers, SystemTime::UNIX_EPOCH).unwrap();
    tree
}

fn forged(changes: impl IntoIterator<Item = Change>) -> Tree {
    let mut storage = honest().into_storage();
    storage.commit(&mut changes.into_iter()).unwrap();
    Tree::open(storage).unwrap()
}

fn node(height: usize, position: u64) -> StoredNode<[u8; 32]> {
    let tree = honest();
    let node = tree.records().node(tree.root().shape(), height, position);
    node.unwrap().unwrap()
}

fn leaf(i: usize) -> crate::node::Slot {
    slot(key::<Vesta>(i).public_key().0).to_repr()
}

#[test]
fn honest_trees_pass() {
    fn check<C: Curve>() {
        for (arity, depth, count) in [(2, 1, 0), (2, 1, 2), (3, 2, 7), (2, 64, 3), (40, 3, 90)] {
            let mut tree = tree::<C>(arity, depth, count);
            tree.check().unwrap();
            tree.remove(&members(count), SystemTime::UNIX_EPOCH)
                .unwrap();
            tree.check().unwrap();
        }
    }
    on_both_curves!(check);
}

/// The root stays the same, and a proof through the node would be invalid.
#[test]
fn a_changed_slot_gives_no_path_and_fails_the_check() {
    // Member 0's own slot is the first at every height.
    for height in 1..=3 {
        let mut node = node(height, 0);
        node.slots[1][0] ^= 1;
        let tree = forged([records::node_change(height, 0, &node)]);
        assert_eq!(tree.root(), honest().root());
        let error = tree.path(&key(0).public_key()).unwrap_err();
        assert!(error.to_string().contains("do not lead to its root"));
        let cause = format!("node 0 of height {height} does not lead to its root");
        assert!(tree.check().unwrap_err().to_string().contains(&cause));
        assert_eq!(tree.path(&key(13).public_key()).is_ok(), height < 3);
    }
}

#[test]
fn every_other_false_record_fails_the_check() {
    let header = |edit: fn(&mut Header<Vesta>)| {
        let mut header = honest().header;
        edit(&mut header);
        header.change()
    };
    let with_point = |height, point| StoredNode {
        point,
        ..node(height, 0)
    };
    let mut padded = node(1, 4);
    padded.slots.push(EMPTY);
    let top: crate::Pallas = honest().root().point();
    let mirror = -Bases::<crate::Pallas>::get().offset.to_curve().double() - top;
    let mirror = Root::new(honest().root().shape(), mirror.to_bytes());
    let mirrored = Header {
        root: mirror,
        ..honest().header
    };

    use records::{free_place_change, index_change, node_change};
    let cases = [
        (node_change(1, 0, &node(1, 1)), "node 0 of height 1"),
        (
            node_change(1, 0, &with_point(1, node(1, 1).point)),
            "node 0 of height 1",
        ),
        (node_change(1, 4, &padded), "node 4 of height 1"),
        (
            node_change(2, 1, &StoredNode::<[u8; 32]>::default()),
            "node 1 of height 2",
        ),
        (
            node_change(3, 0, &StoredNode::<[u8; 32]>::default()),
            "node 0 of height 3",
        ),
        (mirrored.change(), "node 0 of height 3"),
        (
            node_change(1, 5, &node(1, 0)),
            "has 25 records, and its root accounts for 24",
        ),
        (index_change(&leaf(99), Some(0)), "has 25 records"),
        (index_change(&leaf(5), None), "the member in place 5"),
        (index_change(&leaf(5), Some(6)), "the member in place 5"),
        (free_place_change(0, Some(3)), "lists place 3 as free"),
        (free_place_change(0, Some(4)), "lists place 4 as free"),
        (free_place_change(0, Some(14)), "lists place 14 as free"),
        (free_place_change(1, None), "a record is wrong or missing"),
        (
            header(|header| header.members = 14),
            "it has 14 members, and has 12",
        ),
        (header(|header| header.end = 13), "the member in place 13"),
        (
            header(|header| header.end = 27),
            "a record is wrong or missing",
        ),
        (
            header(|header| header.changes = 2),
            "a record is wrong or missing",
        ),
    ];
    for (change, cause) in cases {
        let error = forged([change]).check().unwrap_err().to_string();
        assert!(error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn a_path_bounds_the_size_of_its_group() {
    for (arity, depth, count, member, bound) in [
        (256, 4, 1, 0, 1),
        (256, 4, 9, 3, 9),
        (3, 3, 10, 9, 10),
        (3, 3, 10, 0, 18),
    ] {
        let path = tree::<Vesta>(arity, depth, count).path(&key(member).public_key());
        assert_eq!(path.unwrap().max_members(), bound);
    }
}

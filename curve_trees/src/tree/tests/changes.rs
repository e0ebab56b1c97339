use std::cell::Cell;
use std::io;

use rand::RngExt;
use rand::seq::{IteratorRandom, SliceRandom};

use super::*;
use crate::storage::Change;
use crate::testing::rng;

fn at(seconds: u64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)
}

#[test]
fn random_changes_equal_a_rebuild() {
    fn check<C: KeyCurve>() {
        for (seed, (arity, depth)) in (0..).zip([(9, 1), (3, 2), (2, 4), (3, 3)]) {
            let (shape, rng) = (Shape::new(arity, depth).unwrap(), &mut rng(seed));
            let keys = members::<C>(shape.capacity() as usize + 2);
            let mut tree = Tree::with_keys(shape, &keys[..0]).unwrap();
            let (mut places, mut free): (Vec<Option<PublicKey<C>>>, Vec<usize>) =
                Default::default();
            for _ in 0..30 {
                let (inside, mut outside): (Vec<_>, Vec<_>) =
                    keys.iter().partition(|&&key| places.contains(&Some(key)));
                outside.shuffle(rng);
                let place_of =
                    |places: &[_], key| places.iter().position(|held| *held == Some(key)).unwrap();
                match rng.random_range(0..5) {
                    0 if !inside.is_empty() => {
                        let old = *inside.iter().choose(rng).unwrap();
                        tree.replace_key(&old, &outside[0], at(0)).unwrap();
                        let place = place_of(&places, old);
                        places[place] = Some(outside[0]);
                    }
                    1 | 2 => {
                        let count = rng.random_range(0..=inside.len());
                        let leavers = inside.into_iter().sample(rng, count);
                        tree.remove(&leavers, at(0)).unwrap();
                        for &key in leavers.iter().rev() {
                            free.push(place_of(&places, key));
                            places[free[free.len() - 1]] = None;
                        }
                    }
                    _ => {
                        outside.truncate(rng.random_range(0..=outside.len() - 2));
                        tree.add_keys(&outside, at(0)).unwrap();
                        for key in outside {
                            match free.pop() {
                                Some(place) => places[place] = Some(key),
                                None => places.push(Some(key)),
                            }
                        }
                    }
                }
                tree = Tree::open(tree.into_storage()).unwrap();
                assert_eq!(tree.root(), plain_root(shape, &places));
                tree.check().unwrap();
                assert_eq!(tree.len(), places.iter().flatten().count() as u64);
                for key in &keys {
                    let path = tree
                        .path(key)
                        .ok()
                        .map(|path| Path::from_bytes(&path.to_bytes()).unwrap().root());
                    assert_eq!(path, places.contains(&Some(*key)).then(|| tree.root()));
                }
            }
        }
    }
    on_key_curves!(check);
}

#[test]
fn emptying_a_tree_deletes_its_nodes_and_refilling_it_restores_the_root() {
    let (mut tree, keys) = (tree::<Vesta>(3, 3, 11), members::<Vesta>(11));
    let full = tree.root();
    tree.remove(&keys, at(0)).unwrap();
    assert_eq!(tree.root(), crate::testing::tree::<Vesta>(3, 3, 0).root());
    assert!(tree.storage.0.keys().all(|key| !b"LN".contains(&key[0])));
    tree.add(&keys, at(0)).unwrap();
    assert_eq!(tree.root(), full);
}

#[test]
fn a_refused_change_names_its_member_and_changes_nothing() {
    let (mut tree, keys) = (tree::<Vesta>(3, 2, 5), members::<Vesta>(10));
    let before = tree.storage.0.clone();
    let mirror = PublicKey((-Bases::<Vesta>::get().offset.to_curve().double() - keys[0].0).into());
    let refusals = [
        (
            tree.add(&keys[5..], at(0)),
            "that makes 10 members, and the capacity is 9",
        ),
        (
            tree.add(&[keys[5], mirror, keys[1]], at(0)),
            "member 1 of the list is already in the tree",
        ),
        (
            tree.add(&[keys[5], keys[6], keys[5]], at(0)),
            "members 0 and 2 are the same key",
        ),
        (
            tree.remove(&keys[3..7], at(0)),
            "member 2 of the list is not in the tree",
        ),
        (
            tree.remove(&[keys[1], keys[1]], at(0)),
            "members 0 and 1 are the same key",
        ),
        (
            tree.replace(&keys[0], &keys[1], at(0)),
            "member 0 of the list is already in the tree",
        ),
        (
            tree.replace(&keys[7], &keys[8], at(0)),
            "member 0 of the list is not in the tree",
        ),
        (
            Tree::create(tree.storage.clone(), tree.root().shape(), &keys[..1]).map(drop),
            "the storage already holds a tree",
        ),
    ];
    for (result, message) in refusals {
        assert_eq!(result.unwrap_err().to_string(), message);
    }
    tree.check_add(&keys[5..9])
        .and(tree.check_remove(&keys[..2]))
        .and(tree.add(&keys[..0], at(0)))
        .unwrap();
    assert!(tree.storage.0 == before && tree.changes() == 0);
}

#[test]
fn a_roots_window_starts_when_it_is_replaced() {
    let (mut tree, keys) = (tree::<Vesta>(3, 2, 2), members(3));
    let first = tree.root();
    tree.add(&keys[2..], at(1000)).unwrap();
    let second = tree.root();
    tree.remove(&keys[..1], at(1050)).unwrap();
    let recent = |now, window| {
        tree.recent_roots(at(now), Duration::from_secs(window))
            .unwrap()
    };
    assert_eq!(recent(1099, 100), [tree.root(), second, first]);
    assert_eq!(recent(1100, 100), [tree.root(), second]);
    for (now, window) in [(1150, 100), (1050, 0), (900, 100_000)] {
        assert_eq!(recent(now, window), [tree.root()]);
    }
}

#[test]
fn only_the_latest_roots_are_kept() {
    let (mut tree, keys) = (tree::<Vesta>(2, 1, 1), members(3));
    let (first, most) = (tree.root(), records::MAX_OLD_ROOTS as usize);
    tree.replace(&keys[0], &keys[1], at(0)).unwrap();
    for i in 0..most {
        tree.replace(&keys[1 + i % 2], &keys[2 - i % 2], at(0))
            .unwrap();
    }
    let roots = tree.recent_roots(at(0), Duration::MAX).unwrap();
    assert!(roots.len() == most + 1 && !roots.contains(&first));
    assert!(tree.storage.0.len() < most + 9);
    tree.check().unwrap();
}

/// Counts the records that it moves, and can be made to fail.
#[derive(Default)]
struct Watched {
    inner: Memory,
    records: Cell<usize>,
    is_full: bool,
}

impl Storage for Watched {
    fn get(&self, key: &[u8]) -> io::Result<Option<Vec<u8>>> {
        self.records.update(|count| count + 1);
        self.inner.get(key)
    }

    fn commit(&mut self, changes: &mut dyn Iterator<Item = Change>) -> io::Result<()> {
        if self.is_full {
            return Err(io::ErrorKind::StorageFull.into());
        }
        self.inner
            .commit(&mut changes.inspect(|_| self.records.update(|count| count + 1)))
    }
}

#[test]
fn one_change_moves_a_few_records_for_each_level_and_a_failed_one_none() {
    let (shape, keys) = (Shape::new(4, 5).unwrap(), members::<Vesta>(901));
    let mut tree = Tree::create(Watched::default(), shape, &keys[..900]).unwrap();
    let root = tree.root();
    tree.storage.is_full = true;
    assert!(matches!(
        tree.add(&keys[900..], at(0)),
        Err(Error::Storage(_))
    ));
    assert_eq!((tree.root(), tree.len()), (root, 900));

    tree.storage.is_full = false;
    tree.storage.records.set(0);
    tree.add(&keys[900..], at(0)).unwrap();
    assert_eq!(tree.storage.records.take(), 2 * 5 + 4);
    tree.remove(&keys[..1], at(0)).unwrap();
    assert_eq!(tree.storage.records.take(), 2 * 5 + 5);
    tree.path(&keys[7]).unwrap();
    assert_eq!(tree.storage.records.take(), 5 + 1);
}

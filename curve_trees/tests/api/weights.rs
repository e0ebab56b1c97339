//! Trees whose members have weights.

use std::time::UNIX_EPOCH;

use curve_trees::storage::Database;
use curve_trees::{Error, Leaf, Path, PublicKey, SecretKey, Shape, Tree, Vesta};
use rand::RngExt;

use crate::frozen::{database, text};
use crate::rng;

fn public(i: u64) -> PublicKey {
    SecretKey::generate(rng(i)).public_key()
}

fn shape() -> Shape {
    Shape::new(3, 2).unwrap().with_weights()
}

fn coins() -> Vec<Leaf> {
    let weights = (0..).zip([5, 0, u64::MAX, 9, 1]);
    weights
        .map(|(i, weight)| public(i).with_weight(weight))
        .collect()
}

#[test]
fn random_changes_keep_every_weight_and_the_tree_whole() {
    let (mut rng, mut weights) = (rng(0), [None; 9]);
    let mut tree = Tree::with_keys(shape(), &coins()[..0]).unwrap();
    for _ in 0..40 {
        let (i, weight) = (rng.random_range(0..weights.len()), rng.random::<u64>());
        let key = public(i as u64);
        weights[i] = match weights[i] {
            None => tree
                .add_keys(&[key.with_weight(weight)], UNIX_EPOCH)
                .map(|()| Some(weight)),
            Some(_) if weight % 2 == 0 => tree.remove(&[key], UNIX_EPOCH).map(|()| None),
            Some(_) => (tree.replace_key(&key, &key.with_weight(weight), UNIX_EPOCH))
                .map(|()| Some(weight)),
        }
        .unwrap();
        tree.check().unwrap();
    }
    for (key, weight) in (0..).map(public).zip(weights) {
        let path = tree.path(&key).ok().map(|path| path.to_bytes());
        let path = path.map(|bytes| Path::from_bytes(&bytes).unwrap());
        assert_eq!(path.and_then(|path| path.weight_of(&key)), weight);
    }
}

#[test]
fn a_root_covers_each_weight_and_a_set_has_one_for_each_key() {
    let root = |leaves: &[Leaf]| Tree::of_set(leaves).map(|tree| tree.root());
    let mut leaves = coins();
    let before = root(&leaves).unwrap();
    leaves.reverse();
    leaves.push(leaves[1]);
    assert_eq!(root(&leaves).unwrap(), before);
    leaves[1] = leaves[1].with_weight(10);
    assert!(matches!(
        root(&leaves),
        Err(Error::DuplicateMember {
            first: 1,
            second: 5
        })
    ));
    assert_ne!(root(&leaves[..5]).unwrap(), before);
}

#[test]
fn a_leaf_has_a_weight_exactly_if_its_tree_does() {
    let bare = Tree::with_keys(shape(), &[public(0)]).unwrap_err();
    assert_eq!(
        bare.to_string(),
        "the tree's members have weights, and this has none"
    );
    let weighed = Tree::with_keys(Shape::new(3, 2).unwrap(), &coins()).unwrap_err();
    assert_eq!(
        weighed.to_string(),
        "the tree's members have no weights, and this has one"
    );
}

/// It was made from all five coins, and then the third was removed.
#[test]
fn a_frozen_tree_opens_and_changes() {
    let file = database(&text("vesta/joint/tree.txt"));
    let mut tree = Tree::<Vesta, _>::open(Database::open(&file).unwrap()).unwrap();
    tree.check().unwrap();
    assert_eq!(
        tree.path(&public(3)).unwrap().weight_of(&public(3)),
        Some(9)
    );
    tree.add_keys(&coins()[2..3], UNIX_EPOCH).unwrap();
    assert_eq!(
        tree.root(),
        Tree::with_keys(shape(), &coins()).unwrap().root()
    );
}

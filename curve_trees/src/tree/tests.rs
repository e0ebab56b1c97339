mod changes;
mod forgeries;

use ff::{Field, PrimeField};
use group::{Curve as _, CurveAffine as _, Group, GroupEncoding};
use halo2_proofs::committed::Generators;

use super::*;
use crate::curve::{Bases, Even, NODE_LABEL, NodeCurve, Odd, TreeCurve, element_from, slot, x};
use crate::encoding::CHECKSUM_LEN;
use crate::hash::checksum;
use crate::testing::{key, members, on_both_curves, on_key_curves, tree};
use crate::{Curve, KeyKind, SecretKey};

/// The definition, top down, with no MSM and no batching. `leaves` holds the slots of the places below
/// the node, as bytes because the node's curve depends on the height.
fn plain_node<C: NodeCurve>(arity: usize, height: u32, leaves: &[Option<[u8; 32]>]) -> C {
    let u = Generators::<C>::new(NODE_LABEL, arity).unwrap();
    let subtrees = leaves
        .chunks(arity.saturating_pow(height - 1))
        .zip(u.points());
    let filled = subtrees.filter(|(leaves, _)| leaves.iter().any(Option::is_some));
    let terms = filled.map(|(leaves, &u)| match height {
        1 => u * element_from::<C::Scalar>(&leaves[0].unwrap()).unwrap(),
        _ => u * plain_slot(plain_node::<C::Partner>(arity, height - 1, leaves)),
    });
    terms.sum::<C::Curve>().to_affine()
}

fn plain_slot<C: TreeCurve>(child: C) -> C::Coordinate {
    x::<C>((child.to_curve() + Bases::<C>::get().offset).to_affine())
}

fn plain_root<C: KeyCurve>(shape: Shape, places: &[Option<PublicKey<C>>]) -> Root<C> {
    let leaves: Vec<_> = places
        .iter()
        .map(|key| key.map(|key| element_bytes(&plain_slot(key.0))))
        .collect();
    let top = match (shape.arity(), shape.depth() as u32) {
        (arity, depth) if depth % 2 == 1 => plain_node::<Odd<C>>(arity, depth, &leaves).to_bytes(),
        (arity, depth) => plain_node::<Even<C>>(arity, depth, &leaves).to_bytes(),
    };
    Root::new(shape, top)
}

#[test]
fn roots_match_the_definition() {
    fn check<C: KeyCurve>() {
        for (arity, depth, count) in [
            (2, 1, 1),
            (3, 2, 9),
            (3, 3, 10),
            (5, 4, 26),
            (2, 5, 31),
            (40, 2, if C::KIND == KeyKind::Ctree { 1100 } else { 90 }),
        ] {
            let places: Vec<_> = members::<C>(count).into_iter().map(Some).collect();
            let expected = plain_root(Shape::new(arity, depth).unwrap(), &places);
            assert_eq!(tree::<C>(arity, depth, count).root(), expected);
        }
    }
    on_key_curves!(check);
}

#[test]
fn every_members_path_leads_to_the_root() {
    for (arity, depth, count) in [(4, 1, 3), (3, 2, 9), (3, 3, 14), (2, 6, 5)] {
        let tree = tree::<Vesta>(arity, depth, count);
        for member in members(count) {
            let path = tree.path(&member).unwrap();
            assert_eq!(path.root(), tree.root());
            assert!(path.odd[0].slots.contains(&slot(member.0)));
            assert_eq!(Path::from_bytes(&path.to_bytes()).unwrap(), path);
        }
        let outsider = key(count).public_key();
        assert!(matches!(tree.path(&outsider), Err(Error::NotAMember)));
    }
}

#[test]
fn a_huge_capacity_stores_only_its_members() {
    let tree = tree::<Vesta>(256, 5, 10);
    assert_eq!(tree.root().shape().capacity(), 1 << 40);
    // The header, an index entry for each member, and a node for each level.
    assert_eq!(tree.storage.0.len(), 1 + 10 + 5);
}

#[test]
fn an_empty_tree_has_the_identity_as_its_root() {
    let tree = Tree::<Vesta>::open(tree::<Vesta>(3, 2, 0).into_storage()).unwrap();
    assert!(tree.is_empty());
    assert_eq!(tree.root().point::<Vesta>(), Vesta::default());
}

#[test]
fn one_member_too_many_is_refused() {
    let error = Tree::<Vesta>::new(Shape::new(3, 2).unwrap(), &members(10)).unwrap_err();
    assert_eq!(
        error.to_string(),
        "that makes 10 members, and the capacity is 9"
    );
}

#[test]
fn the_first_repeat_is_named_even_if_it_is_a_mirror_point() {
    let [a, b, c] = members::<Vesta>(3)[..] else {
        unreachable!()
    };
    let mirror = PublicKey((-Bases::<Vesta>::get().offset.to_curve().double() - b.0).into());
    for repeat in [b, mirror] {
        let result = Tree::new(Shape::new(3, 2).unwrap(), &[a, b, c, repeat, a, b]);
        assert!(matches!(
            result,
            Err(Error::DuplicateMember {
                first: 1,
                second: 3
            })
        ));
    }
}

#[test]
fn the_identity_and_the_negated_offset_are_no_keys() {
    fn check<C: Curve>() {
        for (point, cause) in [
            (C::identity(), "identity"),
            (-Bases::<C>::get().offset, "reserved"),
        ] {
            let error = PublicKey::<C>::from_bytes(&point.to_bytes()).unwrap_err();
            assert!(error.to_string().contains(cause));
        }
    }
    on_both_curves!(check);
}

#[test]
fn a_zero_secret_key_is_refused() {
    let zero = SecretKey::<Vesta>::new(Field::ZERO).to_secret_text();
    let error = SecretKey::<Vesta>::from_secret_text(&zero).unwrap_err();
    assert_eq!(error.to_string(), "not a valid secret key: it is zero");
}

/// Edits a file as a forger would, with a new checksum.
fn forge(mut bytes: Vec<u8>, edit: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    bytes.truncate(bytes.len() - CHECKSUM_LEN);
    edit(&mut bytes);
    bytes.extend(checksum::<CHECKSUM_LEN>(&bytes));
    bytes
}

/// The frame and the shape.
const HEADER_LEN: usize = 15;

#[test]
fn a_damaged_record_gives_an_error_and_never_a_wrong_root() {
    let (mut whole, keys) = (tree::<Vesta>(2, 3, 5), members(6));
    let (now, window) = (SystemTime::UNIX_EPOCH, Duration::MAX);
    whole.remove(&keys[1..2], now).unwrap();
    let exercise = |storage: Memory| {
        let mut tree = Tree::<Vesta>::open(storage)?;
        let roots = tree.recent_roots(now, window)?;
        tree.add(&keys[5..], now)?;
        let paths = [0, 2, 3, 4, 5].map(|i| tree.path(&keys[i]));
        tree.remove(&keys[2..5], now)?;
        Ok::<_, Error>((
            roots,
            paths.into_iter().collect::<Result<Vec<_>, _>>()?,
            tree.root(),
        ))
    };
    let (expected, mut refused) = (exercise(whole.storage.clone()).unwrap(), 0);
    for (key, value) in &whole.storage.0 {
        let flipped = (0..value.len())
            .map(|i| Some([&value[..i], &[value[i] ^ 1], &value[i + 1..]].concat()));
        for damage in flipped.chain([None, Some(Vec::new())]) {
            let mut storage = whole.storage.clone();
            storage
                .commit(&mut [(key.clone(), damage)].into_iter())
                .unwrap();
            match exercise(storage) {
                Ok(result) => assert!(result == expected, "{key:?}"),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 500);
}

#[test]
fn a_forged_path_gives_errors() {
    let path = tree::<Vesta>(2, 3, 8).path(&key(0).public_key()).unwrap();
    let read = |edit: &dyn Fn(&mut Vec<u8>)| {
        Path::<Vesta>::from_bytes(&forge(path.to_bytes(), edit))
            .unwrap_err()
            .to_string()
    };
    let level = |i: usize| HEADER_LEN + i * (4 + 64);
    assert!(read(&|b| b[level(0)] = 3).contains("more slots than the arity"));
    assert!(read(&|b| b[level(0) + 36..level(1)].fill(0)).contains("ends in an empty slot"));
    assert!(read(&|b| b.push(0)).contains("1 byte follows"));
    assert!(read(&|b| b[level(1) - 1] = 0xff).contains("a slot is out of range"));
    for i in 0..2 {
        assert!(read(&|b| b[level(i) + 36] ^= 1).contains("a node is not in its parent"));
    }
}

#[test]
fn a_forged_header_gives_errors() {
    let whole = tree::<Vesta>(2, 2, 3);
    let open = |change| {
        let mut storage = whole.storage.clone();
        storage.commit(&mut [change].into_iter()).unwrap();
        Tree::<Vesta>::open(storage)
    };
    let edits: [fn(&mut Header<Vesta>); 3] = [
        |header| header.members = 4,
        |header| header.end = 5,
        |header| header.changes = u64::MAX,
    ];
    for edit in edits {
        let mut header = whole.header;
        edit(&mut header);
        assert!(
            open(header.change())
                .unwrap_err()
                .to_string()
                .contains("damaged")
        );
    }

    let (name, value) = whole.header.change();
    let mut longer = value.unwrap();
    longer.truncate(longer.len() - 15);
    longer.extend(&crate::hash::hash("record", [&name[..], &longer])[..16]);
    let error = open((name, Some(longer))).unwrap_err();
    assert!(error.to_string().contains("1 byte follows"));

    let root = tree::<Vesta>(2, 2, 4).root();
    let grafted = open(
        Header {
            root,
            ..whole.header
        }
        .change(),
    )
    .unwrap();
    let error = grafted.path(&key(0).public_key()).unwrap_err();
    assert!(error.to_string().contains("do not lead to its root"));
}

#[test]
fn a_word_with_a_surplus_byte_under_its_checksum_is_refused() {
    let mut encoder = crate::encoding::Encoder::new::<Vesta>(Kind::Root);
    tree::<Vesta>(2, 1, 1).root().write(&mut encoder);
    encoder.put(&[0]);
    let error = encoder.finish_as_word().parse::<Root>().unwrap_err();
    assert!(error.to_string().contains("1 byte follows"));
}

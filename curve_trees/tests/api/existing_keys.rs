//! Trees of secp256k1 and Ed25519 keys. Never make their frozen samples again.

use std::time::{Duration, UNIX_EPOCH};

use curve_trees::storage::Database;
use curve_trees::{
    Context, Ed25519, Error, KeyCurve, KeyKind, Path, Proof, Prover, PublicKey, Root, Secp256k1,
    SecretKey, Shape, System, Tree, Verifier, Vesta,
};

use crate::frozen::{bytes, database, text};
use crate::rng;

fn keys<C: KeyCurve>(count: u64) -> (Vec<SecretKey<C>>, Vec<PublicKey<C>>) {
    let keys: Vec<_> = (0..count).map(|i| SecretKey::generate(rng(i))).collect();
    let members = keys.iter().map(SecretKey::public_key).collect();
    (keys, members)
}

#[test]
fn each_kind_proves_at_every_depth_and_in_batches() {
    fn check<C: KeyCurve>() {
        let (keys, members) = keys::<C>(4);
        let context = Context::new(b"yes").in_scope(b"poll");
        for (arity, depth) in [(4, 1), (2, 2), (2, 5), (256, 4)] {
            let tree = Tree::with_keys(Shape::new(arity, depth).unwrap(), &members).unwrap();
            let (root, prover) = (tree.root(), Prover::new(tree.root().shape()).unwrap());
            let proofs = [&keys[0], &keys[3]].map(|key| {
                let path = tree.path(&key.public_key()).unwrap();
                let bytes = prover
                    .prove(&path, key, context, rng(1))
                    .unwrap()
                    .to_bytes();
                assert!(depth > 4 || bytes.len() < 2400);
                Proof::from_bytes(&bytes).unwrap()
            });
            proofs[0].precheck(&root, context).unwrap();
            let verdicts = prover.verifier().verify_batch(&[
                (&root, context, &proofs[0]),
                (&root, Context::new(b"no").in_scope(b"poll"), &proofs[0]),
                (&root, context, &proofs[1]),
            ]);
            let shown = verdicts
                .into_iter()
                .map(|verdict| verdict.ok()?.nullifier());
            let of = |i: usize| keys[i].nullifier(b"poll").ok();
            assert!(shown.eq([of(0), None, of(3)]) && of(0) != of(3));
        }
        let refusal = Prover::<C>::with_system(Shape::new(2, 1).unwrap(), System::ZkFft);
        assert!(matches!(refusal, Err(Error::NoZkFft(kind)) if kind == C::KIND));
    }
    check::<Secp256k1>();
    check::<Ed25519>();
}

#[test]
fn a_set_has_one_root_whatever_its_order_and_repeats() {
    fn check<C: KeyCurve>() {
        let (_, members) = keys::<C>(5);
        let tree = Tree::of_set(&members).unwrap();
        assert_eq!(tree.root().shape(), Shape::new(5, 1).unwrap());
        let shuffled = [3, 0, 4, 3, 1, 2, 0].map(|i| members[i]);
        assert_eq!(Tree::of_set(&shuffled).unwrap().root(), tree.root());
        assert_ne!(Tree::of_set(&members[1..]).unwrap().root(), tree.root());
        assert!(Tree::of_set(&[] as &[PublicKey<C>]).unwrap().is_empty());
    }
    check::<Vesta>();
    check::<Secp256k1>();
    check::<Ed25519>();
}

#[test]
fn a_secp256k1_secret_and_its_negative_are_one_key() {
    let secret = |digits: &str| {
        let bytes = hex::decode(format!("{digits:0>64}")).unwrap();
        SecretKey::<Secp256k1>::from_bytes(&bytes.try_into().unwrap())
    };
    let order = "fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141";
    let [one, minus_one] = ["1", &order.replace("4141", "4140")].map(|k| secret(k).unwrap());
    assert_eq!(one.public_key(), minus_one.public_key());
    assert_eq!(
        one.nullifier(b"").unwrap(),
        minus_one.nullifier(b"").unwrap()
    );
    assert!(secret("0").is_err() && secret(order).is_err());
}

#[test]
fn frozen_samples_open_and_agree() {
    fn check<C: KeyCurve>(key: SecretKey<C>) {
        let text = |name| text(&format!("{}/{name}", C::KIND));
        let bytes = |name| bytes(&format!("{}/{name}", C::KIND));
        let members: Vec<PublicKey<C>> = (text("members.txt").lines())
            .map(|line| line.parse().unwrap())
            .collect();
        assert_eq!(key.public_key().to_string(), members[4].to_string());
        let root: Root<C> = text("root.txt").parse().unwrap();
        let of_set = Tree::of_set(&members).unwrap().root();
        assert_eq!(of_set.to_string(), text("set-root.txt"));

        // It was made from all five, and then the second was removed.
        let (file, now) = (
            database(&text("tree.txt")),
            UNIX_EPOCH + Duration::from_secs(1000),
        );
        let storage = Database::open(&file).unwrap();
        assert_eq!(KeyKind::of_tree(&storage).unwrap(), Some(C::KIND));
        let mut stored = Tree::<C, _>::open(storage).unwrap();
        stored.check().unwrap();
        let recent = stored.recent_roots(now, Duration::from_secs(1)).unwrap();
        assert_eq!(recent[1..], [root]);
        stored.add_keys(&members[1..2], now).unwrap();
        let path = Path::from_bytes(&bytes("path.hex")).unwrap();
        assert_eq!(
            (stored.path(&members[4]).unwrap(), path.root()),
            (path.clone(), root)
        );

        let context = Context::new(b"frozen").in_scope(b"poll");
        let prover = Prover::new(root.shape()).unwrap();
        let fresh = prover.prove(&path, &key, context, rng(1)).unwrap();
        assert_eq!(fresh.to_armored().trim(), text("proof.txt"));
        let proof = Proof::from_file_bytes(text("proof.txt").as_bytes()).unwrap();
        let verified = Verifier::new(root.shape())
            .unwrap()
            .verify(&root, context, &proof);
        let nullifier = verified.unwrap().nullifier().unwrap();
        assert_eq!(nullifier.to_string(), text("nullifier.txt"));

        for file in [
            text("root.txt").into(),
            text("proof.txt").into(),
            bytes("path.hex"),
        ] {
            assert_eq!(KeyKind::of_file(&file), Some(C::KIND));
            assert_eq!(KeyKind::of_file(&file[..7]), None);
        }
    }
    check(SecretKey::<Secp256k1>::from_bytes(&[7; 32]).unwrap());
    check(SecretKey::<Ed25519>::from_seed(&[7; 32]));
}

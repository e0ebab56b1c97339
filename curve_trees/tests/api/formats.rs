//! The samples in `tests/frozen` stand for what users have stored. Never make them again.

use std::time::{Duration, UNIX_EPOCH};

use curve_trees::storage::Database;
use curve_trees::{
    Context, Error, Kind, Leaf, Pallas, Path, Possession, Proof, Prover, PublicKey, Root,
    SecretKey, Shape, Tree, Verifier, Vesta,
};

fn text(name: &str) -> String {
    let path = format!("{}/tests/frozen/{name}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap().trim().to_owned()
}

fn bytes(name: &str) -> Vec<u8> {
    hex::decode(text(name)).unwrap()
}

/// A file's length, and then an offset and hex for each stretch that is not zeros.
fn database(sample: &str) -> tempfile::NamedTempFile {
    let mut lines = sample.lines();
    let mut bytes = vec![0; lines.next().unwrap().parse().unwrap()];
    for (offset, digits) in lines.map(|line| line.split_once(' ').unwrap()) {
        hex::decode_to_slice(
            digits,
            &mut bytes[offset.parse().unwrap()..][..digits.len() / 2],
        )
        .unwrap();
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

fn message<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
    result.unwrap_err().to_string()
}

/// The browser's tests hold a 32-bit build to the same file.
#[test]
fn key_digests_are_the_frozen_ones() {
    let lines = [(3, 1), (256, 4), (506, 2)].map(|(arity, depth)| {
        let verifier = Verifier::<Vesta>::new(Shape::new(arity, depth).unwrap()).unwrap();
        format!("{arity} {depth} {}", hex::encode(verifier.key_digest()))
    });
    assert_eq!(lines.join("\n"), text("vesta/key-digests.txt"));
}

#[test]
fn frozen_samples_open_and_agree() {
    fn check<C: curve_trees::Curve>(curve: &str) -> String {
        let (text, bytes) = (
            |name| text(&format!("{curve}/{name}")),
            |name| bytes(&format!("{curve}/{name}")),
        );
        let members: Vec<PublicKey<C>> = text("members.txt")
            .lines()
            .map(|line| line.parse().unwrap())
            .collect();
        let key = SecretKey::<C>::from_secret_text(&text("secret-key.txt")).unwrap();
        assert_eq!(key.public_key(), members[4]);
        assert_eq!(*key.to_secret_text(), text("secret-key.txt"));

        let root: Root<C> = text("root.txt").parse().unwrap();
        let built = Tree::new(Shape::new(3, 3).unwrap(), &members).unwrap();
        assert_eq!(built.root().to_string(), text("root.txt"));
        let (file, now) = (
            database(&text("tree.txt")),
            UNIX_EPOCH + Duration::from_secs(1000),
        );
        let mut stored = Tree::<C, _>::open(Database::open(&file).unwrap()).unwrap();
        // It was made from all five, and then the second was removed.
        assert_eq!(
            stored.recent_roots(now, Duration::from_secs(1)).unwrap()[1..],
            [root]
        );
        stored.add(&members[1..2], now).unwrap();
        assert_eq!(
            (stored.root(), stored.len(), stored.changes()),
            (root, 5, 2)
        );
        assert_eq!(
            stored.path(&members[4]).unwrap().to_bytes(),
            bytes("path.hex")
        );
        assert_eq!(Path::from_bytes(&bytes("path.hex")).unwrap().root(), root);

        let proof = Proof::from_bytes(&bytes("proof.hex")).unwrap();
        assert_eq!(proof.to_bytes(), bytes("proof.hex"));
        let (verifier, context) = (
            Verifier::new(root.shape()).unwrap(),
            Context::new(b"frozen").in_scope(b"poll"),
        );
        let nullifier = verifier.verify(&root, context, &proof).unwrap().nullifier();
        assert_eq!(nullifier.unwrap().to_string(), text("nullifier.txt"));
        assert_eq!(nullifier, key.nullifier(b"poll").ok());

        let possession = Possession::from_bytes(&bytes("possession.hex")).unwrap();
        let leaf = Leaf::issue(&members[4], &possession, b"issuer", &[C::Scalar::from(7)]).unwrap();
        let with_attribute = Tree::new(root.shape().with_attributes(1).unwrap(), &[leaf]).unwrap();
        assert_eq!(
            with_attribute.root().to_string(),
            text("attribute-root.txt")
        );

        // No verifier notices a blind that became guessable. The last scalar depends on them all, so
        // this does. If the prover changes on purpose, pin its new scalar.
        let (prover, path) = (
            Prover::new(root.shape()).unwrap(),
            stored.path(&members[4]).unwrap(),
        );
        let fresh = prover.prove(&path, &key, context, crate::rng(1)).unwrap();
        hex::encode(fresh.to_bytes().last_chunk::<32>().unwrap())
    }
    assert_eq!(
        [check::<Vesta>("vesta"), check::<Pallas>("pallas")],
        [
            "d6ef6135e7238dd718d7ce512f3e6e85efc886bfd5483b435edf1a0fb9378b1c",
            "c73c9c585d8bf1b845f48ddb66d7153e8fac9e9d8a25c429b2bb4cd4815b4a33"
        ]
    );
}

#[test]
fn a_frozen_proof_with_an_attribute_and_no_scope_verifies() {
    let root: Root = text("vesta/attribute-root.txt").parse().unwrap();
    let proof = Proof::from_bytes(&bytes("vesta/attribute-proof.hex")).unwrap();
    let verified = Verifier::new(root.shape())
        .unwrap()
        .verify(&root, b"frozen", &proof);
    assert_eq!(verified.unwrap().nullifier(), None);
}

#[test]
fn another_kind_curve_or_version_is_called_what_it_is() {
    let (mut proof, secret) = (bytes("vesta/proof.hex"), text("vesta/secret-key.txt"));
    assert_eq!(Kind::of(&proof), Some(Kind::Proof));
    assert_eq!(Kind::of(b"ctre"), None);
    assert_eq!(
        message(Path::<Vesta>::from_bytes(&proof)),
        "expected a path, found a membership proof"
    );
    assert_eq!(
        message(secret.parse::<Root>()),
        "expected a root, found a secret key"
    );
    assert_eq!(
        message(secret.parse::<PublicKey>()),
        "expected a public key, found a secret key"
    );
    assert_eq!(
        message(text("pallas/root.txt").parse::<Root>()),
        "not a valid root: it is for leaves on Pallas, not Vesta"
    );
    proof[6] = 2;
    assert!(message(Proof::<Vesta>::from_bytes(&proof)).contains("format version 2"));
    assert_eq!(
        message(Path::<Vesta>::from_bytes(b"")),
        "not a valid path: it is empty"
    );
}

#[test]
fn every_damaged_or_cut_path_is_refused() {
    fn check(bytes: &[u8], opens: impl Fn(&[u8]) -> bool) {
        assert!(opens(bytes) && !opens(&[bytes, &[0]].concat()));
        for i in 0..bytes.len() {
            assert!(!opens(&bytes[..i]));
            assert!(!opens(
                &[&bytes[..i], &[bytes[i] ^ 1], &bytes[i + 1..]].concat()
            ));
        }
    }
    check(&bytes("vesta/path.hex"), |bytes| {
        Path::<Vesta>::from_bytes(bytes).is_ok()
    });
}

#[test]
fn every_mistyped_word_is_refused() {
    fn check(word: &str, opens: impl Fn(&str) -> bool) {
        assert!(opens(word) && !opens(&word.repeat(9)) && !opens(&format!("{word}00")));
        for i in 0..word.len() {
            assert!(!opens(&word[..i]));
            for typo in ["0", "7", "A", "é", " "] {
                let mistyped = [&word[..i], typo, &word[i + 1..]].concat();
                assert_eq!(opens(&mistyped), mistyped == word);
            }
        }
    }
    check(&text("vesta/root.txt"), |word| word.parse::<Root>().is_ok());
    check(&text("vesta/secret-key.txt"), |word| {
        SecretKey::<Vesta>::from_secret_text(word).is_ok()
    });
}

#[test]
fn a_bad_public_key_says_why() {
    let key = text("vesta/members.txt")[..64].to_owned();
    assert_eq!(
        key.to_uppercase().parse::<PublicKey>().unwrap().to_string(),
        key
    );
    let cases = [
        (key[..62].to_owned(), "it has 62 hex digits, not 64"),
        (format!("{key}0"), "it has 65 hex digits, not 64"),
        (format!("ab€{key}"), "character 3 is not a hex digit"),
        ("f".repeat(64), "it is not a point on the curve"),
        ("0".repeat(64), "it is the identity"),
    ];
    for (text, cause) in cases {
        assert_eq!(
            message(text.parse::<PublicKey>()),
            format!("not a valid public key: {cause}")
        );
    }
}

#[test]
fn an_oversized_or_depthless_proof_is_refused() {
    let mut proof = bytes("vesta/proof.hex");
    proof[8] = 0;
    assert!(message(Proof::<Vesta>::from_bytes(&proof)).contains("no tree has depth 0"));
    proof.resize(Proof::<Vesta>::MAX_LEN + 1, 0);
    assert!(message(Proof::<Vesta>::from_bytes(&proof)).contains("over the limit"));
}

#[test]
fn a_secret_key_does_not_print() {
    let key = SecretKey::<Vesta>::from_secret_text(&text("vesta/secret-key.txt")).unwrap();
    assert_eq!(format!("{key:?}"), "SecretKey { .. }");
}

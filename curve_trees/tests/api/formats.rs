//! The samples in `tests/frozen` stand for what users have stored. Never make them again.

use std::time::{Duration, UNIX_EPOCH};

use curve_trees::storage::Database;
use curve_trees::{
    Context, Error, Kind, Leaf, Message, Nullifier, Opening, Pallas, Path, Possession, Proof,
    Prover, PublicKey, Root, SecretKey, Shape, SpentFile, System, Tree, Verifier, Vesta,
};

use crate::frozen::{bytes, database, text};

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

    let lines = [(3, 1), (256, 4), (512, 2)].map(|(arity, depth)| {
        let verifier = Verifier::<Vesta>::new(Shape::new(arity, depth).unwrap()).unwrap();
        format!(
            "{arity} {depth} {}",
            hex::encode(verifier.key_digest_in(System::SumCheck))
        )
    });
    assert_eq!(lines.join("\n"), text("vesta/key-digests-sumcheck.txt"));
}

/// The prover must make these again, since no verifier notices a blind that became guessable.
#[test]
fn frozen_sum_check_proofs_verify_and_show_the_same_nullifier() {
    fn check<C: curve_trees::Curve>(curve: &str, message: &[u8], sample: &str) {
        let path = Path::<C>::from_bytes(&bytes(&format!("{curve}/path.hex"))).unwrap();
        let key = SecretKey::from_secret_text(&text(&format!("{curve}/secret-key.txt"))).unwrap();
        let (root, context) = (path.root(), Context::new(message).in_scope(b"poll"));
        let prover = Prover::new(root.shape()).unwrap();
        let fresh = prover.prove(&path, &key, context, crate::rng(1)).unwrap();
        let frozen = bytes(&format!("{curve}/{sample}"));
        assert!(
            fresh.to_bytes() == frozen,
            "{curve}/{sample} {}",
            hex::encode(fresh.to_bytes())
        );

        let proof = Proof::from_bytes(&frozen).unwrap();
        let verified = prover.verifier().verify(&root, context, &proof).unwrap();
        assert_eq!(
            verified.nullifier(),
            text(&format!("{curve}/nullifier.txt")).parse().ok()
        );
    }
    check::<Vesta>("vesta", b"frozen", "proof-v3.hex");
    check::<Vesta>("vesta", &[0; 200_000], "proof-v3-long.hex");
    check::<Pallas>("pallas", b"frozen", "proof-v3.hex");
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
        #[expect(
            deprecated,
            reason = "leaves that were issued without a blind keep their root"
        )]
        let leaf = Leaf::issue(&members[4], &possession, b"issuer", &[C::Scalar::from(7)]).unwrap();
        let with_attribute = Tree::new(root.shape().with_attributes(1).unwrap(), &[leaf]).unwrap();
        assert_eq!(
            with_attribute.root().to_string(),
            text("attribute-root.txt")
        );

        // No verifier notices a blind that became guessable. The last scalar depends on them all, so
        // this does. If the prover changes on purpose, pin its new scalar.
        let (prover, path) = (
            Prover::with_system(root.shape(), System::ZkFft).unwrap(),
            stored.path(&members[4]).unwrap(),
        );
        let fresh = prover.prove(&path, &key, context, crate::rng(1)).unwrap();
        hex::encode(fresh.to_bytes().last_chunk::<32>().unwrap())
    }
    assert_eq!(
        [check::<Vesta>("vesta"), check::<Pallas>("pallas")],
        [
            "8cb08987baf01d061ef7e2cc9c4ca2adf4f593c495768cac597658c85296dd02",
            "ee334854a350de785d40cc944fc2e7f7481874348c717ea70458409220f61003"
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
    proof[6] = 5;
    assert!(message(Proof::<Vesta>::from_bytes(&proof)).contains("format version 5"));
    // Each kind has versions of its own.
    let mut path = bytes("vesta/path.hex");
    path[6] = 3;
    assert!(
        message(Path::<Vesta>::from_bytes(&path)).ends_with("version 3, and only 1 to 2 are known")
    );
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
        (
            "7".repeat(76),
            "it is a decimal number of 76 digits, not 64 hex digits",
        ),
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

#[test]
fn frozen_checked_keys_are_the_members() {
    let members = text("vesta/members.txt");
    let checked = text("vesta/checked-members.txt");
    assert_eq!(checked.lines().count(), 5);
    for (hex, checked) in members.lines().zip(checked.lines()) {
        let key: PublicKey = checked.parse().unwrap();
        assert_eq!([key.to_string(), key.to_checked_text()], [hex, checked]);
    }
}

#[test]
fn a_frozen_proof_of_a_long_message_verifies() {
    let root: Root = text("vesta/root.txt").parse().unwrap();
    let proof = Proof::from_bytes(&bytes("vesta/proof-v2.hex")).unwrap();
    assert_eq!(proof.to_bytes(), bytes("vesta/proof-v2.hex"));
    let message = Message::read(&[0; 200_000][..]).unwrap();
    let context = Context::from(&message).in_scope(b"poll");
    let verifier = Verifier::new(root.shape()).unwrap();
    let nullifier = verifier.verify(&root, context, &proof).unwrap().nullifier();
    assert_eq!(nullifier, text("vesta/nullifier.txt").parse().ok());
}

#[test]
fn a_blinded_leaf_keeps_its_frozen_name() {
    let key = SecretKey::<Vesta>::from_secret_text(&text("vesta/secret-key.txt")).unwrap();
    let attributes = Opening::with_blind(&[7.into()], 11.into());
    let leaf = key.public_key().with_blinded_attributes(&attributes);
    assert_eq!(leaf.unwrap().to_string(), text("vesta/blinded-leaf.txt"));
}

#[test]
fn frozen_spent_files_still_hold_their_nullifiers() {
    let in_version_1 = "209e0c7a2735c4722acb31f8df73930e35f06cc95cea559c99762a71041850af";
    for (name, spent) in [
        ("spent-v1.txt", in_version_1.into()),
        ("spent-v2.txt", text("vesta/nullifier.txt")),
    ] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text(name) + "\n").unwrap();
        let nullifiers = [spent.parse().unwrap(), Nullifier::from_bytes(&[0; 32])];
        let are_new = SpentFile::open(&file).unwrap().spend(&nullifiers);
        assert_eq!(are_new.unwrap(), [false, true]);
    }
}

#[test]
fn a_nullifier_goes_through_text_bytes_and_serde() {
    let digits = text("vesta/nullifier.txt");
    let nullifier: Nullifier = digits.to_uppercase().parse().unwrap();
    assert_eq!(nullifier.to_string(), digits);
    assert_eq!(Nullifier::from_bytes(&nullifier.to_bytes()), nullifier);
    let json = serde_json::to_value(nullifier).unwrap();
    assert_eq!(json, digits);
    assert_eq!(
        serde_json::from_value::<Nullifier>(json).unwrap(),
        nullifier
    );

    assert_eq!(
        message(digits[2..].parse::<Nullifier>()),
        "not a valid nullifier: it has 62 hex digits, not 64"
    );
    let short = serde_json::from_value::<Nullifier>(digits[2..].into());
    assert!(short.unwrap_err().to_string().contains("it has 31 bytes"));
}

#[test]
fn key_and_root_files_open_however_they_were_saved() {
    let key = SecretKey::<Vesta>::from_secret_text(&text("vesta/secret-key.txt")).unwrap();
    let root: Root = text("vesta/root.txt").parse().unwrap();
    let savings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| text.to_uppercase().into(),
        |text| format!("\u{feff}# Mine\r\n\r\n {}", text.replace('\n', "\r\n")).into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect()
        },
    ];
    for save in savings {
        let read = SecretKey::<Vesta>::from_file_bytes(&save(&key.to_file_text())).unwrap();
        assert_eq!(read.public_key(), key.public_key());
        let read = Root::from_file_bytes(&save(&format!("{root}\n"))).unwrap();
        assert_eq!(read, root);
    }

    let two = format!("{root}\n{root}\n");
    assert!(message(Root::<Vesta>::from_file_bytes(two.as_bytes())).contains("a second line"));
    assert_eq!(
        message(Root::<Vesta>::from_file_bytes(&bytes("vesta/proof.hex"))),
        "expected a root, found a membership proof"
    );
    let whole_file = SecretKey::<Vesta>::from_secret_text(&key.to_file_text());
    assert!(message(whole_file).contains("from_file_bytes"));
}

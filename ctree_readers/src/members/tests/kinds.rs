//! What holds for every kind of key, and for lists that mix them.

use curve_trees::{Ed25519, KeyCurve, KeyKind, Pallas, PublicKey, Secp256k1, Vesta};

use crate::testing::*;
use crate::{KeyList, ListOptions, MemberList, parse_member, spell};

pub(super) fn options(keys: Option<KeyKind>, skip_others: bool) -> ListOptions {
    ListOptions {
        keys,
        skip_others,
        ..ListOptions::default()
    }
}

#[track_caller]
pub(super) fn read(file: impl AsRef<[u8]>, options: ListOptions) -> KeyList {
    let file = file.as_ref();
    KeyList::read(file, options, &mut |_| ())
        .unwrap_or_else(|error| panic!("{}: {error}", String::from_utf8_lossy(file)))
}

#[track_caller]
pub(super) fn error(text: &str, options: ListOptions) -> String {
    let Err(error) = KeyList::read(text.as_bytes(), options, &mut |_| ()) else {
        panic!("{text} is taken");
    };
    assert_quotes_nothing(&error.to_string(), text);
    error.to_string()
}

/// No option gets this list past its fault.
#[track_caller]
pub(super) fn assert_always_refused(text: &str, start: &str, cause: &str) {
    for keys in [None, Some(KeyKind::Secp256k1), Some(KeyKind::Ed25519)] {
        let message = error(text, options(keys, true));
        let is_named = message.starts_with(start) && message.contains(cause);
        assert!(is_named, "{text}: {message}");
    }
}

#[track_caller]
pub(super) fn assert_gives<C: KeyCurve>(
    text: &str,
    options: ListOptions,
    keys: &[PublicKey<C>],
    skipped: &[u32],
) {
    for file in as_saved(text) {
        let list = read(file, options);
        assert_eq!((list.kind(), list.keys()), (C::KIND, Some(keys)), "{text}");
        let lines: Vec<_> = list.skipped().iter().map(|it| it.line()).collect();
        assert_eq!(lines, skipped, "{text}");
    }
}

/// A key of each kind, for `$C`, `$N` and `$S`.
fn mixed(template: &str) -> String {
    let text = template.replace("$C", &spell(&first::<Vesta>()));
    let text = text.replace("$N", &spell(&first::<Secp256k1>()));
    text.replace("$S", &spell(&first::<Ed25519>()))
}

fn first<C: KeyCurve>() -> PublicKey<C> {
    public_keys::<C, 1>()[0]
}

fn holds_as_ours_are_held<C: KeyCurve>() {
    let keys = public_keys::<C, 2>();
    let cases: [(&str, &[u32]); 16] = [
        ("$A\n$B\n", &[]),
        ("  $A # Ana, \"the first\n\n\"$B\"# Bob\n", &[]),
        ("'$A',\n“$B”;\n", &[]),
        ("```text\n$A\n$B\n```\n", &[]),
        ("# $B\n$A\n#$A\n$B", &[1, 3]),
        ("name;key\n\"Doe; J\";$A\nZoë; \"$B\"\n", &[1]),
        ("key,note\n$A ,\"two\nlines\"\n$B,Apt #4", &[1]),
        ("Ana\t$A\t5\" tall\nTeam #1\t$B\t", &[]),
        ("|name|key|\n|-|-|\n| Ana | `$A` |\n| Bob | <$B> |", &[1, 2]),
        ("ana: $A\nbob = \"$B\"", &[]),
        ("[\"$A\", {\"id\": 7, \"key\": \"$B\"}]", &[]),
        ("{\"key\": \"$A\"}\n{\"$B\": \"Bob\"}", &[]),
        ("{\"ana\": \"$A\",\n\"bob\": \"$B\"}", &[]),
        ("{\"club\": \"Go\",\n\"members\": [\"$A\", \"$B\"]}", &[1]),
        ("[\n\"$A\",\n// \"$A\",\n\"$B\",\n]", &[3]),
        ("key,hex\n$A,$X\n$B", &[1]),
    ];
    let fill = |template: &str| {
        let text = template.replace("$X", &keys[0].to_string());
        let text = text.replace("$A", &spell(&keys[0]));
        text.replace("$B", &spell(&keys[1]))
    };
    for (template, skipped) in cases {
        assert_gives(&fill(template), ListOptions::default(), &keys, skipped);
    }
    for (template, start, cause) in [
        ("$A # Ana$B", "line 1", "line end missing"),
        ("$A\n# The end$B", "line 2", "line end missing"),
        ("$A$B", "line 1", ""),
        ("$A\n// $B", "line 2", "use #"),
        ("Ana,TBD\nBob,$B", "line 1", "key is missing"),
        ("Ana TBD\nBob $B", "line 1", "key is missing"),
        ("name,key\nAna,$A\nBob,", "line 3", "not a valid public key"),
        ("Ana,$A,$B", "line 1", ""),
        ("{\"red\": [\"$A\"], \"blue\": [\"$B\"]}", "line 1", "clear"),
    ] {
        assert_always_refused(&fill(template), start, cause);
    }
    let banned = error(&fill("ana: $A\nbanned: $B"), ListOptions::default());
    assert!(banned.contains("labelled \"banned\""));
    assert!(MemberList::read(fill("$A").as_bytes(), 9).is_err());
    let hex = format!("{}\n0x{}\n", keys[0], keys[1]);
    assert_gives(&hex, options(Some(C::KIND), false), &keys, &[]);
}

#[test]
fn tables_and_json_hold_every_kind() {
    holds_as_ours_are_held::<Secp256k1>();
    holds_as_ours_are_held::<Ed25519>();
}

#[test]
fn a_list_that_mixes_kinds_needs_a_choice() {
    let text = mixed("$N\n$S\n$C\n");
    let in_tree = |keys, skip_others| ListOptions {
        tree: Some(KeyKind::Ed25519),
        ..options(keys, skip_others)
    };
    let mixture = "line 2: it has an Ed25519 key, and line 1 has a secp256k1 key; \
                   choose one kind with --keys";
    for (options, message) in [
        (options(None, true), mixture),
        (
            options(None, false),
            &format!("{mixture}, and leave out the rest with --skip-others"),
        ),
        (
            options(Some(KeyKind::Secp256k1), false),
            "line 2: expected a secp256k1 key, found an Ed25519 key; \
             --skip-others leaves out such keys",
        ),
        (
            in_tree(None, false),
            "line 1: expected an Ed25519 key, as the tree has, found a secp256k1 key; \
             --skip-others leaves out such keys",
        ),
        (
            in_tree(Some(KeyKind::Ctree), true),
            "--keys says ctree, and the tree holds ed25519 keys",
        ),
    ] {
        assert_eq!(error(&text, options), message);
    }
    assert_gives(&text, in_tree(None, true), &[first::<Ed25519>()], &[1, 3]);
    let ours = options(Some(KeyKind::Ctree), true);
    let list = read(mixed("[\"$N\", \"$S\", \"$C\"]"), ours);
    assert_eq!(list.place(0), "line 1, entry 3");
    assert_eq!(
        list.notes(),
        ["--skip-others left out 2 keys, and 1 member remains"]
    );
    assert_eq!(
        list.skipped()[1].reason(),
        "it is left out, since it has an Ed25519 key"
    );
    assert!(list.keys::<Pallas>().is_none() && list.keys::<Ed25519>().is_none());
    assert_eq!(
        error(&mixed("$N"), ours),
        "it lists no members, once --skip-others has left out 1 key"
    );
}

#[test]
fn a_row_of_several_kinds_gives_the_one_that_is_asked_for() {
    let only = |kind| options(Some(kind), false);
    for template in ["Ana,$N,$S,$C", "$N $S $C", "[[\"$S\", \"$C\", \"$N\"]]"] {
        let text = mixed(template);
        assert_gives(&text, ListOptions::default(), &[first::<Vesta>()], &[]);
        assert_gives(&text, only(KeyKind::Ed25519), &[first::<Ed25519>()], &[]);
        let nostr = [first::<Secp256k1>()];
        assert_gives(&text, only(KeyKind::Secp256k1), &nostr, &[]);
    }
    let after_hash = mixed("$N,Team #1,$C");
    assert_gives(&after_hash, options(None, false), &[first::<Vesta>()], &[]);
    assert_eq!(
        error(&mixed("Ana,$N,$S"), options(None, true)),
        "line 1: it has a secp256k1 key and an Ed25519 key; choose one kind with --keys"
    );
    // These are two people, and not one with two keys.
    let object = mixed("{\"ana\": \"$C\", \"bob\": \"$N\"}");
    assert!(error(&object, options(None, false)).starts_with("line 1, entry 2: it has a secp"));
}

#[test]
fn a_secret_is_never_skipped() {
    for secret in [NSEC, NCRYPTSEC, WIF, XPRV, &fixture("ann")] {
        for row in ["", "Ana,$N,", "$S "] {
            let text = mixed(&format!("$N\n{row}{secret}"));
            assert_always_refused(&text, "line 2: expected a public key", "secret key");
        }
    }
}

fn is_suggested<C: KeyCurve>() {
    let keys = public_keys::<C, 24>().map(|key| key.to_string());
    let hint = format!("they would be valid with --keys {}", C::KIND);
    let in_tree = ListOptions {
        tree: Some(C::KIND),
        ..ListOptions::default()
    };
    for text in [keys.join("\n"), keys.join(" "), format!("{keys:?}")] {
        for options in [ListOptions::default(), in_tree] {
            let message = error(&text, options);
            assert!(message.ends_with(&hint), "{message}");
        }
    }
    assert!(error(&keys[0], in_tree).ends_with(&hint));
    let valid_as_ours = keys.iter().find(|key| key.parse::<PublicKey>().is_ok());
    let valid_as_ours = valid_as_ours.unwrap();
    assert!(read(valid_as_ours, ListOptions::default()).notes()[0].contains("--keys"));
    let beside_stated = format!("{valid_as_ours}\n{}", spell(&first::<C>()));
    assert!(error(&beside_stated, ListOptions::default()).ends_with(&hint));
}

#[test]
fn keys_is_suggested_only_where_it_would_work() {
    is_suggested::<Secp256k1>();
    is_suggested::<Ed25519>();
    let ours = public_keys::<Vesta, 24>().map(|key| key.to_string());
    // The fault is the first, though the reading goes on.
    let text = format!("{NPUB_HEX}\n{}\n{}", ours.join("\n"), "x".repeat(5000));
    assert_eq!(
        error(&text, ListOptions::default()),
        "line 1: not a valid public key: it is not a point on the curve"
    );
}

#[test]
fn a_pasted_key_is_read_or_named() {
    fn is_read<C: KeyCurve>() {
        let key = first::<C>();
        for text in [
            spell(&key),
            format!(" '{}' # Ana\n", spell(&key)),
            format!("0x{key}"),
        ] {
            assert_eq!(parse_member::<C>(&text).unwrap(), key);
        }
    }
    is_read::<Vesta>();
    is_read::<Pallas>();
    is_read::<Secp256k1>();
    is_read::<Ed25519>();
    for (text, message) in [
        (NPUB, "expected an Ed25519 key, found a secp256k1 key"),
        (&mixed("$C"), "expected an Ed25519 key, found a ctree key"),
        (
            &fixture("rsa.pub"),
            "expected an Ed25519 key, found an RSA key",
        ),
        (
            &fixture("ann"),
            "expected a public key, found an SSH secret key",
        ),
        ("ann", "not a valid public key"),
        (&" ".repeat(5000), "not a valid public key: it is over 4096"),
    ] {
        let error = parse_member::<Ed25519>(text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

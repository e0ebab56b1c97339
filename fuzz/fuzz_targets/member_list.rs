//! Member lists: lines, tables, JSON and JSON lines, with keys of every kind, and their weights.
#![no_main]

mod messages;

use ctree_fuzz::membership::members;
use ctree_fuzz::{rng, seed};
use ctree_readers::{KeyList, ListOptions, MemberList, parse_whole_number, spell};
use curve_trees::{Ed25519, KeyCurve, KeyKind, PublicKey, Secp256k1, SecretKey, with_key_curve};

use messages::assert_harmless;

const CAPACITY: usize = 8;
const RSA: &str = include_str!("../../ctree_readers/fixtures/rsa.pub");
const RFC_4716: &str = include_str!("../../ctree_readers/fixtures/bob.rfc4716");

fn two_keys<C: KeyCurve>() -> [PublicKey<C>; 2] {
    let mut rng = rng();
    [(); 2].map(|()| SecretKey::generate(&mut rng).public_key())
}

fn samples() -> Vec<Vec<u8>> {
    let templates = [
        "$A # first\n\n# $B\n",
        "Title\r\nname,key\r\n\"two\r\nlines, \"\"quoted\"\"\",$A\r\nb\t$B",
        "name;key\nann;\nbob;$A\nbanned: $B",
        r#"["$A", {"key": ["$B", 1, null]}]"#,
        r#"{"name": "\u001b", "data": {"members": ["$A", "$B"], "banned": []}}"#,
        r#"{"ann": "$A", "bob": {"key": "$B", "key": 1}, "$A": false}"#,
        "{\"key\":\"$A\",\"note\":\"\"}\n[\"\\ud800\",\"$B\"], # last\n",
        "```json\n{'keys': [\n'$A', /* $B\n */ // '$B'\n]}\n```",
        "from=\"a,b\" ssh-ed25519 AAAAC3NzaC1lZDI1NTE5\n$A",
        "npub10elfcs4fr0l0r8af98,age1,did:key:z6Mk,-----BEGIN PGP\n$A",
        "1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa xTIBA5rboUvnH4htodjb6e697QjLERt1NAB4mZqp8Dg=\n$A",
        "9c1f…e2,1.2E+63,#NUM!\n$A",
        "a@b command=\"x \\\"y, # $B\",no-pty $A c\n@revoked * $B\ncert-authority $B",
        "$A $B  $A # last\n\n",
        "02$A 03$B",
        r#"{"names": {"_": "$A", "bob": "$B"}, "relays": {"$A": ["wss://a"]}}"#,
        r#"["EVENT", "s", {"pubkey": "$A", "created_at": 1, "kind": 3, "tags": [["p", "$B"]]}]"#,
        "bc1p0xlxvlhemja6c4dqv22uapctqupfhlxm9h8z3k2e72q4k9hcz7vqzk5jj0\nBC1SW50QGDZ25J\n$A",
        "Title\nname,key,Weight\n\"a,\nb\",$A,\"1,000,000\"\nc,$B,42.00 # last",
        "weight;key;note\n1.000.000,00;$A;a, b\n18446744073709551615;$B;",
        "| key | weight |\n|---|---|\n| $A | 1'000 |\n| $B | 1.2E+15 |",
        r#"[{"key": "$A", "weight": 9007199254740993}, {"weight": "+1 000", "key": "$B"}]"#,
        &format!("{RSA}{RFC_4716}$A"),
    ];
    let keys = members();
    let narrow_spellings = [
        [keys[0].to_string(), keys[1].to_checked_text()],
        two_keys::<Secp256k1>().map(|key| key.to_string()),
        two_keys::<Secp256k1>().map(|key| spell(&key)),
        two_keys::<Ed25519>().map(|key| spell(&key)),
    ];
    let wide_spelling = [keys[0].to_checked_text(), format!("0x{}", keys[1])];
    let mut samples = Vec::new();
    for template in templates {
        let fill = |[a, b]: &[String; 2]| template.replace("$A", a).replace("$B", b);
        samples.extend(narrow_spellings.iter().map(fill).map(String::into_bytes));
        let wide = fill(&wide_spelling);
        samples.push(wide.encode_utf16().flat_map(u16::to_le_bytes).collect());
    }
    let numbers = ["42", "10,00,000.00", "(1.500)", "1\u{a0}000", "1.2E+15"];
    samples.extend(numbers.map(|number| number.as_bytes().to_vec()));
    samples
}

fn parse(bytes: &[u8]) -> Result<MemberList, String> {
    MemberList::read(bytes, CAPACITY as u128).map_err(|error| error.to_string())
}

fn check_any_keys(bytes: &[u8], keys: Option<KeyKind>, skip_others: bool) {
    let mut options = ListOptions::default();
    options.keys = keys;
    options.skip_others = skip_others;
    options.capacity = CAPACITY as u128;
    let plain = KeyList::read(bytes, options, &mut |_| ());
    check_weights(bytes, options, plain.as_ref().ok());
    let list = match plain {
        Ok(list) => list,
        Err(error) => return assert_harmless(&error.to_string()),
    };
    assert!(keys.is_none_or(|kind| kind == list.kind()));
    list.notes().iter().for_each(|note| assert_harmless(note));
    assert!(list.skipped().is_sorted_by_key(|skipped| skipped.line()));

    // The keys' usual spellings must give the same members, with no option and no note.
    with_key_curve!(list.kind(), C => {
        let members = list.keys::<C>().unwrap();
        assert!((1..=CAPACITY).contains(&members.len()));
        assert_harmless(&list.place(members.len() - 1));
        let clean = members.iter().map(spell).collect::<Vec<_>>().join("\n");
        let again = KeyList::read(clean.as_bytes(), ListOptions::default(), &mut |_| ()).unwrap();
        assert_eq!(again.keys(), Some(members));
        assert!(again.notes().is_empty());
    });
}

/// Asking for weights may refuse a list, and never changes who is in it.
fn check_weights(bytes: &[u8], options: ListOptions, plain: Option<&KeyList>) {
    let list = match KeyList::read_weighted(bytes, options, "weight", &mut |_| ()) {
        Ok(list) => list,
        Err(error) => return assert_harmless(&error.to_string()),
    };
    let plain = plain.expect("a list with weights is also a list");
    assert!(plain.weights().is_none());
    assert_eq!(list.notes(), plain.notes());
    with_key_curve!(list.kind(), C => {
        let members = list.keys::<C>().unwrap();
        assert_eq!(plain.keys::<C>(), Some(members));
        assert_eq!(list.weights().unwrap().len(), members.len());
    });
}

/// A number is the digits that were written, apart from zeros before it and as its decimals.
fn check_number(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let number = match parse_whole_number(&text) {
        Ok(number) => number,
        Err(error) => return assert_harmless(&error.to_string()),
    };
    let digit = |c: char| match c {
        '０'..='９' => char::from_digit(u32::from(c) - u32::from('０'), 10),
        _ => c.is_ascii_digit().then_some(c),
    };
    let written: String = text.chars().filter_map(digit).collect();
    let plain = number.to_string();
    assert_eq!(written.trim_matches('0'), plain.trim_matches('0'));
    assert_eq!(parse_whole_number(&plain), Ok(number));
}

fn check_own_keys(bytes: &[u8]) {
    let list = match parse(bytes) {
        Ok(list) => list,
        Err(message) => return assert_harmless(&message),
    };
    assert!((1..=CAPACITY).contains(&list.keys().len()));
    list.notes().iter().for_each(|note| assert_harmless(note));
    assert_harmless(&list.place(list.keys().len() - 1));
    assert!(list.skipped().is_sorted_by_key(|skipped| skipped.line()));

    // The page's download must give the same members, and nothing to remark on.
    let clean: Vec<_> = list
        .keys()
        .iter()
        .map(|key| key.to_checked_text())
        .collect();
    let again = parse(clean.join("\n").as_bytes()).unwrap();
    assert_eq!(again.keys(), list.keys());
    assert!(again.notes().is_empty());
}

libfuzzer_sys::fuzz_target!(init: seed!(samples()), |bytes: &[u8]| {
    check_number(bytes);
    check_own_keys(bytes);
    check_any_keys(bytes, None, false);
    check_any_keys(bytes, Some(KeyKind::Secp256k1), true);
    check_any_keys(bytes, Some(KeyKind::Ed25519), true);
});

//! Lists with a weight for each member.

use std::io;

use curve_trees::{Ed25519, KeyCurve, KeyKind, Secp256k1, Vesta};

use super::kinds::{self, options};
use crate::members::reader::BATCH;
use crate::testing::*;
use crate::{KeyList, ListOptions, spell};

const NEEDS_TABLE: &str = "weights need a table with the column \"sats\"";

fn read(file: impl AsRef<[u8]>, options: ListOptions) -> io::Result<KeyList> {
    KeyList::read_weighted(file.as_ref(), options, "sats", &mut |_| ())
}

/// A template with two keys for `$A` and `$B`.
fn fill<C: KeyCurve>(template: &str) -> String {
    let [a, b] = public_keys::<C, 2>().map(|key| spell(&key));
    template.replace("$A", &a).replace("$B", &b)
}

#[track_caller]
fn assert_weighs_on<C: KeyCurve>(template: &str, weights: [u64; 2]) {
    let text = fill::<C>(template);
    let plain = kinds::read(&text, ListOptions::default());
    assert_eq!(plain.weights(), None);
    for file in as_saved(&text) {
        let list = read(file, ListOptions::default());
        let list = list.unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(list.keys(), Some(&public_keys::<C, 2>()[..]), "{text}");
        assert_eq!(list.weights(), Some(&weights[..]), "{text}");
        assert_eq!(list.notes(), plain.notes(), "{text}");
    }
}

#[track_caller]
fn assert_weighs(template: &str, weights: [u64; 2]) {
    assert_weighs_on::<Vesta>(template, weights);
    assert_weighs_on::<Secp256k1>(template, weights);
    assert_weighs_on::<Ed25519>(template, weights);
}

#[track_caller]
fn assert_refused(template: &str, place: &str, cause: &str) {
    for fill in [fill::<Vesta>, fill::<Secp256k1>, fill::<Ed25519>] {
        let text = fill(template);
        let error = read(&text, ListOptions::default()).expect_err(&text);
        let message = error.to_string();
        let is_named = message.starts_with(&format!("{place}: ")) && message.contains(cause);
        assert!(is_named, "{text}: {message}");
        assert!(!message.contains(char::is_control), "{message:?}");
        assert_quotes_nothing(&message, &text.replace(|c: char| c.is_ascii_digit(), "x"));
    }
}

#[test]
fn tables_as_people_save_them_give_the_same_weights() {
    for template in [
        "key,sats\n$A,0\n$B,1000000\n",
        "SATS\tkey\n0\t$A\n1,000,000\t$B\n",
        "name, first;key;Sats\nDoe, Ann;$A;0,00\nBo;$B;1.000.000\n",
        "\"key\", \" sats \"\n\"$A\", \"0\"\n\"$B\", \"1,000,000\"\n",
        "Coins, by owner\n\nkey,sats,\n,,\n$A,0,\n\n# a comment\n$B,1 000 000, # last\n",
        "```csv\nnote,key,sats\n\"two\nlines; \"\"#1\"\"\",$A,0\n,$B,1_000_000 # x,y\n```\n",
        "sep=;\nkey;sats\nFounders\n$A;0\n# $B;7\n$B;1000000\n",
        "\tsats\n$A\t0\n$B\t1000000\n",
        "| key | sats |\n| --- | ---: |\n| $A | 0 |\n| $B | 1,000,000 |\n",
    ] {
        assert_weighs(template, [0, 1_000_000]);
    }
}

#[test]
fn json_gives_exact_weights() {
    let a = r#"{"key": "$A", "sats": 9007199254740993, "old": {"sats": 1}}"#;
    let b = r#"{"Sats": "18,446,744,073,709,551,615", "key": "$B"}"#;
    for template in [
        format!("[{a}, {b}]"),
        format!("{a}\n{b} # last\n"),
        format!("{a} // first\n{}\n", b.replace('}', ",}")),
        format!("{a}\n{b}\n").replace('"', "'"),
        format!("Coins\n[\n{a}, // first\n{b},\n]\n"),
        format!(r#"{{"sats": 3, "members": [{a}, {b}]}}"#),
        format!(r#"{{"ann": {a}, "bob": {b}}}"#),
    ] {
        assert_weighs(&template, [(1 << 53) + 1, u64::MAX]);
    }
    assert_weighs(r#"{"$A": {"sats": 1.0}, "$B": {"sats": 0}}"#, [1, 0]);
}

#[test]
fn a_name_matches_however_it_is_typed() {
    let text = fill::<Vesta>("key,\"Gro\u{308}ße\n(kg)\"\n$A,7");
    let read =
        |name| KeyList::read_weighted(text.as_bytes(), ListOptions::default(), name, &mut |_| ());
    assert_eq!(read(" 'größe (KG)' ").unwrap().weights(), Some(&[7][..]));
    assert!(read(" ").unwrap_err().to_string().ends_with("is empty"));
}

#[test]
fn a_skipped_row_has_no_weight() {
    let rsa = fixture("rsa.pub");
    let own = fill::<Vesta>("$A");
    let text = format!("key,sats\n{},?\n{NPUB_HEX},5\n{own},1,5\n", rsa.trim());
    let list = read(text, options(Some(KeyKind::Secp256k1), true)).unwrap();
    assert_eq!(list.weights(), Some(&[5][..]));
    assert_eq!(list.place(0), "line 3");
}

#[test]
fn weights_keep_their_order_across_batches() {
    let weights: Vec<_> = (0..BATCH as u64 + 3).collect();
    let mut text = "key,sats\n".to_owned();
    text.extend(weights.iter().map(|weight| format!("{NPUB},{weight}\n")));
    let list = read(text, ListOptions::default()).unwrap();
    assert_eq!(list.weights(), Some(&weights[..]));
}

#[test]
fn a_header_must_name_the_column_once() {
    assert_refused("$A,5\n", "line 1", "no header comes before it");
    assert_refused("Coins\n# key,sats\n$A,5\n", "line 3", NEEDS_TABLE);
    assert_refused("key,sats, SATS\n$A,5,5\n", "line 1", "two columns named");
    let columns = r#"no column "sats", only the columns "key" and "a,\u{1b}b""#;
    assert_refused("Coins\nkey;a,\u{1b}b\n$A;5\n", "line 2", "no column");
    assert_refused("key;a,\u{1b}b\n$A;5\n", "line 1", columns);
    assert_refused(
        "key,sats\nAnn,7\n$B,5\n",
        "line 2",
        "if the header is line 1",
    );
    // A title is no header, even if it has the name.
    assert_refused("Sorted by,sats\nkey,age\n$A,5\n", "line 2", "no column");
}

#[test]
fn cells_that_may_have_shifted_are_refused() {
    let long = "it has 3 cells and the header on line 1 has 2";
    assert_refused("key,sats\n$A,1\n$B,1,000\n", "line 3", long);
    assert_refused("key,sats,note\n$A,1,000,\n", "line 2", "it has 4 cells");
    assert_refused("key,sats,note\n$A,1\n", "line 2", "it has 2 cells");
    assert_refused("key,sats\n$A,1\n$B\n", "line 3", "it has 1 cell and");
}

#[test]
fn a_bad_weight_is_refused_by_line() {
    for (weight, cause) in [
        ("-5", "its weight \"-5\" is negative"),
        ("0,25", "such as satoshis"),
        ("1,000", "its weight \"1,000\" is ambiguous"),
        ("1.2E+15", "spreadsheet"),
        ("18446744073709551616", "below 2^64"),
        (&"9".repeat(40), "its weight is too large"),
        (&"9".repeat(40), "below 2^64"),
        ("", "its weight is missing"),
        ("5 BTC", "its weight is not a plain number"),
        (NSEC, "found a Nostr secret key"),
    ] {
        assert_refused(&format!("key;sats\n$A;1\n$B;{weight}\n"), "line 3", cause);
        let json = format!(r#"[{{"key": "$A", "sats": "{weight}"}}]"#);
        assert_refused(&json, "line 1, entry 1", cause);
    }
    for table in ["key,sats\n$A,#N/A", "key,sats,note\n$A,#REF!,x"] {
        assert_refused(table, "line 2", "a spreadsheet's error");
    }
    assert_refused("sats,n\n$A,1", "line 2", "its weight is not a plain number");
    assert_refused("key,sats\n$A,\"1;000;000\"", "line 2", "not a plain number");
}

#[test]
fn an_entry_must_have_one_number_in_the_field() {
    for (fields, cause) in [
        (r#""sats": null"#, "is missing"),
        (r#""sats": 1e3"#, "scientific notation"),
        (r#""sats": 1.000"#, "ambiguous"),
        (r#""sats": 9007199254740992.5"#, "fractional"),
        (r#""sats": [1]"#, "not a plain number"),
        (r#""sats": 1, "SATS": 2"#, "two fields named \"sats\""),
        (r#""a": {"sats": 1}"#, r#"only the fields "key" and "a""#),
        (r#""sats": 1,000"#, "not valid JSON"),
    ] {
        let first = r#"{"key": "$A", "sats": 1}"#;
        let lines = format!("{first}\n{{\"key\": \"$B\", {fields}}}\n");
        assert_refused(&lines, "line 2", cause);
    }
}

#[test]
fn forms_without_columns_are_refused() {
    assert_refused("$A\n$B\n", "line 1", NEEDS_TABLE);
    assert_refused("sats\n$A 5\n", "line 2", NEEDS_TABLE);
    assert_refused(&fixture("bob.rfc4716"), "line 1", NEEDS_TABLE);
    let one_line = format!("{NPUB_HEX} {}", public_keys::<Secp256k1, 1>()[0]);
    assert_refused(&one_line, "line 1", NEEDS_TABLE);
    for json in [
        r#"["$A", "$B"]"#,
        r#"[["$A", 5]]"#,
        &format!(r#"{{"names": {{"sats": "{NPUB_HEX}"}}}}"#),
        &format!(r#"{{"kind": 3, "tags": [["p", "{NPUB_HEX}"]]}}"#),
    ] {
        assert_refused(json, "line 1, entry 1", NEEDS_TABLE);
    }
}

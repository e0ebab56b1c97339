//! Member lists: lines, tables, JSON and JSON lines.
#![no_main]

use ctree_fuzz::membership::members;
use ctree_fuzz::seed;
use ctree_readers::MemberList;

const CAPACITY: usize = 8;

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
    ];
    let keys = members();
    let spellings = [
        [keys[0].to_string(), keys[1].to_checked_text()],
        [keys[0].to_checked_text(), format!("0x{}", keys[1])],
    ];
    let mut samples = Vec::new();
    for template in templates {
        let [narrow, wide] = spellings
            .each_ref()
            .map(|[a, b]| template.replace("$A", a).replace("$B", b));
        samples.push(narrow.into_bytes());
        samples.push(wide.encode_utf16().flat_map(u16::to_le_bytes).collect());
    }
    samples
}

fn parse(bytes: &[u8]) -> Result<MemberList, String> {
    MemberList::read(bytes, CAPACITY as u128).map_err(|error| error.to_string())
}

/// A message cannot steer a terminal, and has no word long enough to be a secret.
fn assert_harmless(message: &str) {
    assert!(!message.contains(char::is_control), "{message:?}");
    let mut words = message.split(|c: char| !c.is_ascii_alphanumeric());
    assert!(words.all(|word| word.len() <= 34), "{message:?}");
}

libfuzzer_sys::fuzz_target!(init: seed!(samples()), |bytes: &[u8]| {
    let list = match parse(bytes) {
        Ok(list) => list,
        Err(message) => return assert_harmless(&message),
    };
    assert!((1..=CAPACITY).contains(&list.keys().len()));
    list.notes().iter().for_each(|note| assert_harmless(note));
    assert_harmless(&list.place(list.keys().len() - 1));
    assert!(list.skipped().is_sorted_by_key(|skipped| skipped.line()));

    // The page's download must give the same members, and nothing to remark on.
    let clean: Vec<_> = list.keys().iter().map(|key| key.to_checked_text()).collect();
    let again = parse(clean.join("\n").as_bytes()).unwrap();
    assert_eq!(again.keys(), list.keys());
    assert!(again.notes().is_empty());
});

//! The command's text files: member lists, keys, roots and spent nullifiers.
#![no_main]

#[path = "../../src"]
mod command {
    pub(crate) mod input;
}

use std::collections::HashSet;
use std::io::Cursor;

use command::input;
use ctree_fuzz::membership::{keys, members, shape};
use ctree_fuzz::seed;
use curve_trees::{Kind, Root, SecretKey, Tree};

fn samples() -> Vec<Vec<u8>> {
    let (members, key_file) = (members(), input::key_file(&keys()[0]));
    let (a, b, root) = (
        members[0],
        members[1],
        Tree::new(shape(), &members).unwrap(),
    );
    let texts = [
        format!("{a} # first\n\n# {b}\n"),
        format!("Title\r\nname,key\r\n\"two\r\nlines, \"\"quoted\"\"\",0x{a}\r\nb\t{b}"),
        format!("[\"{a}\", {{\"key\": [\"{b}\", 1, null]}}]"),
        format!("{}1\n{a}\n{b}", input::spent::PREFIX),
        format!("“{}”\n", root.root()),
        key_file.to_string(),
    ];
    let utf_16 = |text: &String| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let wide: Vec<_> = texts.iter().map(utf_16).collect();
    texts
        .map(String::into_bytes)
        .into_iter()
        .chain(wide)
        .collect()
}

libfuzzer_sys::fuzz_target!(init: seed!(samples()), |bytes: &[u8]| {
    if let Ok(list) = input::members::parse(bytes, 1, 5, &mut |_| ()) {
        assert!((1..5).contains(&list.keys.len()));
        let _ = (list.notes(), list.place(list.keys.len() - 1));
    }
    let root = input::parse_word(bytes, Kind::Root, str::parse::<Root>);
    let key = input::parse_word::<SecretKey>(bytes, Kind::SecretKey, SecretKey::from_secret_text);
    assert!(root.is_err() || key.is_err());

    // What is appended to a spent file must be found there the next time.
    let scan = |file: &[u8], unspent: &mut _| input::spent::scan(Cursor::new(file), unspent);
    if let Ok((end, separator)) = scan(bytes, &mut HashSet::new()) {
        let nullifier = "7".repeat(64);
        let addition = format!("{separator}{nullifier}\n");
        let longer = [&bytes[..end as usize], addition.as_bytes()].concat();
        let mut unspent = HashSet::from([nullifier]);
        scan(&longer, &mut unspent).unwrap();
        assert!(unspent.is_empty());
    }
});

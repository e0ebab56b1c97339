use std::fs;
use std::io::Cursor;

use tempfile::NamedTempFile;

use super::*;

fn nullifier(i: u8) -> Nullifier {
    // `3` and `c` are each one bit from `#`.
    Nullifier::from_bytes(&[[0x30 | i; 32], [0xc0 | i; 32]][usize::from(i % 2)])
}

fn file_with(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    file
}

fn spend(file: impl AsRef<Path>, numbers: &[u8]) -> Result<Vec<bool>, Error> {
    SpentFile::open(file)?.spend_once(&Vec::from_iter(numbers.iter().map(|&i| nullifier(i))))
}

/// Has the nullifiers 0 to 2.
fn clean() -> String {
    let file = file_with("");
    spend(&file, &[0, 1, 2]).unwrap();
    fs::read_to_string(file).unwrap()
}

fn read(bytes: &[u8]) -> Result<Vec<Nullifier>, Error> {
    let mut found = Vec::new();
    format::scan(Cursor::new(bytes), None, |spent| found.push(spent)).map(|_| found)
}

#[test]
fn no_flip_and_no_cut_unspends_a_nullifier() {
    let clean = clean();
    let commented = clean.replace('\n', " # Monday\r\n");
    for text in [clean, commented] {
        let is_whole_or_refused =
            |bytes: &[u8]| read(bytes).map_or(true, |found| found == [0, 1, 2].map(nullifier));
        assert_eq!(read(text.as_bytes()).unwrap().len(), 3);
        for i in 0..text.len() {
            for bit in 0..8 {
                let mut flipped = text.clone().into_bytes();
                flipped[i] ^= 1 << bit;
                assert!(!format::is_unstarted(Cursor::new(&flipped)).unwrap());
                assert!(is_whole_or_refused(&flipped), "bit {bit} of byte {i}");
            }
            // Less than a header is a new file, which `is_new` reports.
            let cut = &text.as_bytes()[..i];
            assert!(format::is_unstarted(Cursor::new(cut)).unwrap() || is_whole_or_refused(cut));
        }
    }
}

#[test]
fn damage_is_named_and_left_as_it_is() {
    let clean = clean();
    let lines: Vec<_> = clean.split_inclusive('\n').collect();
    let cases = [
        (
            clean.replacen("c1c1", "c1c3", 1),
            "line 3: its checksum is wrong",
        ),
        (
            clean.replacen("c1c1", "c1", 1),
            "line 3: it is not a nullifier",
        ),
        (
            clean.replacen("c1c1", "#c1c1", 1),
            "line 3: its comment runs into",
        ),
        (lines[..3].concat(), "counts 3 nullifiers and it has 2"),
        (clean.replace("version 2", "version 3"), "format version 3"),
        (
            clean.replace("count 0", "count "),
            "line 1: it is not a whole header",
        ),
        (
            format!("{clean}{}\n", " ".repeat(5000)),
            "line 5: it is too long",
        ),
        (lines[1..].concat(), "it does not start with"),
        ("ctreeP\x01V".into(), "found a membership proof"),
    ];
    for (text, cause) in cases {
        let file = file_with(&text);
        let error = spend(&file, &[3]).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(fs::read_to_string(file).unwrap(), text);
    }
}

/// A crash leaves the old count, and part of the new lines or zeros in their place.
#[test]
fn a_torn_write_forgets_nothing_and_blocks_nothing() {
    let clean = clean();
    let longer = file_with(&clean);
    spend(&longer, &[3]).unwrap();
    let line = fs::read(longer).unwrap().split_off(clean.len());
    let cuts = [0, 1, 64, 65, 72, 73, 74].map(|len| (line[..len].to_vec(), len >= 73));
    let holes = [vec![0; 9000], [&[0; 4096], &line[9..], &line].concat()];
    for (tail, is_recorded) in cuts.into_iter().chain(holes.map(|tail| (tail, false))) {
        let file = file_with([clean.as_bytes(), &tail].concat());
        assert_eq!(
            spend(&file, &[2, 3, 4]).unwrap(),
            [false, !is_recorded, true]
        );
        let text = fs::read_to_string(file).unwrap();
        assert_eq!(
            read(text.as_bytes()).unwrap(),
            [0, 1, 2, 3, 4].map(nullifier)
        );
        assert!(text.contains("count 00000005"));
    }
    for torn in ["", "ctree spent nul", &format::new_header()[..45]] {
        let file = file_with(torn);
        assert!(SpentFile::open(&file).unwrap().is_new());
        assert!(!SpentFile::open(&file).unwrap().is_new());
    }
}

#[test]
fn a_file_from_an_editor_is_read_and_counted_on() {
    let clean = clean();
    let (header, lines) = clean.split_once('\n').unwrap();
    for line_end in ["\r\n", "\r", "\n\n", " # Monday\n"] {
        let edited = format!("\u{feff}{header}\n{}", lines.to_uppercase());
        let file = file_with(edited.replace('\n', line_end).trim_end());
        assert_eq!(spend(&file, &[2, 3]).unwrap(), [false, true]);
        assert_eq!(spend(&file, &[0, 1, 2, 3]).unwrap(), [false; 4]);
        assert!(fs::read_to_string(file).unwrap().contains("count 00000004"));
    }
}

#[test]
fn a_file_of_version_1_stays_one() {
    let old = format!("ctree spent nullifiers, version 1\n{}\n", nullifier(0));
    for tail in ["", "12ab"] {
        let file = file_with(format!("{old}{tail}"));
        assert_eq!(spend(&file, &[0, 1]).unwrap(), [false, true]);
        let expected = format!("{old}{}\n", nullifier(1));
        assert_eq!(fs::read_to_string(file).unwrap(), expected);
    }
}

#[test]
fn a_handle_reads_only_what_is_new_unless_the_file_was_rewritten() {
    let file = file_with(clean());
    let mut server = SpentFile::open(&file).unwrap();
    let mut serve = |i| server.spend(&[nullifier(i)]).map(|are_new| are_new[0]);
    assert!(!serve(0).unwrap() && serve(3).unwrap() && !serve(3).unwrap());
    assert_eq!(spend(&file, &[3, 4]).unwrap(), [false, true]);
    assert!(!serve(4).unwrap());

    // Damage that lies behind it is not read again.
    let text = fs::read_to_string(&file).unwrap();
    fs::write(&file, text.replacen("3030", "3031", 1)).unwrap();
    assert!(serve(5).unwrap() && spend(&file, &[6]).is_err());

    fs::write(&file, "").unwrap();
    spend(&file, &[6, 7, 8, 9, 10, 11, 12]).unwrap();
    assert!(!serve(6).unwrap() && !serve(0).unwrap());
    let path = file.path().to_owned();
    file.close().unwrap();
    assert!(serve(13).is_err() && !path.exists());
}

#[test]
fn exactly_one_of_many_handles_wins_each_nullifier() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("spent");
    let wins = |_| {
        let mut spent = SpentFile::open(&path).unwrap();
        let is_first = |&i: &u8| spent.spend(&[nullifier(i)]).unwrap()[0];
        (0..12).filter(is_first).count()
    };
    let total: usize = std::thread::scope(|scope| {
        let threads = [0, 1, 2, 3].map(|i| scope.spawn(move || wins(i)));
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .sum()
    });
    assert_eq!(total, 12);
    assert_eq!(read(&fs::read(path).unwrap()).unwrap().len(), 12);
}

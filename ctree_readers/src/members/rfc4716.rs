//! An SSH public key in the block that `ssh-keygen -e` and PuTTYgen write (RFC 4716).

use std::io;

use super::fault_on;
use super::lines::{Lines, MAX_LINE_LEN};
use super::table::is_indent;
use crate::spelling::ssh::is_base64;

const BEGIN: &str = "---- BEGIN SSH2 PUBLIC KEY ----";
const END: &str = "---- END SSH2 PUBLIC KEY ----";

pub(super) fn starts_block(line: &str) -> bool {
    is_marker(line, BEGIN)
}

/// A web page may have changed the spaces.
fn is_marker(line: &str, marker: &str) -> bool {
    let line = line.trim_start_matches(is_indent);
    line.starts_with('-') && line.split_whitespace().eq(marker.split(' '))
}

/// The key's base64, from the `lines` that follow a block's first.
pub(super) fn read_blob(lines: &mut Lines<'_>) -> io::Result<String> {
    let first_number = lines.number();
    let mut blob = String::new();
    let mut text = String::new();
    let mut len = 0;
    let mut is_continued = false;
    while len <= MAX_LINE_LEN && !lines.is_finished() {
        lines.read(&mut text)?;
        len += text.len() + 1;
        let line = text.trim_matches(is_indent);
        if is_marker(line, END) && !blob.is_empty() {
            return Ok(blob);
        }
        let is_header = blob.is_empty() && (is_continued || line.contains(':'));
        is_continued = is_header && line.ends_with('\\');
        match is_header {
            true => {}
            false if line.chars().all(is_base64) => blob.push_str(line),
            false => break,
        }
    }
    Err(fault_on(
        first_number,
        "the SSH key that starts here is not followed by its END line, on a line of its own",
    ))
}

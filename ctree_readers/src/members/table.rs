//! Cuts a plain list, or a CSV or TSV table, into cells and comments.
//!
//! Commas, semicolons and tabs all separate cells, so nobody has to guess a file's dialect. A wrong cut
//! does no harm, because a key is looked for in every cell.

use std::io;

use csv_core::ReadFieldResult;

use super::comment::with_comment;
use super::lines::{Lines, MAX_LINE_LEN};
use super::row::{self, Row};
use super::rules::Rules;
use super::ssh_line::SshLine;
use super::words::is_key_like;
use super::{fault_on, labels, lookalike};

pub(super) struct Cells {
    pub(super) cells: Vec<String>,
    comment: String,
    /// The row before it was cut, if its table [keeps that](Table::keeps_text).
    text: String,
}

impl Cells {
    /// A row that is not cut into cells.
    pub(super) fn one(text: &str) -> Self {
        Self {
            cells: vec![text.into()],
            comment: String::new(),
            text: String::new(),
        }
    }

    /// The row without its comment. If it was cut, its table must [keep that](Table::keeps_text).
    pub(super) fn as_written(&self) -> &str {
        match &self.cells[..] {
            [uncut] if self.text.is_empty() => uncut,
            _ => &self.text,
        }
    }

    /// Whether what was taken for a comment is a spreadsheet's error, such as #N/A.
    pub(super) fn ends_at_cell_error(&self) -> bool {
        lookalike::starts_with_cell_error(&self.comment)
    }

    pub(super) fn parse(&self, rules: Rules) -> Row {
        let mut row = row::parse(&self.cells, rules);
        if let Row::Member(member) = &mut row {
            // As in YAML or TOML.
            let label = self.cells[0].split_once([':', '=']);
            member.exclusion = label.and_then(|(name, _)| labels::exclusion(name));
        }
        with_comment(row, &self.comment, rules)
    }
}

/// Whether a line's quotes and commas are OpenSSH's and not a table's. Tabs, or a header with columns,
/// make it a table's unless it has an option with a value.
pub(super) fn is_ssh_line(line: &str, has_columns: bool) -> bool {
    SshLine::strict(line).is_some()
        && !is_comment(line)
        && (line.contains("=\"") || !has_columns && !line.contains('\t'))
}

pub(super) fn is_indent(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

/// Whether a line is all comment, or the fence that chat and Markdown put around a list.
pub(super) fn is_comment(line: &str) -> bool {
    let text = line.trim_start_matches(is_indent);
    let indent = &line[..line.len() - text.len()];
    if let Some(language) = text.trim_end().strip_prefix("```") {
        return language.bytes().all(|byte| byte.is_ascii_alphabetic());
    }
    let is_second_cell = indent.contains('\t') && text.contains('\t');
    let is_hash = text.starts_with('#') && !lookalike::starts_with_cell_error(text);
    is_hash && !is_second_cell || text.starts_with("// ")
}

pub(super) struct Table {
    rules: Rules,
    parser: csv_core::Reader,
    cells: Vec<String>,
    /// What has been read of the next cell.
    cell: Vec<u8>,
    /// Whether rows also keep their text, for a reader to whom a wrong cut does harm.
    pub(super) keeps_text: bool,
    text: String,
}

impl Table {
    pub(super) fn new(rules: Rules) -> Self {
        Self {
            rules,
            parser: csv_core::Reader::new(),
            cells: Vec::new(),
            cell: Vec::new(),
            keeps_text: false,
            text: String::new(),
        }
    }

    /// The row that starts with the line `first`. A quoted cell may go on in the `lines` after it.
    pub(super) fn read_row(&mut self, first: &str, lines: &mut Lines<'_>) -> io::Result<Cells> {
        let unindented = first.trim_start_matches(is_indent);
        if unindented.is_empty() || is_comment(first) {
            return Ok(self.finish(unindented));
        }
        if first.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            self.cells.push(first.into());
            return Ok(self.finish(""));
        }
        let first_number = lines.number();
        let mut line = first
            .trim_start_matches(|c| is_indent(c) && c != '\t')
            .to_owned();
        let mut len = first.len();
        let mut has_key = false;
        loop {
            let comment = self.feed_line(&line, &mut has_key);
            if self.keeps_text {
                let uncommented = comment.and_then(|comment| line.strip_suffix(comment));
                self.text.push_str(uncommented.unwrap_or(&line));
                self.text
                    .push_str(if comment.is_some() { "" } else { "\n" });
            }
            if let Some(comment) = comment {
                return Ok(self.finish(comment));
            }
            if len > MAX_LINE_LEN || lines.is_finished() {
                // An SSH key's options have quotes that are not CSV's.
                let cause = lookalike::known_kind(first, self.rules)
                    .unwrap_or_else(|| "a quote that opens here is never closed".into());
                return Err(fault_on(first_number, cause));
            }
            lines.read(&mut line)?;
            len += line.len() + 1;
        }
    }

    /// Returns the row's comment, which may be empty, unless the line ends inside quotes.
    ///
    /// Before a key, `#` is part of a cell. After one it ends the row wherever a line end would.
    fn feed_line<'a>(&mut self, line: &'a str, has_key: &mut bool) -> Option<&'a str> {
        // A key of another kind may be an ordinary cell, before one of ours or one in hex.
        let rules = match line.contains('#') && is_key_like(line) {
            true => Rules::OWN_KEYS,
            false => self.rules,
        };
        let mut start = 0;
        for (end, _) in line.match_indices('#') {
            self.feed_text(&line[start..end]);
            *has_key = *has_key || rules.is_key_like(&line[start..end]);
            if *has_key && self.feed(b"\n") {
                return Some(&line[end..]);
            }
            start = end;
        }
        self.feed_text(&line[start..]);
        if self.feed(b"\n") {
            return Some("");
        }
        *has_key = *has_key || is_key_like(&line[start..]);
        None
    }

    /// The parser knows one separator, and takes a quote for one only right after it.
    fn feed_text(&mut self, text: &str) {
        for (i, piece) in text.split([',', ';', '\t']).enumerate() {
            if i > 0 {
                self.feed(b",");
            }
            let unpadded = piece.trim_start_matches(' ');
            let is_quoted = unpadded.starts_with('"');
            self.feed(if is_quoted { unpadded } else { piece }.as_bytes());
        }
    }

    /// Returns whether the row has ended.
    fn feed(&mut self, mut input: &[u8]) -> bool {
        let mut output = [0; 128];
        // To the parser, no input means the end of the file.
        while !input.is_empty() {
            let (result, read, written) = self.parser.read_field(input, &mut output);
            input = &input[read..];
            self.cell.extend_from_slice(&output[..written]);
            if let ReadFieldResult::Field { record_end } = result {
                self.cells.push(String::from_utf8_lossy(&self.cell).into());
                self.cell.clear();
                if record_end {
                    return true;
                }
            }
        }
        false
    }

    fn finish(&mut self, comment: &str) -> Cells {
        Cells {
            cells: std::mem::take(&mut self.cells),
            comment: comment.into(),
            text: std::mem::take(&mut self.text),
        }
    }
}

//! Finds a column by its name in a table's header, and takes its cell from each row.
//!
//! The search for keys cuts at every separator, which would split `0,25` in a table with semicolons.
//! So rows are cut again here, at the header's separator alone.

use std::io;

use csv_core::{ReadFieldResult, ReaderBuilder, Terminator};

use super::name::Name;
use crate::members::{fault_on, labels};
use crate::whole_number::unwrapped;
use crate::wording::counted;

/// A column's name is likelier to hold a comma than a tab. The bar is Markdown's.
const SEPARATORS: [u8; 4] = *b"\t;,|";
/// A row comes whole, so the parser is given a line end that UTF-8 never has.
const NO_LINE_END: Terminator = Terminator::Any(0xff);

pub(super) struct Column {
    cutter: Cutter,
    index: usize,
    header_line: u32,
    header_len: usize,
}

impl Column {
    /// The header is the last of the `headings` with several names, or with this one beside an empty
    /// cell. Gives nothing if there is no header.
    pub(super) fn find(name: &Name, headings: &[(u32, String)]) -> io::Result<Option<Self>> {
        let mut upwards = headings.iter().rev();
        while let Some((line, heading)) = upwards.next() {
            if let Some(column) = Self::in_heading(name, *line, heading)? {
                return Ok(Some(column));
            }
            let names = names_in(heading);
            if names.len() < 2 {
                continue;
            }
            let columns = labels::shown_names("column", names.iter().map(|cell| unwrapped(cell)));
            let mut cause = format!("the header has no column {name}, only {columns}");
            let earlier =
                upwards.find_map(|(line, text)| Self::in_heading(name, *line, text).ok()?);
            if let Some(Self { header_line, .. }) = earlier {
                cause += &format!(
                    "; if the header is line {header_line}, give this line a key or remove it"
                );
            }
            return Err(fault_on(*line, cause));
        }
        Ok(None)
    }

    fn in_heading(name: &Name, line: u32, heading: &str) -> io::Result<Option<Self>> {
        for mut cutter in SEPARATORS.map(Cutter::new) {
            let cells = cutter.cut(heading);
            let mut matches = (0..cells.len()).filter(|&i| name.matches(&cells[i]));
            match (matches.next(), matches.next()) {
                (Some(_), Some(_)) => {
                    let cause = format!("the header has two columns named {name}; rename one");
                    return Err(fault_on(line, cause));
                }
                (Some(index), None) if cells.len() > 1 => {
                    return Ok(Some(Self {
                        cutter,
                        index,
                        header_line: line,
                        header_len: cells.len(),
                    }));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    pub(super) fn cell(&mut self, row: &str) -> Result<String, String> {
        let mut cells = self.cutter.cut(row);
        if cells.len() == self.header_len {
            return Ok(cells.swap_remove(self.index));
        }
        // Even an extra cell that is empty may have been pushed there.
        let fix = match cells.len() > self.header_len {
            true => "write numbers without separators, and put quotes around text that has one",
            false => "give it a cell for each column, and put quotes around text that has a #",
        };
        Err(format!(
            "it has {} and the header on line {} has {}, so its weight may be missing or in \
             another column; {fix}",
            counted(cells.len(), "cell"),
            self.header_line,
            self.header_len,
        ))
    }
}

/// The cells that have a letter or a digit, at the likeliest separator that gives the most.
fn names_in(heading: &str) -> Vec<String> {
    let cuts = SEPARATORS.map(|separator| {
        let mut cells = Cutter::new(separator).cut(heading);
        cells.retain(|cell| cell.contains(char::is_alphanumeric));
        cells
    });
    cuts.into_iter()
        .rev()
        .max_by_key(Vec::len)
        .unwrap_or_default()
}

pub(super) fn has_several_cells(row: &str) -> bool {
    let mut cutters = SEPARATORS.into_iter().map(Cutter::new);
    cutters.any(|mut cutter| cutter.cut(row).len() > 1)
}

/// Cuts rows at one separator.
struct Cutter {
    separator: u8,
    parser: csv_core::Reader,
}

impl Cutter {
    fn new(separator: u8) -> Self {
        let parser = ReaderBuilder::new()
            .delimiter(separator)
            .terminator(NO_LINE_END)
            .build();
        Self { separator, parser }
    }

    fn cut(&mut self, row: &str) -> Vec<String> {
        let row = self.without_spaces_before_quotes(row);
        let mut input = &row[..];
        let mut cell = vec![0; row.len() + 1];
        let mut cell_len = 0;
        let mut cells = Vec::new();
        self.parser.reset();
        loop {
            let (result, read, written) = self.parser.read_field(input, &mut cell[cell_len..]);
            input = &input[read..];
            cell_len += written;
            match result {
                // The next call has no input, which ends the last cell.
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::Field { .. } => {
                    cells.push(String::from_utf8_lossy(&cell[..cell_len]).into());
                    cell_len = 0;
                }
                ReadFieldResult::End => return cells,
                ReadFieldResult::OutputFull => unreachable!("a cell is no longer than its row"),
            }
        }
    }

    /// The parser takes a quote for one only right after a separator.
    fn without_spaces_before_quotes(&self, row: &str) -> Vec<u8> {
        let pieces = row.split(char::from(self.separator)).map(|piece| {
            let unpadded = piece.trim_start();
            let is_quoted = unpadded.starts_with('"');
            if is_quoted { unpadded } else { piece }.as_bytes()
        });
        pieces.collect::<Vec<_>>().join(&self.separator)
    }
}

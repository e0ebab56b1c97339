//! Reads each member's weight from a table's column or a JSON entry's field.
//!
//! The reader knows only the trait [`Weigh`], so a program that reads no weights links none of this.

mod column;
mod name;

use std::io;

use super::json::Entry;
use super::list::Place;
use super::reader::Unread;
use super::table::Cells;
use crate::whole_number::{NumberError, parse_whole_number, unwrapped};
use column::Column;
use name::Name;

/// 2^64 with separators fits, and a key or a secret does not.
const MAX_SHOWN_CHARS: usize = 30;

pub(super) trait Weigh {
    /// Takes a row above the first key, which is a title or the header.
    fn add_heading(&mut self, line: u32, row: &Unread);

    /// Takes the row of the member who has just been enrolled.
    fn add_member(&mut self, place: Place, row: &Unread) -> io::Result<()>;

    /// The error for a form of list that has no place for a weight.
    fn no_columns(&self, place: Place) -> io::Error;
}

pub(super) struct Weights {
    name: Name,
    /// The rows above the first key, as they were written, and their lines.
    headings: Vec<(u32, String)>,
    /// Found at a table's first member.
    column: Option<Column>,
    pub(super) values: Vec<u64>,
}

impl Weights {
    pub(super) fn new(column: &str) -> io::Result<Self> {
        Ok(Self {
            name: Name::new(column)?,
            headings: Vec::new(),
            column: None,
            values: Vec::new(),
        })
    }

    fn cell(&mut self, place: Place, row: &Cells) -> io::Result<String> {
        let text = row.as_written();
        let column = match &mut self.column {
            Some(column) => column,
            None => match Column::find(&self.name, &self.headings)? {
                Some(column) => self.column.insert(column),
                None => return Err(self.no_header(place, text)),
            },
        };
        let cell = column.cell(text);
        let is_filled = cell.as_ref().is_ok_and(|cell| !unwrapped(cell).is_empty());
        if !is_filled && row.ends_at_cell_error() {
            let cause = "a cell has a spreadsheet's error, such as #N/A; put a value in its place";
            return Err(place.fault(cause));
        }
        cell.map_err(|cause| place.fault(cause))
    }

    fn no_header(&self, place: Place, row: &str) -> io::Error {
        let name = &self.name;
        if row.starts_with('{') {
            place.fault(format!(
                "it is not valid JSON, so its field {name} cannot be read; \
                 put text in double quotes, and write numbers in digits alone"
            ))
        } else if column::has_several_cells(row) {
            place.fault(format!(
                "no header comes before it, and weights need a table with the column {name}; \
                 name the columns on a line above it that does not start with #"
            ))
        } else {
            self.no_columns(place)
        }
    }

    fn field(&self, place: Place, entry: &Entry) -> io::Result<String> {
        let name = &self.name;
        let fields = entry.fields().ok_or_else(|| self.no_columns(place))?;
        let mut matches = fields.iter().filter(|(field, _)| name.matches(field));
        let cause = match (matches.next(), matches.next()) {
            (Some((_, value)), None) => return Ok(value.clone()),
            (Some(_), Some(_)) => format!("it has two fields named {name}; keep one"),
            (None, _) => format!(
                "its weight is missing: it has no field {name}, only {}; \
                 give every entry that field",
                super::labels::shown_fields(fields.iter().map(|(field, _)| field.as_str()))
            ),
        };
        Err(place.fault(cause))
    }
}

impl Weigh for Weights {
    fn add_heading(&mut self, line: u32, row: &Unread) {
        if let Unread::Table(cells) = row {
            self.headings.push((line, cells.as_written().into()));
        }
    }

    fn add_member(&mut self, place: Place, row: &Unread) -> io::Result<()> {
        let text = match row {
            // The search for keys reads a line of loose JSON as a table's row.
            Unread::Table(cells) => match Entry::of_relaxed_line(cells.as_written()) {
                Some(entry) => self.field(place, &entry)?,
                None => self.cell(place, cells)?,
            },
            Unread::Json(entry) => self.field(place, entry)?,
        };
        let weight = parse_weight(&text).map_err(|error| place.fault(describe(error, &text)))?;
        self.values.push(weight);
        Ok(())
    }

    fn no_columns(&self, place: Place) -> io::Error {
        place.fault(format!(
            "it has no columns, and weights need a table with the column {}, \
             or JSON objects with that field",
            self.name
        ))
    }
}

fn parse_weight(text: &str) -> Result<u64, NumberError> {
    let too_large = NumberError::TooLarge { bits: u64::BITS };
    match parse_whole_number(text) {
        Ok(number) => number.try_into().map_err(|_| too_large),
        Err(NumberError::TooLarge { .. }) => Err(too_large),
        Err(error) => Err(error),
    }
}

/// Quotes only a short number, which has no control characters. Other text could be a secret.
fn describe(error: NumberError, text: &str) -> String {
    let text = unwrapped(text);
    let is_number = !matches!(error, NumberError::Missing | NumberError::NotDigits);
    match is_number && text.chars().count() <= MAX_SHOWN_CHARS {
        true => format!("its weight \"{text}\" {}", error.predicate()),
        false => format!("its weight {}", error.predicate()),
    }
}

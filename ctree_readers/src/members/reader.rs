//! Builds a list from its rows, and refuses those that are wrong only beside the others.

use std::io;

use halo2_arith::parallel;

use super::list::{MemberList, Omission, Skipped};
use super::row::{Member, NO_KEY, Row};
use super::{MAX_MEMBERS, fault_on, header, json, table};

/// A title and a header take no more, and a file with more is surely something else.
const MAX_HEADER_LINES: usize = 10;
/// Rows whose points are decoded together, on all cores.
pub(super) const BATCH: usize = 4096;

/// A row whose key has not been looked for yet.
pub(super) enum Unread {
    Table(table::Cells),
    Json(json::Entry),
}

impl Unread {
    fn parse(&self) -> Row {
        match self {
            Self::Table(cells) => cells.parse(),
            Self::Json(entry) => entry.parse(),
        }
    }

    fn into_cells(self) -> Vec<String> {
        match self {
            Self::Table(row) => row.cells,
            Self::Json(_) => Vec::new(),
        }
    }
}

pub(super) struct Reader<'a> {
    pub(super) list: MemberList,
    waiting: Vec<(u32, Unread)>,
    /// The lines above the first key, and their cells.
    headers: Vec<(u32, Vec<String>)>,
    /// The first member's label, if it is one such as "banned".
    exclusion: Option<&'static str>,
    taken: u64,
    capacity: u128,
    progress: &'a mut dyn FnMut(usize),
}

impl<'a> Reader<'a> {
    pub(super) fn new(taken: u64, capacity: u128, progress: &'a mut dyn FnMut(usize)) -> Self {
        Self {
            list: MemberList::default(),
            waiting: Vec::new(),
            headers: Vec::new(),
            exclusion: None,
            taken,
            capacity,
            progress,
        }
    }

    /// Whether no row so far had a key.
    pub(super) fn is_empty(&self) -> bool {
        self.list.keys.is_empty()
    }

    pub(super) fn push(&mut self, line: u32, row: Unread) -> io::Result<()> {
        if self.is_empty() {
            let parsed = row.parse();
            return self.judge(line, row, parsed);
        }
        self.waiting.push((line, row));
        if self.waiting.len() == BATCH {
            self.flush()?;
            (self.progress)(self.list.keys.len());
        }
        Ok(())
    }

    pub(super) fn skip(&mut self, line: u32, cause: Omission) {
        self.list.skipped.push(Skipped { line, cause });
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        let rows = std::mem::take(&mut self.waiting);
        let parsed = parallel::map(&rows, |(_, row)| row.parse());
        for ((line, row), parsed) in rows.into_iter().zip(parsed) {
            self.judge(line, row, parsed)?;
        }
        Ok(())
    }

    /// Follows the last `flush`.
    pub(super) fn finish(mut self) -> io::Result<MemberList> {
        if self.is_empty() {
            return Err(match self.headers.first() {
                Some(&(line, _)) => fault_on(line, format!("{NO_KEY}, and it lists no members")),
                None => io::Error::other("it lists no members"),
            });
        }
        self.list.skipped.sort_by_key(|skipped| skipped.line);
        Ok(self.list)
    }

    fn judge(&mut self, line: u32, row: Unread, parsed: Row) -> io::Result<()> {
        let in_table = !self.list.is_document;
        let may_be_header = in_table && self.is_empty() && self.headers.len() < MAX_HEADER_LINES;
        let verdict = match parsed {
            Row::Member(member) => {
                if self.is_empty() {
                    header::check(&self.headers, &row.into_cells())?;
                    self.exclusion = member.exclusion;
                }
                self.enrol(line, &member)
            }
            Row::Blank if in_table => Ok(()),
            Row::CommentedOut => {
                self.skip(line, Omission::CommentedOut);
                Ok(())
            }
            Row::Text if may_be_header => {
                self.headers.push((line, row.into_cells()));
                self.skip(line, Omission::Header);
                Ok(())
            }
            Row::Text if in_table => {
                Err(format!("{NO_KEY}; start the line with # to leave it out"))
            }
            Row::Blank | Row::Text => Err(NO_KEY.into()),
            Row::Fault(cause) => Err(cause),
        };
        verdict.map_err(|cause| {
            let place = self.list.describe(line, self.list.keys.len());
            io::Error::other(format!("{place}: {cause}"))
        })
    }

    fn enrol(&mut self, line: u32, member: &Member) -> Result<(), String> {
        self.check_room()?;
        self.check_label(member)?;
        self.list.keys.push(member.key);
        self.list.lines.push(line);
        self.list.unchecked += usize::from(!member.is_checked);
        Ok(())
    }

    fn check_room(&self) -> Result<(), String> {
        let count = self.list.keys.len();
        if u128::from(self.taken) + count as u128 >= self.capacity {
            let cause = format!(
                "there are more members than the capacity of {}",
                self.capacity
            );
            return Err(match self.taken {
                0 => cause,
                taken => format!("with the tree's {taken}, {cause}"),
            });
        }
        match count {
            MAX_MEMBERS => Err(format!(
                "a list has at most {MAX_MEMBERS} members; add the rest afterwards"
            )),
            _ => Ok(()),
        }
    }

    /// A list of banned keys alone is fine, since `tree remove` takes one.
    fn check_label(&self, member: &Member) -> Result<(), String> {
        let (label, labelled, other) = match (self.exclusion, member.exclusion) {
            (None, Some(label)) => (label, "its key", "the first key"),
            (Some(label), None) => (label, "the first key", "its key"),
            _ => return Ok(()),
        };
        Err(format!(
            "{labelled} is labelled \"{label}\" and {other} is not; keep only the keys that you mean"
        ))
    }
}

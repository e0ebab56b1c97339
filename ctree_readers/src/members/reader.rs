//! Builds a list from its rows, and refuses those that are wrong only beside the others.

use std::io;

use curve_trees::KeyKind;
use halo2_arith::parallel;

use super::hint::Evidence;
use super::list::{KeyList, Omission, Place, Skipped};
use super::row::{Member, Row};
use super::rules::{ListOptions, Rules};
use super::weights::Weigh;
use super::{MAX_MEMBERS, fault_on, header, json, table};
use crate::spelling::a_key_of;
use crate::wording::counted;

/// A title and a header take no more, and a file with more is surely something else.
const MAX_HEADER_LINES: usize = 10;
/// Rows whose points are decoded together, on all cores.
pub(super) const BATCH: usize = 4096;
const SKIP_ADVICE: &str = "--skip-others leaves out such keys";

/// A row whose key has not been looked for yet.
pub(super) enum Unread {
    Table(table::Cells),
    Json(json::Entry),
}

impl Unread {
    fn parse(&self, rules: Rules) -> Row {
        match self {
            Self::Table(cells) => cells.parse(rules),
            Self::Json(entry) => entry.parse(rules),
        }
    }

    fn cells(&self) -> &[String] {
        match self {
            Self::Table(row) => &row.cells,
            Self::Json(_) => &[],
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
    pub(super) list: KeyList,
    pub(super) rules: Rules,
    pub(super) options: ListOptions,
    /// Whether `--keys` could give bare hex another meaning.
    pub(super) is_hex_in_doubt: bool,
    pub(super) weights: Option<&'a mut dyn Weigh>,
    waiting: Vec<(Place, Unread)>,
    /// The lines above the first key, and their cells.
    headers: Vec<(u32, Vec<String>)>,
    has_seen_key: bool,
    /// The first member's label, if it is one such as "banned".
    exclusion: Option<&'static str>,
    evidence: Evidence,
    progress: &'a mut dyn FnMut(usize),
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        rules: Rules,
        options: ListOptions,
        weights: Option<&'a mut dyn Weigh>,
        progress: &'a mut dyn FnMut(usize),
    ) -> Self {
        Self {
            list: KeyList::default(),
            rules,
            options,
            is_hex_in_doubt: rules.reads_foreign() && options.keys.is_none(),
            weights,
            waiting: Vec::new(),
            headers: Vec::new(),
            has_seen_key: false,
            exclusion: None,
            evidence: Evidence::default(),
            progress,
        }
    }

    /// Whether some row so far had a key, be it a member's or not.
    pub(super) fn has_seen_key(&self) -> bool {
        self.has_seen_key
    }

    /// Whether the line above the first key has several cells.
    pub(super) fn has_columns(&self) -> bool {
        let header = self.headers.last();
        header.is_some_and(|(_, cells)| cells.len() > 1)
    }

    pub(super) fn push(&mut self, place: Place, row: Unread) -> io::Result<()> {
        if !self.has_seen_key {
            let parsed = row.parse(self.rules);
            return self.judge(place, row, parsed);
        }
        self.waiting.push((place, row));
        if self.waiting.len() == BATCH {
            self.flush()?;
            (self.progress)(self.list.len());
        }
        Ok(())
    }

    pub(super) fn skip(&mut self, line: u32, cause: Omission) {
        self.list.skipped.push(Skipped { line, cause });
    }

    /// Fails now, or once the next rows have shown whether `--keys` would help.
    pub(super) fn refuse_with_hint(&mut self, place: Place, cause: String) -> io::Result<()> {
        if !self.is_hex_in_doubt {
            return Err(place.fault(cause));
        }
        self.has_seen_key = true;
        self.evidence.hold(place.fault(cause).to_string());
        Ok(())
    }

    /// `reading` is how the search for rows ended.
    pub(super) fn finish(mut self, reading: io::Result<()>) -> io::Result<KeyList> {
        // Rows that wait are earlier than whatever stopped the reading, so their faults come first.
        let reading = self.flush().and(reading);
        if let Some(fault) = self.evidence.verdict(self.rules, &self.options) {
            return Err(io::Error::other(fault));
        }
        reading?;
        if self.list.len() == 0 {
            return Err(self.no_members());
        }
        self.list.skipped.sort_by_key(|skipped| skipped.line);
        self.list.is_hex_in_doubt = self.is_hex_in_doubt;
        Ok(self.list)
    }

    fn no_members(&self) -> io::Error {
        match (self.list.count_others(), self.headers.first()) {
            (0, None) => io::Error::other("it lists no members"),
            (0, Some(&(line, _))) => {
                let no_key = self.rules.no_key();
                fault_on(line, format!("{no_key}, and it lists no members"))
            }
            (others, _) => io::Error::other(format!(
                "it lists no members, once --skip-others has left out {}",
                counted(others, "key")
            )),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        let rows = std::mem::take(&mut self.waiting);
        let rules = self.rules;
        let parsed = parallel::map(&rows, |(_, row)| row.parse(rules));
        for ((place, row), parsed) in rows.into_iter().zip(parsed) {
            self.judge(place, row, parsed)?;
        }
        Ok(())
    }

    fn judge(&mut self, place: Place, row: Unread, parsed: Row) -> io::Result<()> {
        self.evidence.hear(&parsed);
        if self.evidence.has_fault() {
            return match self.evidence.is_enough() {
                // `finish` puts the fault that was held in this one's place.
                true => Err(io::ErrorKind::InvalidData.into()),
                false => Ok(()),
            };
        }
        let in_table = place.entry == 0;
        let may_be_header = in_table && !self.has_seen_key && self.headers.len() < MAX_HEADER_LINES;
        match parsed {
            Row::Member(member) => {
                self.check_headers(&row)?;
                self.admit(place, &member, &row)
            }
            Row::Unusable(what) => {
                self.check_headers(&row)?;
                let cause = || format!("ctree cannot use {what}; {SKIP_ADVICE}");
                match self.options.skip_others {
                    true => self.leave_out(place, what),
                    false => Err(place.fault(cause())),
                }
            }
            Row::Blank if in_table => Ok(()),
            Row::CommentedOut => {
                self.skip(place.line, Omission::CommentedOut);
                Ok(())
            }
            Row::Text if may_be_header => {
                if let Some(weights) = &mut self.weights {
                    weights.add_heading(place.line, &row);
                }
                self.headers.push((place.line, row.into_cells()));
                self.skip(place.line, Omission::Header);
                Ok(())
            }
            Row::Text if in_table => {
                let no_key = self.rules.no_key();
                Err(place.fault(format!("{no_key}; start the line with # to leave it out")))
            }
            Row::Blank | Row::Text => Err(place.fault(self.rules.no_key())),
            Row::StrayHex(cause, _) => self.refuse_with_hint(place, cause),
            Row::Fault(cause) => Err(place.fault(cause)),
        }
    }

    /// `row` has a key.
    fn check_headers(&mut self, row: &Unread) -> io::Result<()> {
        match std::mem::replace(&mut self.has_seen_key, true) {
            true => Ok(()),
            false => header::check(&self.headers, row.cells(), self.rules),
        }
    }

    fn admit(&mut self, place: Place, member: &Member, row: &Unread) -> io::Result<()> {
        let kind = member.key.kind();
        match self.clash(kind) {
            None => {
                let enrolled = self.enrol(place, member);
                enrolled.map_err(|cause| place.fault(cause))?;
                let weights = self.weights.as_mut();
                weights.map_or(Ok(()), |weights| weights.add_member(place, row))
            }
            Some(_) if self.options.skip_others && self.rules.wanted.is_some() => {
                self.leave_out(place, a_key_of(kind))
            }
            Some(cause) => self.refuse_with_hint(place, cause),
        }
    }

    /// Why a key of this kind cannot join the list.
    fn clash(&self, kind: KeyKind) -> Option<String> {
        let listed = (self.list.len() > 0).then(|| self.list.kind());
        let expected = self.rules.wanted.or(listed).filter(|&it| it != kind)?;
        let expected = a_key_of(expected);
        let found = a_key_of(kind);
        Some(match self.options {
            ListOptions { tree: Some(_), .. } => {
                format!("expected {expected}, as the tree has, found {found}; {SKIP_ADVICE}")
            }
            ListOptions { keys: Some(_), .. } => {
                format!("expected {expected}, found {found}; {SKIP_ADVICE}")
            }
            ListOptions { skip_others, .. } => format!(
                "it has {found}, and {} has {expected}; choose one kind with --keys{}",
                self.list.place(0),
                match skip_others {
                    true => "",
                    false => ", and leave out the rest with --skip-others",
                }
            ),
        })
    }

    fn leave_out(&mut self, place: Place, what: &'static str) -> io::Result<()> {
        self.skip(place.line, Omission::OtherKind(what));
        Ok(())
    }

    fn enrol(&mut self, place: Place, member: &Member) -> Result<(), String> {
        if self.list.len() == 0 {
            self.exclusion = member.exclusion;
        }
        self.check_room()?;
        self.check_label(member)?;
        self.list.push(member.key, place);
        self.list.unchecked += usize::from(member.is_bare_hex);
        Ok(())
    }

    fn check_room(&self) -> Result<(), String> {
        let ListOptions {
            taken, capacity, ..
        } = self.options;
        let count = self.list.len();
        if u128::from(taken) + count as u128 >= capacity {
            let cause = format!("there are more members than the capacity of {capacity}");
            return Err(match taken {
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

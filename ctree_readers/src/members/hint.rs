//! Works out whether a list that is refused would be read with `--keys`.
//!
//! Half of all 32 bytes are a secp256k1 key, and half an Ed25519 key, so one row says little. The rows
//! after the fault are heard too.

use curve_trees::KeyKind;

use super::row::Row;
use super::rules::{ListOptions, Rules};

const KINDS: [KeyKind; 3] = [KeyKind::Secp256k1, KeyKind::Ed25519, KeyKind::Ctree];
/// Before the fault, and again from it on. Keys of one kind pass for another's with odds of 2^-64.
const MAX_SAMPLES: usize = 64;
/// How far to read past the fault.
const MAX_LATER_ROWS: usize = 1024;

#[derive(Default)]
pub(super) struct Evidence {
    /// Keys in bare hex.
    samples: Vec<[u8; 32]>,
    /// The kinds of the keys that say theirs.
    stated_kinds: Vec<KeyKind>,
    /// The error that waits for its hint.
    fault: Option<String>,
    later_rows: usize,
}

impl Evidence {
    pub(super) fn hear(&mut self, row: &Row) {
        let room = match self.fault {
            None => MAX_SAMPLES,
            Some(_) => 2 * MAX_SAMPLES,
        };
        self.later_rows += usize::from(self.fault.is_some());
        match row {
            Row::Member(member) if member.is_bare_hex && self.samples.len() < room => {
                self.samples.push(member.bytes);
            }
            Row::Member(member) if !member.is_bare_hex => {
                self.stated_kinds.retain(|&kind| kind != member.key.kind());
                self.stated_kinds.push(member.key.kind());
            }
            Row::StrayHex(_, bytes) if self.samples.len() < 2 * MAX_SAMPLES => {
                self.samples.push(*bytes);
            }
            _ => {}
        }
    }

    pub(super) fn hold(&mut self, fault: String) {
        self.fault.get_or_insert(fault);
    }

    pub(super) fn has_fault(&self) -> bool {
        self.fault.is_some()
    }

    pub(super) fn is_enough(&self) -> bool {
        self.later_rows >= MAX_LATER_ROWS
    }

    /// The fault that was held, with the kinds that fit.
    pub(super) fn verdict(&self, rules: Rules, options: &ListOptions) -> Option<String> {
        let fault = self.fault.as_ref()?;
        let is_key = |kind, bytes| {
            let decoders = rules.foreign;
            decoders.is_some_and(|decoders| (decoders.bytes)(kind, bytes).is_ok())
        };
        let fits = |&kind: &KeyKind| {
            kind != rules.hex
                && options.tree.is_none_or(|tree| tree == kind)
                && (options.skip_others || self.stated_kinds.iter().all(|&stated| stated == kind))
                && !self.samples.is_empty()
                && self.samples.iter().all(|bytes| is_key(kind, bytes))
        };
        let kinds = KINDS.into_iter().filter(fits);
        let flags: Vec<_> = kinds.map(|kind| format!("--keys {kind}")).collect();
        Some(match flags.is_empty() {
            true => fault.clone(),
            false => format!(
                "{fault}; if the keys in hex are of another kind, say so: they would be valid with {}",
                flags.join(" or ")
            ),
        })
    }
}

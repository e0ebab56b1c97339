//! Finds the key on a line of a `.pub`, authorized_keys, allowed_signers or known_hosts file:
//!
//! ```text
//! [principals] [options] type blob [comment]
//! ```

use super::words::words;
use crate::search::find_in_any_case;
use crate::spelling::ssh::{find_blob, is_base64, is_type};

/// Options whose value may be any text, and so may hold a key.
const FREE_OPTIONS: [&str; 2] = ["command=\"", "environment=\""];
/// That of an Ed25519 key, the shortest.
const MIN_WHOLE_BLOB_LEN: usize = 68;

pub(super) struct SshLine<'a> {
    /// What comes before the key, without the options' quoted values.
    pub(super) lead: String,
    pub(super) key_type: Option<&'a str>,
    pub(super) blob: &'a str,
    pub(super) comment: &'a str,
}

impl<'a> SshLine<'a> {
    /// Reads a line as OpenSSH does: spaces separate fields outside quotes, and `\"` ends no quote.
    pub(super) fn strict(line: &'a str) -> Option<Self> {
        if !line.contains("AA") {
            return None;
        }
        let mut lead = String::new();
        let mut rest = line.trim_start();
        while !rest.is_empty() {
            let (field, after) = split_field(rest);
            let (blob, comment) = split_field(after);
            if is_type(field) && blob.starts_with("AA") && blob.chars().all(is_base64) {
                return Some(Self {
                    lead,
                    key_type: Some(field),
                    blob,
                    comment,
                });
            }
            rest = skip_field(rest, &mut lead)?;
        }
        None
    }

    /// Also finds a key in quotes or brackets, or in a cell of its own without its type.
    pub(super) fn find(text: &'a str) -> Option<Self> {
        Self::strict(text).or_else(|| {
            let blob = find_blob(text)?;
            let lead = &text[..blob.start];
            let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-@.".contains(c);
            let last_word = lead.trim_end().rsplit(|c| !is_in_name(c)).next();
            Some(Self {
                lead: lead.into(),
                key_type: last_word.filter(|word| is_type(word)),
                comment: &text[blob.end..],
                blob: &text[blob],
            })
        })
    }

    /// Why it is not clear that this is the line's one key. `earlier` are the cells before its own.
    pub(super) fn doubt(&self, earlier: &[String]) -> Option<&'static str> {
        let has_another_key = |text: &str| {
            let mut blobs = text.split(|c| !is_base64(c)).filter_map(|run| {
                let blob = &run[find_blob(run)?];
                // A comment may give a key's start, to say which one it means.
                (blob.len() >= MIN_WHOLE_BLOB_LEN).then_some(blob)
            });
            blobs.any(|blob| blob != self.blob)
        };
        if has_another_key(self.comment) || has_another_key(&self.lead) {
            return Some("it has a second SSH key; is a line end missing?");
        }
        let has_free_option = |text: &str| {
            let mut options = FREE_OPTIONS.iter();
            options.any(|option| find_in_any_case(text, option).is_some())
        };
        let count_quotes = |lead: &str| lead.matches('"').count() - lead.matches("\\\"").count();
        let quotes: usize = self.leads(earlier).map(count_quotes).sum();
        let is_in_option = quotes % 2 == 1 && self.leads(earlier).any(has_free_option);
        is_in_option
            .then_some("not a valid public key: no whole SSH key follows its options and quotes")
    }

    /// What the line says its key is, if that is not a member.
    pub(super) fn marker(&self, earlier: &[String]) -> Option<&'static str> {
        let mut fields = self
            .leads(earlier)
            .flat_map(|lead| lead.split([' ', '\t', ',', '"', '\'']));
        fields.find_map(|field| {
            let is = |marker: &str| field.eq_ignore_ascii_case(marker);
            match is("cert-authority") || is("@cert-authority") {
                true => Some("an SSH certificate authority's key"),
                false => is("@revoked").then_some("a revoked SSH key"),
            }
        })
    }

    /// Whether the type's name starts a word, as it does unless a line end before it is missing.
    pub(super) fn stands_apart(&self) -> bool {
        self.key_type.is_some() || words(&self.lead).last() != Some("ed25519")
    }

    /// A table's commas may have cut the options into cells.
    fn leads<'b>(&'b self, earlier: &'b [String]) -> impl Iterator<Item = &'b str> {
        earlier.iter().chain([&self.lead]).map(String::as_str)
    }
}

fn split_field(text: &str) -> (&str, &str) {
    let (field, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (field, rest.trim_start())
}

/// Adds the first field to `lead`, and gives what follows it. An open quote or a # gives nothing.
fn skip_field<'a>(text: &'a str, lead: &mut String) -> Option<&'a str> {
    let mut rest = text;
    loop {
        let end = rest.find(|c: char| c.is_whitespace() || c == '"' || c == '#');
        let (plain, after) = rest.split_at(end.unwrap_or(rest.len()));
        lead.push_str(plain);
        let Some(quoted) = after.strip_prefix('"') else {
            lead.push(' ');
            return (!after.starts_with('#')).then(|| after.trim_start());
        };
        let mut quotes = quoted.match_indices('"').map(|(place, _)| place);
        let close = quotes.find(|&place| !quoted[..place].ends_with('\\'))?;
        let name = plain.strip_suffix('=');
        if !name.is_some_and(|name| name.ends_with(|c: char| c.is_ascii_alphabetic())) {
            lead.extend([" ", &quoted[..close], " "]);
        }
        rest = &quoted[close + 1..];
    }
}

//! One key of a given kind, as someone might paste it.

use std::io;

use curve_trees::text::content;
use curve_trees::{KeyCurve, PublicKey};

use super::lines::MAX_LINE_LEN;
use super::row::{self, Row};
use super::rules::Rules;
use crate::public_key::without_0x;
use crate::spelling::a_key_of;

/// Reads one key in any spelling that a list may give it. Bare hex is taken for a key on `C`. A key of
/// another kind, or a secret, is refused by name.
pub fn parse_member<C: KeyCurve>(text: &str) -> io::Result<PublicKey<C>> {
    if text.len() > MAX_LINE_LEN {
        let cause = format!("not a valid public key: it is over {MAX_LINE_LEN} bytes long");
        return Err(io::Error::other(cause));
    }
    // Lists do not hold keys on Pallas, which are read only here.
    let direct_error = match without_0x(content(text)).parse() {
        Ok(key) => return Ok(key),
        Err(error) => error,
    };
    let rules = Rules::any_keys(Some(C::KIND), None);
    let instead = |found| format!("expected {}, found {found}", a_key_of(C::KIND));
    let cause = match row::parse(&[text.into()], rules) {
        Row::Member(member) => match member.key.on() {
            Some(key) => return Ok(key),
            None if member.key.kind() == C::KIND => direct_error.to_string(),
            None => instead(a_key_of(member.key.kind())),
        },
        Row::Unusable(what) => instead(what),
        Row::Fault(cause) | Row::StrayHex(cause, _) => cause,
        Row::Blank | Row::CommentedOut | Row::Text => rules.no_key(),
    };
    Err(io::Error::other(cause))
}

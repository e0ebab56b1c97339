//! Says which kind of key a stored thing is for, and goes on with that kind's curve.

use crate::curve::meaning_of_tag;
use crate::proof::without_armor;
use crate::storage::Storage;
use crate::text::parse_word_file;
use crate::tree::stored_header;
use crate::{Error, KeyKind, Kind};

impl KeyKind {
    /// The kind that the file of a root, a path, a proof, a request or a grant claims. This does not check the file.
    pub fn of_file(file: &[u8]) -> Option<Self> {
        let of_root = |word: &str| {
            let frame = Kind::Root.strip(word.as_bytes())?.get(..4);
            let mut bytes = [0; 2];
            let frame = base16ct::lower::decode(frame.unwrap_or_default(), &mut bytes);
            Ok(frame.ok().and_then(of_frame))
        };
        if let Ok(kind) = parse_word_file(file, Kind::Root, of_root) {
            return kind;
        }
        let bytes = without_armor(file).ok()?;
        let kind = Kind::of(&bytes).filter(|kind| {
            matches!(kind, Kind::Path | Kind::Proof | Kind::Request | Kind::Grant)
        })?;
        of_frame(kind.strip(&bytes).ok()?)
    }

    /// The kind that the tree in `storage` claims. [`Tree::open`](crate::Tree::open) says what is wrong
    /// with a tree that claims none.
    pub fn of_tree(storage: &impl Storage) -> Result<Option<Self>, Error> {
        let header = stored_header(storage)?.unwrap_or_default();
        Ok(Kind::Tree.strip(&header).ok().and_then(of_frame))
    }
}

/// A frame starts with the version and the curve's tag.
fn of_frame(frame: &[u8]) -> Option<KeyKind> {
    meaning_of_tag(*frame.get(1)?).map(|(kind, _)| kind)
}

/// Evaluates an expression with a name that stands for the curve of a [`KeyKind`]. That of ctree's own
/// keys is [`Vesta`](crate::Vesta).
///
/// ```
/// use curve_trees::{KeyKind, SecretKey, with_key_curve};
///
/// let kind = KeyKind::Ed25519;
/// let hex = with_key_curve!(kind, C => SecretKey::<C>::generate(rand::rng()).public_key().to_string());
/// assert_eq!(hex.len(), 64);
/// ```
#[macro_export]
macro_rules! with_key_curve {
    ($kind:expr, $curve:ident => $body:expr) => {
        match $kind {
            $crate::KeyKind::Secp256k1 => {
                type $curve = $crate::Secp256k1;
                $body
            }
            $crate::KeyKind::Ed25519 => {
                type $curve = $crate::Ed25519;
                $body
            }
            _ => {
                type $curve = $crate::Vesta;
                $body
            }
        }
    };
}

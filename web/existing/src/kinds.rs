//! The two kinds of key that this module has, as `shared` asks for them.

pub(crate) use ctree_readers::parse_member;
use curve_trees::KeyKind;
use wasm_bindgen::JsError;

/// What a file that claims no kind is read as, to learn what is wrong with it.
pub(crate) const DEFAULT_KIND: KeyKind = KeyKind::Secp256k1;

/// Evaluates a `Result` with a name that stands for the curve. Unlike `with_key_curve!`, it does not
/// name Vesta, whose prover is in the other module.
macro_rules! on_curve {
    ($kind:expr, $curve:ident => $body:expr) => {
        match $kind {
            curve_trees::KeyKind::Secp256k1 => {
                type $curve = curve_trees::Secp256k1;
                $body
            }
            curve_trees::KeyKind::Ed25519 => {
                type $curve = curve_trees::Ed25519;
                $body
            }
            _ => Err(crate::kinds::for_other_module()),
        }
    };
}
pub(crate) use on_curve;

pub(crate) fn for_other_module() -> JsError {
    JsError::new("it is for ctree's own keys, which are in the package's main module")
}

/// Takes the names that `--keys` does.
pub(crate) fn parse_kind(name: &str) -> Result<KeyKind, JsError> {
    let kinds = [KeyKind::Ctree, KeyKind::Secp256k1, KeyKind::Ed25519];
    let kind = kinds.into_iter().find(|kind| kind.to_string() == name);
    kind.ok_or_else(|| JsError::new("the kind of key must be ctree, secp256k1 or ed25519"))
}

//! The one kind of key that this module has, as `shared` asks for it.

pub(crate) use ctree_readers::parse_public_key as parse_member;
use curve_trees::KeyKind;

/// What a file that claims no kind is read as, to learn what is wrong with it.
pub(crate) const DEFAULT_KIND: KeyKind = KeyKind::Ctree;

/// Evaluates a `Result` with a name that stands for the curve. A file of another kind is refused
/// when it is read as one of ours.
macro_rules! on_curve {
    ($kind:expr, $curve:ident => $body:expr) => {{
        let _: curve_trees::KeyKind = $kind;
        type $curve = curve_trees::Vesta;
        $body
    }};
}
pub(crate) use on_curve;

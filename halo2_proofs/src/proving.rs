//! What the provers of both back ends use.

pub(crate) mod head_start;
pub(crate) mod program;

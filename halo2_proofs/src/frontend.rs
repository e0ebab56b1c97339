//! What any back end needs to know of a circuit: its constraints, its cells, the vectors that it
//! loads, and what a witness breaks. Nothing here imports a back end.
//!
//! A back end reads a circuit in these steps, and makes the choices between them:
//!
//! 1. [`System::configure`](system::System::configure) gives the constraints, and
//!    [`rows_used`](synthesis::rows_used) the rows. The back end chooses how long a column is.
//! 2. A [`Recording`](synthesis::Recording) has the fixed cells, the copies and the vectors. The back
//!    end chooses which selectors share a column, and gets a [`Layout`](synthesis::Layout).
//! 3. For each proof, [`advice_columns`](synthesis::advice_columns) gives the witness. If that is
//!    false, [`diagnosis`] names what it breaks.

pub(crate) mod check;
pub(crate) mod column;
pub(crate) mod declarations;
pub(crate) mod diagnosis;
pub(crate) mod expression;
pub(crate) mod synthesis;
pub(crate) mod system;

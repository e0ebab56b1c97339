//! The largest sizes that are accepted. Anything larger is refused before any work is done.

/// Variables in a polynomial.
pub const MAX_VARIABLES: usize = 48;
/// Factors in one product, not counting eq.
pub const MAX_DEGREE: usize = 64;
/// Columns of a polynomial.
pub const MAX_COLUMNS: usize = 1024;
/// Products in a polynomial.
pub const MAX_TERMS: usize = 1024;
/// Factors in all the products of a polynomial together.
pub const MAX_FACTORS: usize = 4096;
/// Claims in a batch.
pub const MAX_CLAIMS: usize = 1024;
/// Points `(d + 1)^v` of the grid of a window of v rounds, or products `2^(d·v)` in a
/// cross-product table.
pub const MAX_WINDOW_POINTS: usize = 4096;
/// Points in a grid of the [`product`](crate::product) module.
pub const MAX_GRID_POINTS: usize = 1 << 22;
/// Rows that a univariate skip packs into one variable.
pub const MAX_SKIP_WIDTH: usize = 64;
/// Degree `d·(width − 1)` of a univariate skip's polynomial.
pub const MAX_SKIP_DEGREE: usize = 512;
/// A window's points, times the polynomial's factors, times the width of any univariate skip.
pub const MAX_WINDOW_WORK: usize = 1 << 19;

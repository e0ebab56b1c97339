//! What every suite shares: interleaved timing, tables, plots and targets.

#[cfg(feature = "command")]
pub mod command;
#[cfg(feature = "report")]
pub mod cpuid;
pub mod memory;
#[cfg(feature = "report")]
mod options;
#[cfg(feature = "report")]
mod report;
pub mod timing;

#[cfg(feature = "report")]
pub use options::{Options, arguments};
#[cfg(feature = "report")]
pub use report::{Column, Report, Table, Target};

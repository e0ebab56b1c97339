//! sum-check.

//! NTRU Prime.

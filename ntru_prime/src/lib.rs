//! NTRU Prime.

#[cfg(test)]
mod field;

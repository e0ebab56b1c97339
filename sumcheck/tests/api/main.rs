//! Tests of the public interface, in one binary.

mod batch;
mod cheats;
mod encoding;
mod fixtures;
mod memory;
mod product;
mod provers;
mod refusals;
mod sha256;
mod skip;
mod small;
mod small_values;
mod streams;
mod toy_field;

//! Each gadget against honest and cheating provers, on both back ends.

mod arguments;
mod back_ends;
mod claims;
mod comparison;
mod fields;
mod forgery;
mod inputs;
mod layout;
mod own_chip;
mod range;
mod set;
mod sum;

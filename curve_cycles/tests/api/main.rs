//! Tests of the public interface, in one binary.

/// Declares a module of tests for each generic function, with one test for each curve.
macro_rules! on_every_curve {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            on_every_curve!(@ $test: secp256k1::Secp256k1, secq256k1::Secq256k1, helios::Helios,
                selene::Selene, ed25519::Ed25519);
        }
    )+};
    (@ $test:ident: $($module:ident::$Curve:ident),+) => {$(
        #[test]
        fn $module() {
            super::$test::<curve_cycles::$module::$Curve>();
        }
    )+};
}

mod conversions;
mod encoding;
mod fields;
mod fixtures;
mod group_law;
mod hashing;
mod parameters;
mod sums;

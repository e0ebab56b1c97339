//! Every modulus on every back end, against integers of any size.
//!
//! [`InWords`] is one of the back ends, so all agree with the plain one. The portable lanes stand in
//! for WebAssembly and for IFMA, so that any processor checks their limbs' bounds.

mod field;
mod lanes;
mod programs;

use num_bigint::BigUint;
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

use crate::lanes::{Lanes, Portable};
use crate::{InLimbs, LaneField, Modulus, Words};

const MODULI: [(&str, &str); 7] = [
    (
        "Pallas",
        "40000000000000000000000000000000224698fc094cf91b992d30ed00000001",
    ),
    (
        "Vesta",
        "40000000000000000000000000000000224698fc0994a8dd8c46eb2100000001",
    ),
    (
        "secp256k1",
        "fffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f",
    ),
    (
        "secq256k1",
        "fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141",
    ),
    (
        "Helios",
        "7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffed",
    ),
    (
        "Selene",
        "7ffffffffffffffffffffffffffffffff735481d1969f317f9850b68df11df53",
    ),
    (
        "BN254's scalars",
        "30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001",
    ),
];

/// The named moduli, and those at the edges of each shape and of each length that matters.
fn moduli() -> Vec<BigUint> {
    let parse = |(_, hex): &(&str, &str)| BigUint::parse_bytes(hex.as_bytes(), 16).unwrap();
    let mut moduli: Vec<_> = MODULI.iter().map(parse).collect();
    moduli.extend([3u32, 97].map(BigUint::from));
    for bits in [64, 231, 232, 252, 253, 254, 255] {
        moduli.extend([power(bits) - 1u32, power(bits) + 1u32]);
    }
    for shortfall_bits in [58, 145] {
        let shortfall = power(shortfall_bits);
        moduli.extend([
            power(256) - &shortfall + 1u32,
            power(256) - &shortfall - 1u32,
        ]);
    }
    let thirds = BigUint::from(u64::MAX / 3) << 192u32;
    moduli.extend([
        power(256) - 1u32,
        power(254) + power(126) - power(32) + 1u32,
        thirds - 1u32,
    ]);
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    moduli.extend([100, 254, 256].map(|bits| random(rng, &power(bits)) | BigUint::from(1u32)));
    moduli
}

fn power(bits: usize) -> BigUint {
    BigUint::from(1u32) << bits
}

fn random(rng: &mut ChaCha8Rng, bound: &BigUint) -> BigUint {
    let mut bytes = [0; 48];
    rng.fill_bytes(&mut bytes);
    BigUint::from_bytes_le(&bytes) % bound
}

fn big(words: &[u64]) -> BigUint {
    words
        .iter()
        .rev()
        .fold(BigUint::ZERO, |high, &word| (high << 64u32) + word)
}

fn words(value: &BigUint) -> Words {
    let mut words = value.to_u64_digits();
    words.resize(words.len().max(4), 0);
    words.try_into().expect("it is below 2^256")
}

/// 48 residues: those next to 0, p and `p/2`, those whose limbs are all ones or all zeros, and random ones.
fn edge_values(p: &BigUint) -> Vec<BigUint> {
    let mut values = vec![BigUint::ZERO, p - 1u32, p - 2u32, p / 2u32, p / 2u32 + 1u32];
    for bits in [0, 29, 52, 64, 203, 208, 232, 245, 253, 254, 255] {
        values.extend([
            power(bits) % p,
            (power(bits) - 1u32) % p,
            p - 1u32 - power(bits) % p,
        ]);
    }
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    values.resize_with(48, || random(rng, p));
    values
}

/// One part of the suite.
trait Check {
    fn check<A: LaneField>(field: &A);
}

fn on_every_field<C: Check>() {
    for p in moduli() {
        let modulus = Modulus::new(words(&p)).unwrap();
        println!("modulo {p:#x}");
        C::check(&crate::InWords::new(modulus));
        in_limbs::<C, Portable<1, 29>, 9>(modulus);
        in_limbs::<C, Portable<1, 52>, 5>(modulus);
        #[cfg(target_arch = "x86_64")]
        in_limbs::<C, crate::lanes::Avx2, 9>(modulus);
        #[cfg(target_arch = "x86_64")]
        in_limbs::<C, crate::lanes::Ifma, 5>(modulus);
        #[cfg(target_arch = "aarch64")]
        in_limbs::<C, crate::lanes::Neon, 9>(modulus);
        #[cfg(target_feature = "simd128")]
        in_limbs::<C, crate::lanes::Wasm, 9>(modulus);
    }
}

fn in_limbs<C: Check, V: Lanes, const N: usize>(modulus: Modulus) {
    if let Some(lanes) = V::detect() {
        println!("on {}", std::any::type_name::<V>());
        C::check(&InLimbs::<V, N>::new(lanes, modulus));
    }
}

#[test]
fn one_and_even_numbers_are_no_moduli() {
    for words in [[0; 4], [1, 0, 0, 0], [2, 0, 0, 0], [0, 0, 0, 1]] {
        assert_eq!(Modulus::new(words), None);
    }
}

#[test]
fn the_limit_caps_the_best_back_end() {
    let available: Vec<_> = crate::Backend::available().collect();
    assert_eq!(crate::Backend::best(), available[0]);
    for &backend in available.iter().rev() {
        crate::limit_to(backend);
        assert_eq!(crate::Backend::best(), backend);
        assert!(crate::AnyField::new(Modulus::new([97, 0, 0, 0]).unwrap(), backend).is_some());
    }
}

/// Under emulation, `QEMU_CPU` names the processor.
#[cfg(target_arch = "aarch64")]
#[test]
fn neon_is_always_there_and_comes_first_only_on_a_neoverse_n1() {
    use crate::Backend::{self, Neon, Plain};

    let available: Vec<_> = Backend::available().collect();
    match std::env::var("QEMU_CPU").as_deref() {
        Ok("neoverse-n1") => assert_eq!(available, [Neon, Plain]),
        Ok(_) => assert_eq!(available, [Plain, Neon]),
        Err(_) => assert!(available == [Neon, Plain] || available == [Plain, Neon]),
    }
}
